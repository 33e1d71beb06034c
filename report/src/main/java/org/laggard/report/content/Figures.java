package org.laggard.report.content;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.RecordJson;
import org.laggard.schemas.Units;

/** {@link Units} for values that may be unknown, and the few that only reports need. */
public final class Figures {
  private static final DateTimeFormatter MOMENT =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss z", Locale.ROOT);
  static final double SECONDS_PER_HOUR = 3600;
  private static final double FEWEST_HOURS_SHOWN = 0.1;

  private Figures() {}

  public static String seconds(@Nullable Double seconds) {
    return seconds == null || !Double.isFinite(seconds) ? Cell.UNKNOWN : Units.seconds(seconds);
  }

  public static String percent(@Nullable Double fraction) {
    return fraction == null || !Double.isFinite(fraction) ? Cell.UNKNOWN : Units.percent(fraction);
  }

  /** A part of a whole as a percentage over a bar; unknown when there is no whole. */
  public static Cell share(double part, double whole) {
    return share(whole > 0 ? part / whole : null);
  }

  public static Cell share(@Nullable Double fraction) {
    return Cell.of(percent(fraction)).withBar(fraction);
  }

  /** Core-seconds for a cost so small that hours would be a row of zeros. */
  public static String coreTime(double coreHours) {
    return coreHours < FEWEST_HOURS_SHOWN
        ? Units.number(coreHours * SECONDS_PER_HOUR) + " core-seconds"
        : Units.number(coreHours) + " core-hours";
  }

  /** {@link #coreTime} for a table. */
  public static String briefCoreTime(double coreHours) {
    return coreTime(coreHours).replace("-seconds", "-s").replace("-hours", "-h");
  }

  /** Bytes over seconds, or unknown where either is nothing. */
  public static String rate(double bytes, double seconds) {
    return bytes > 0 && seconds > 0 ? Units.number(bytes / seconds / 1e6) + " MB/s" : Cell.UNKNOWN;
  }

  /** "8 ms (67%) more", from one time to another. */
  public static String moreOrLess(double beforeSeconds, double afterSeconds) {
    double change = Math.abs(afterSeconds - beforeSeconds);
    double ratio = change / beforeSeconds;
    String size = ratio < 10 ? Units.percent(ratio) : Units.number(ratio) + " times";
    String relative = beforeSeconds > 0 ? " (" + size + ")" : "";
    return Units.seconds(change) + relative + (afterSeconds < beforeSeconds ? " less" : " more");
  }

  /** In this machine's time zone, which is named: a page may be read in another. */
  public static String moment(Instant instant) {
    return MOMENT.format(instant.atZone(ZoneId.systemDefault()));
  }

  public static String between(Instant start, Instant end) {
    return Units.seconds((double) Math.max(0, end.getEpochSecond() - start.getEpochSecond()));
  }

  public static String ago(Instant then, Instant now) {
    long seconds = Math.max(0, now.getEpochSecond() - then.getEpochSecond());
    if (seconds < 120) {
      return seconds + " s ago";
    } else if (seconds < 7200) {
      return seconds / 60 + " min ago";
    }
    return seconds < 172_800 ? seconds / 3600 + " h ago" : seconds / 86_400 + " days ago";
  }

  /** {@code COLLECTIVE_FILE_WRITE} is "collective file write". */
  public static String words(Enum<?> symbol) {
    return RecordJson.name(symbol).replace('_', ' ');
  }

  public static String capitalised(String text) {
    return text.isEmpty()
        ? text
        : text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
  }
}
