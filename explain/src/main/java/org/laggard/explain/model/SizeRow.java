package org.laggard.explain.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.EnumMap;
import java.util.Map;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Units;

/** The figures known for one message size. */
public record SizeRow(@JsonValue Map<Measure, Double> figures) {
  public static final SizeRow EMPTY = new SizeRow(Map.of());

  /** Unchanged where the value is unknown, or came of a division by zero. */
  public SizeRow with(Measure measure, double value) {
    if (!Double.isFinite(value)) {
      return this;
    }
    Map<Measure, Double> more = new EnumMap<>(Measure.class);
    more.putAll(figures);
    more.put(measure, value);
    return new SizeRow(more);
  }

  public boolean has(Measure measure) {
    return figures.containsKey(measure);
  }

  /** NaN where the figure is unknown: it spreads through arithmetic and fails every comparison. */
  public double valueOf(Measure measure) {
    return figures.getOrDefault(measure, Double.NaN);
  }

  /** Zero in a table without sizes, such as a barrier's. */
  public long bytes() {
    return figures.getOrDefault(Measure.BYTES, 0.0).longValue();
  }

  /** The time of a message, from the rate where no time was printed; NaN where neither was. */
  public double cost() {
    if (isTimed()) {
      return valueOf(has(Measure.TIME) ? Measure.TIME : Measure.MICROSECONDS);
    }
    if (valueOf(Measure.MESSAGES_PER_SECOND) > 0) {
      return 1e6 / valueOf(Measure.MESSAGES_PER_SECOND);
    }
    // A rate printed as 0.01 is mostly rounding.
    double rate = valueOf(Measure.MEGABYTES_PER_SECOND);
    return rate >= 0.1 ? bytes() / rate : Double.NaN;
  }

  public String size() {
    return Units.messageSize(bytes());
  }

  public String at() {
    return has(Measure.BYTES) ? " at " + size() : "";
  }

  /** What the tool measured at this size: a time, else a rate. */
  public String result() {
    if (has(Measure.MICROSECONDS)) {
      return Units.microseconds(cost());
    }
    return has(Measure.TIME)
        ? Units.precise(cost())
        : Units.rate(valueOf(Measure.MEGABYTES_PER_SECOND));
  }

  /** Whether the tool printed a time, and not only a rate. */
  public boolean isTimed() {
    return has(Measure.MICROSECONDS) || has(Measure.TIME);
  }

  public Evidence against(SizeRow other, String whose) {
    if (has(Measure.TIME)) {
      return new Evidence("time" + at(), cost(), other.cost(), "", whose);
    }
    Measure rate = Measure.MEGABYTES_PER_SECOND;
    return isTimed() || other.isTimed()
        ? new Evidence("time per transfer" + at(), cost() / 1e6, other.cost() / 1e6, "s", whose)
        : new Evidence("bandwidth" + at(), valueOf(rate), other.valueOf(rate), "MB/s", whose);
  }
}
