package org.laggard.report.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.FindingKind;

/**
 * Which runs to list. A null field matches everything.
 *
 * @param job a name or a scheduler id, which covers its steps, array tasks and requeues
 * @param finding a kind that the run has or had
 * @param since still running at or after this time
 * @param until started before this time
 */
public record JobFilter(
    @Nullable String job,
    @Nullable String user,
    @Nullable String account,
    @Nullable String partition,
    @Nullable String application,
    @Nullable String host,
    @Nullable FindingKind finding,
    @JsonSerialize(using = ToStringSerializer.class) @Nullable Instant since,
    @JsonSerialize(using = ToStringSerializer.class) @Nullable Instant until,
    @JsonProperty("running") boolean runningOnly,
    Order order,
    int offset,
    int limit) {

  public static final int DEFAULT_LIMIT = 100;
  public static final int MAX_LIMIT = 10_000;

  /** WORST goes by open findings, then past ones, then running before ended, then hours lost. */
  public enum Order {
    WORST,
    NEWEST
  }

  /** Running jobs and those that ended since a time, worst first. */
  public static JobFilter recent(Instant since, int limit) {
    return new JobFilter(
        null, null, null, null, null, null, null, since, null, false, Order.WORST, 0, limit);
  }
}
