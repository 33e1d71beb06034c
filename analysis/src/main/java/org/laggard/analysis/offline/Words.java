package org.laggard.analysis.offline;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.Locale;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Units;

/** Figures in the units and about the precision of the tools, so that they can be found again. */
public final class Words {
  private Words() {}

  /** Hundredths as a tool printed them; else four digits from 10 up, and three below. */
  public static String figure(double value) {
    if (value >= 10 && Math.abs(100 * value - Math.rint(100 * value)) < 1e-6) {
      return String.format(Locale.ROOT, "%,.2f", value).replaceFirst("\\.?0+$", "");
    }
    if (Math.abs(value) >= 10 && Math.abs(value) < 1000) {
      return new BigDecimal(value, new MathContext(4)).stripTrailingZeros().toPlainString();
    }
    return Units.number(value);
  }

  public static String seconds(double seconds) {
    return seconds >= 0.1 ? figure(seconds) + " s" : Units.seconds(seconds);
  }

  static String microseconds(double microseconds) {
    if (microseconds < 1000) {
      return figure(microseconds) + " µs";
    }
    return microseconds < 1e6 ? figure(microseconds / 1e3) + " ms" : seconds(microseconds / 1e6);
  }

  static String rate(double megabytesPerSecond) {
    return figure(megabytesPerSecond) + " MB/s";
  }

  static String percent(double percent) {
    return figure(percent) + "%";
  }

  /** A message size, exactly: "256 KiB", "35,512 B". */
  public static String size(long bytes) {
    if (bytes > 0 && bytes % (1 << 20) == 0) {
      return Units.count(bytes >> 20) + " MiB";
    }
    return bytes > 0 && bytes % 1024 == 0 && bytes < (1 << 20)
        ? (bytes >> 10) + " KiB"
        : Units.count(bytes) + " B";
  }

  /** "rank 4", "ranks 2 and 9". */
  static String ranks(Collection<Integer> ranks) {
    return (ranks.size() == 1 ? "rank " : "ranks ") + Units.list(ranks);
  }

  /** What the tool measured at this size: a time, else a rate. */
  static String result(SizeRow row) {
    if (row.has(Measure.MICROSECONDS)) {
      return microseconds(row.valueOf(Measure.MICROSECONDS));
    }
    return row.has(Measure.TIME)
        ? figure(row.valueOf(Measure.TIME))
        : rate(row.valueOf(Measure.MEGABYTES_PER_SECOND));
  }

  static Evidence evidence(SizeRow row, SizeRow expected) {
    String at = " at " + size(row.bytes());
    if (row.has(Measure.MICROSECONDS) && expected.has(Measure.MICROSECONDS)) {
      return new Evidence("time per transfer" + at, row.cost() / 1e6, expected.cost() / 1e6, "s");
    }
    Measure measure = row.has(Measure.TIME) ? Measure.TIME : Measure.MEGABYTES_PER_SECOND;
    return measure == Measure.TIME
        ? new Evidence("time" + at, row.cost(), expected.cost(), "")
        : new Evidence("bandwidth" + at, row.valueOf(measure), expected.get(measure), "MB/s");
  }
}
