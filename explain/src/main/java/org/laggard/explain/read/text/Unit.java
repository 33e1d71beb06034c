package org.laggard.explain.read.text;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The units that tools and people write beside times, sizes and rates. */
public final class Unit {
  public static final String TIME =
      "(?i:(?:n|u|µ|m|nano|micro|milli)?(?:seconds?|secs?|s)|min(?:ute)?s?|h(?:ou)?rs?|h)";
  public static final String SIZE = "(?i:(?:[kmgt]i?)?(?:bytes?|b)|[kmgt]i?)";
  public static final String RATE = "(?i:(?:[kmgt]i?)?(?:bytes?|bits?|b)(?:/s(?:ec)?|ps))";
  public static final String ANY = "(?:" + RATE + "|" + TIME + "|" + SIZE + "|%)";

  private static final Pattern IS_TIME = Pattern.compile(TIME);
  private static final Pattern IS_SIZE = Pattern.compile(SIZE);
  private static final Pattern IS_RATE = Pattern.compile(RATE);
  private static final Pattern IS_BITS = Pattern.compile("(?i:.*bit.*)|[kKMGT]b[/p].*");

  private Unit() {}

  /** How many seconds one of this unit lasts; null if it is no unit of time. */
  public static @Nullable Double seconds(String unit) {
    if (!IS_TIME.matcher(unit).matches()) {
      return null;
    }
    String name = unit.toLowerCase(Locale.ROOT);
    return switch (name.charAt(0)) {
      case 'n' -> 1e-9;
      case 'u', 'µ' -> 1e-6;
      case 'm' -> name.startsWith("micro") ? 1e-6 : name.startsWith("min") ? 60 : 1e-3;
      case 'h' -> 3600.0;
      default -> 1.0;
    };
  }

  /** How many bytes one of this unit holds, where only KiB and its like are powers of two. */
  public static @Nullable Double bytes(String unit) {
    return IS_SIZE.matcher(unit).matches() ? prefix(unit, 1000) : null;
  }

  /** As {@link #bytes}, but by the custom of message sizes, where 16K and 16 KB are 16,384. */
  public static @Nullable Double messageBytes(String unit) {
    return IS_SIZE.matcher(unit).matches() ? prefix(unit, 1024) : null;
  }

  public static @Nullable Double megabytesPerSecond(String unit) {
    if (!IS_RATE.matcher(unit).matches()) {
      return null;
    }
    return prefix(unit, 1000) / (IS_BITS.matcher(unit).matches() ? 8e6 : 1e6);
  }

  private static double prefix(String unit, int base) {
    String name = unit.toLowerCase(Locale.ROOT);
    return Math.pow(name.startsWith("i", 1) ? 1024 : base, "kmgt".indexOf(name.charAt(0)) + 1);
  }
}
