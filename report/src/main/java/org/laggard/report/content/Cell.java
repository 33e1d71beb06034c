package org.laggard.report.content;

import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Units;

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

  public static Cell seconds(@Nullable Double seconds) {
    return of(seconds == null || !Double.isFinite(seconds) ? null : Units.seconds(seconds));
  }

  /** A part of a whole as a percentage over a bar; unknown when there is no whole. */
  public static Cell share(double part, double whole) {
    return share(whole > 0 ? part / whole : null);
  }

  public static Cell share(@Nullable Double fraction) {
    String text =
        fraction == null || !Double.isFinite(fraction) ? UNKNOWN : Units.percent(fraction);
    return new Cell(text, Tone.PLAIN, null, fraction);
  }

  /** Unknown where either is nothing. */
  static Cell rate(double bytes, double seconds) {
    return of(bytes > 0 && seconds > 0 ? Units.number(bytes / seconds / 1e6) + " MB/s" : null);
  }
}
