package org.laggard.report.content;

import java.util.ArrayList;
import java.util.List;

/** Sentences and tables under one title. A section with nothing to say is not shown. */
public record Section(String title, List<Block> blocks) {
  public Section(String title) {
    this(title, new ArrayList<>());
  }

  public Section say(String text) {
    blocks.add(new Block.Paragraph(text));
    return this;
  }

  public Section link(String text, String address) {
    blocks.add(new Block.PageLink(text, address));
    return this;
  }

  public Section show(Table table) {
    if (!table.rows().isEmpty()) {
      blocks.add(table);
    }
    return this;
  }
}
