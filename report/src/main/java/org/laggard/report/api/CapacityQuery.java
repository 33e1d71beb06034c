package org.laggard.report.api;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * Which daily totals to add up. Days are UTC and both ends count. A null filter matches everything.
 *
 * @param limit groups to give; the smaller ones are added up as {@link Capacity#rest}
 */
public record CapacityQuery(
    LocalDate from,
    LocalDate to,
    Group by,
    @Nullable String partition,
    @Nullable String account,
    @Nullable String application,
    @Nullable String user,
    int limit) {

  public static final int DEFAULT_DAYS = 30;
  public static final int DEFAULT_LIMIT = 20;

  /** The same of as many days, ending on the day before these. */
  public CapacityQuery previous() {
    long days = ChronoUnit.DAYS.between(from, to) + 1;
    return new CapacityQuery(
        from.minusDays(days), from.minusDays(1), by, partition, account, application, user, limit);
  }

  public enum Group {
    PARTITION,
    ACCOUNT,
    APPLICATION,
    USER
  }
}
