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

  private Units() {}

  /** Three significant digits, or the whole part where that is longer: 0.0123, 4.5, 12,346. */
  public static String number(double value) {
    if (!Double.isFinite(value)) {
      return "unknown";
    }
    if (Math.abs(value) >= 999.5) {
      return count(Math.round(value));
    }
    return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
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

  /** The smallest message of a {@link TransferTotal}'s size class. */
  public static long minBytes(int sizeClass) {
    return sizeClass <= 0 ? 0 : 1L << Math.min(sizeClass - 1, 62);
  }

  /** The largest message of a {@link TransferTotal}'s size class. */
  public static long maxBytes(int sizeClass) {
    return sizeClass <= 0 ? 0 : 2 * minBytes(sizeClass) - 1;
  }
}
