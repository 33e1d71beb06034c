package org.laggard.report.content;

/** One part of a {@link Section}. */
public sealed interface Block permits Block.Paragraph, Block.PageLink, Table {
  record Paragraph(String text) implements Block {}

  /** A line that leads to another page, relative to the server's root. A terminal leaves it out. */
  record PageLink(String text, String address) implements Block {}
}
