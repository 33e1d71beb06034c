package org.laggard.report.content;

/** One part of a {@link Section}. */
public sealed interface Block permits Block.Paragraph, Table {
  record Paragraph(String text) implements Block {}
}
