package org.laggard.explain.model;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A profiler's account of a run. Seconds are for the mean rank.
 *
 * @param leastWaiting the rank with least MPI time, where a summary names it
 * @param perRank by rank; it may hold only some of them
 * @param calls most time first
 */
@JsonIgnoreProperties({"ranks", "mpiSeconds", "mpiPercent", "leastWaiting"})
@JsonPropertyOrder({"wallSeconds", "imbalance", "tables", "perRank", "calls"})
public record Profile(
    @Nullable Integer ranks,
    @Nullable Double wallSeconds,
    @Nullable Double mpiSeconds,
    @Nullable Double mpiPercent,
    @JsonUnwrapped @Nullable Imbalance imbalance,
    @Nullable Rank leastWaiting,
    List<Rank> perRank,
    List<Call> calls,
    @JsonProperty("tables") List<SizeTable> sizes)
    implements Measurements {

  /**
   * One rank's time.
   *
   * @param outlier whether the profiler marked it as one
   */
  @JsonIgnoreProperties({"wallSeconds", "outlier"})
  public record Rank(
      int rank,
      @Nullable String host,
      double mpiSeconds,
      @Nullable Double wallSeconds,
      @Nullable Double mpiPercent,
      boolean outlier) {

    /** Time outside MPI. The percentage is preferred, as it is printed with more digits. */
    @JsonProperty
    public @Nullable Double usefulSeconds() {
      if (wallSeconds == null) {
        return null;
      }
      double inMpi = mpiPercent == null ? mpiSeconds : wallSeconds * mpiPercent / 100;
      return Math.max(0, wallSeconds - inMpi);
    }
  }

  /** Time in MPI that the profiler itself put down to waiting for other ranks. */
  public record Imbalance(
      @JsonProperty("imbalanceSeconds") double seconds,
      @JsonProperty("imbalancePercent") double percentOfRun) {}

  /** An MPI function under its C name, or one place that calls it. */
  public record Call(
      String call,
      @Nullable Integer site,
      @Nullable Double secondsPerRank,
      @Nullable Double percentOfMpi) {}

  public Profile withSizes(List<SizeTable> others) {
    return new Profile(
        ranks,
        wallSeconds,
        mpiSeconds,
        mpiPercent,
        imbalance,
        leastWaiting,
        perRank,
        calls,
        others);
  }
}
