package org.laggard.schemas;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Figures as they are written in findings, reports and pages. A megabyte is 10^6 bytes. */
public final class Units {
  private static final List<String> BYTE_UNITS = List.of("B", "kB", "MB", "GB", "TB", "PB");
  private static final int NAMES_LISTED = 4;
  private static final double FEWEST_HOURS_SHOWN = 0.1;

  private Units() {}

  /** Three significant digits, or the whole part where that is longer: 0.0123, 4.5, 12,346. */
  public static String number(double value) {
    if (!Double.isFinite(value)) {
      return "unknown";
    }
    if (Math.abs(value) >= 999.5) {
      return count(Math.round(value));
    }
    return significant(value, 3);
  }

  /**
   * Hundredths as a tool printed them, so that they can be found again; else four digits from 10.
   */
  public static String precise(double value) {
    if (value >= 10 && Math.abs(100 * value - Math.rint(100 * value)) < 1e-6) {
      return hundredths(value).replaceFirst("\\.?0+$", "");
    }
    return Math.abs(value) >= 10 && Math.abs(value) < 1000 ? significant(value, 4) : number(value);
  }

  public static String hundredths(double value) {
    return String.format(Locale.ROOT, "%,.2f", value);
  }

  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** "1 rank", "4 ranks". */
  public static String count(long count, String noun) {
    return count(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** A fraction of one: 0.04 is "4.0%", and 0.67 is "67%". */
  public static String percent(double fraction) {
    boolean small = fraction != 0 && Math.abs(fraction) < 0.0995;
    return String.format(Locale.ROOT, small ? "%.1f%%" : "%.0f%%", 100 * fraction);
  }

  /** As {@link #precise}, for a figure that is out of 100 already. */
  public static String precisePercent(double percent) {
    return precise(percent) + "%";
  }

  public static String rate(double megabytesPerSecond) {
    return precise(megabytesPerSecond) + " MB/s";
  }

  /** In the unit that suits its size, from nanoseconds to hours. */
  public static String seconds(double seconds) {
    double size = Math.abs(seconds);
    if (size >= 7200) {
      return number(seconds / 3600) + " h";
    } else if (size >= 600) {
      return number(seconds / 60) + " min";
    } else if (size >= 0.9995 || size == 0) {
      return number(seconds) + " s";
    } else if (size >= 0.9995e-3) {
      return number(seconds * 1e3) + " ms";
    } else if (size >= 0.9995e-6) {
      return number(seconds * 1e6) + " µs";
    }
    return number(seconds * 1e9) + " ns";
  }

  /** As {@link #precise}, and never in minutes or hours. */
  public static String preciseSeconds(double seconds) {
    return seconds >= 0.1 ? precise(seconds) + " s" : seconds(seconds);
  }

  public static String microseconds(double microseconds) {
    if (microseconds < 1000) {
      return precise(microseconds) + " µs";
    }
    return microseconds < 1e6
        ? precise(microseconds / 1e3) + " ms"
        : preciseSeconds(microseconds / 1e6);
  }

  /** "8 ms (67%) more", from one time to another. */
  public static String moreOrLess(double beforeSeconds, double afterSeconds) {
    double change = Math.abs(afterSeconds - beforeSeconds);
    double ratio = change / beforeSeconds;
    String size = ratio < 10 ? percent(ratio) : number(ratio) + " times";
    String relative = beforeSeconds > 0 ? " (" + size + ")" : "";
    return seconds(change) + relative + (afterSeconds < beforeSeconds ? " less" : " more");
  }

  /** Core-seconds for a cost so small that hours would be a row of zeros. */
  public static String coreTime(double coreHours) {
    return coreHours < FEWEST_HOURS_SHOWN
        ? number(coreHours * 3600) + " core-seconds"
        : number(coreHours) + " core-hours";
  }

  /** {@link #coreTime} for a table. */
  public static String briefCoreTime(double coreHours) {
    return coreTime(coreHours).replace("-seconds", "-s").replace("-hours", "-h");
  }

  /** Exactly: "256 KiB", "35,512 B". */
  public static String messageSize(long bytes) {
    if (bytes > 0 && bytes % (1 << 20) == 0) {
      return count(bytes >> 20) + " MiB";
    }
    return bytes > 0 && bytes % 1024 == 0 && bytes < (1 << 20)
        ? (bytes >> 10) + " KiB"
        : count(bytes) + " B";
  }

  public static String bytes(long bytes) {
    return bytes((double) bytes);
  }

  public static String bytes(double bytes) {
    int unit = 0;
    double scaled = bytes;
    while (Math.abs(scaled) >= 999.5 && unit < BYTE_UNITS.size() - 1) {
      scaled /= 1000;
      unit++;
    }
    return number(scaled) + " " + BYTE_UNITS.get(unit);
  }

  /** Hosts or ranks in a sentence: "n1", "n1 and n2", "n1, n2, n3, n4 and 12 more". */
  public static String list(Collection<?> names) {
    List<String> listed = names.stream().limit(NAMES_LISTED).map(String::valueOf).toList();
    if (names.size() > NAMES_LISTED) {
      return String.join(", ", listed) + " and " + count(names.size() - NAMES_LISTED) + " more";
    }
    if (listed.size() < 2) {
      return String.join("", listed);
    }
    int last = listed.size() - 1;
    return String.join(", ", listed.subList(0, last)) + " and " + listed.get(last);
  }

  /** "rank 4", "ranks 2 and 9". */
  public static String ranks(Collection<Integer> ranks) {
    return (ranks.size() == 1 ? "rank " : "ranks ") + list(ranks);
  }

  /** The smallest message of a {@link TransferTotal}'s size class. */
  public static long minBytes(int sizeClass) {
    return sizeClass <= 0 ? 0 : 1L << Math.min(sizeClass - 1, 62);
  }

  /** The largest message of a {@link TransferTotal}'s size class. */
  public static long maxBytes(int sizeClass) {
    return sizeClass <= 0 ? 0 : 2 * minBytes(sizeClass) - 1;
  }

  private static String significant(double value, int digits) {
    return new BigDecimal(value, new MathContext(digits)).stripTrailingZeros().toPlainString();
  }
}
