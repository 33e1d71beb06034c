package org.laggard.report.content;

import java.util.ArrayList;
import java.util.List;

/** Sentences and tables under one title. A section with nothing to say is not shown. */
public final class Section {
  private final String title;
  private final List<Block> blocks = new ArrayList<>();

  public Section(String title) {
    this.title = title;
  }

  public Section say(String text) {
    blocks.add(new Block.Paragraph(text));
    return this;
  }

  public Section show(Table table) {
    if (!table.rows().isEmpty()) {
      blocks.add(table);
    }
    return this;
  }

  public String title() {
    return title;
  }

  public List<Block> blocks() {
    return blocks;
  }
}
