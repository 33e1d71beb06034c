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
 * @param search a part of the name in any letter case, the start of the run id, or a {@code job}
 * @param finding a kind that the run has or had
 * @param since still running at or after this time
 * @param until started before this time
 */
public record JobFilter(
    @Nullable String job,
    @Nullable String search,
    @Nullable String user,
    @Nullable String account,
    @Nullable String partition,
    @Nullable String application,
    @Nullable String host,
    @Nullable FindingKind finding,
    @JsonSerialize(using = ToStringSerializer.class) @Nullable Instant since,
    @JsonSerialize(using = ToStringSerializer.class) @Nullable Instant until,
    @JsonProperty("running") boolean runningOnly,
    @JsonProperty("ended") boolean endedOnly,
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
}
