package org.laggard.report.api;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CoreHours;

/**
 * Where the core-hours went.
 *
 * @param groups most hours lost first
 * @param rest the groups past the limit together; null when there are none
 * @param days those on which anything was recorded, oldest first
 */
public record Capacity(
    LocalDate from,
    LocalDate to,
    CapacityQuery.Group by,
    Usage total,
    Observed observed,
    List<Group> groups,
    @Nullable Usage rest,
    List<Day> days) {

  /**
   * What some runs used.
   *
   * @param runs those that started in the period
   * @param efficiency useful over used core-hours
   */
  public record Usage(long runs, CoreHours coreHours, @Nullable Double efficiency) {}

  /**
   * How much of the whole cluster laggard saw, whatever the filters.
   *
   * @param nodeCoreHours what the nodes with an agent had to offer
   * @param busyCoreHours the part of it in which any process ran
   * @param share the part of it that recorded runs used
   */
  public record Observed(double nodeCoreHours, double busyCoreHours, @Nullable Double share) {}

  /** The name is null for runs that have none, such as an account outside a scheduler. */
  public record Group(@Nullable String name, Usage usage) {}

  public record Day(LocalDate day, Usage usage, Observed observed) {}
}
