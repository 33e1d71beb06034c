package org.laggard.report.content;

import org.jspecify.annotations.Nullable;

/**
 * One value of a table.
 *
 * @param link the page about this value, relative to the server's root
 * @param share from 0 to 1, for a medium that can draw a bar behind the text
 */
public record Cell(String text, Tone tone, @Nullable String link, @Nullable Double share) {
  /** A missing value is shown as missing, never as zero. */
  public static final String UNKNOWN = "-";

  public static Cell of(@Nullable Object value) {
    return value instanceof Cell cell
        ? cell
        : new Cell(value == null ? UNKNOWN : value.toString(), Tone.PLAIN, null, null);
  }

  public Cell toned(Tone newTone) {
    return new Cell(text, newTone, link, share);
  }

  public Cell linked(String newLink) {
    return new Cell(text, tone, newLink, share);
  }

  public Cell withBar(@Nullable Double newShare) {
    return new Cell(text, tone, link, newShare);
  }
}
