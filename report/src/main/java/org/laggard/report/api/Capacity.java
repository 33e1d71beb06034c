package org.laggard.report.api;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CoreHours;

/**
 * Where the core-hours went.
 *
 * @param observed null for one who sees only their own jobs, as a day's is
 * @param groups most hours lost first
 * @param rest the groups past the limit together; null when there are none
 * @param days those on which anything was recorded, oldest first
 * @param previous the total of as many days before these; null if nothing was recorded then
 * @param gains the groups with the most to gain, the most first
 */
public record Capacity(
    LocalDate from,
    LocalDate to,
    CapacityQuery.Group by,
    Usage total,
    @Nullable Observed observed,
    List<Group> groups,
    @Nullable Usage rest,
    List<Day> days,
    @Nullable Usage previous,
    @JsonSetter(nulls = Nulls.AS_EMPTY) List<Gain> gains) {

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

  /**
   * What a group could save at most: its hours of imbalance, I/O, start-up and stalls.
   *
   * @param cause the largest of those, as {@code coreHours} spells it
   * @param previousCoreHours the same in the period before; null if the group ran nothing then
   */
  public record Gain(
      @Nullable String name,
      double coreHours,
      double usedCoreHours,
      String cause,
      @Nullable Double previousCoreHours) {}

  public record Day(LocalDate day, Usage usage, @Nullable Observed observed) {}
}
