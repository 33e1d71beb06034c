package org.laggard.explain.model;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A profiler's account of a run. Seconds are for the mean rank, and an unknown figure is NaN.
 *
 * @param imbalanceSeconds in MPI, that the profiler itself put down to waiting for other ranks
 * @param leastWaiting the rank with least MPI time, where a summary names it
 * @param perRank by rank; it may hold only some of them
 * @param calls most time first
 */
@JsonIgnoreProperties({"ranks", "mpiSeconds", "mpiPercent", "leastWaiting", "extent"})
@JsonPropertyOrder({"wallSeconds", "imbalanceSeconds", "imbalancePercent", "tables", "perRank"})
public record Profile(
    @Nullable Integer ranks,
    double wallSeconds,
    double mpiSeconds,
    double mpiPercent,
    double imbalanceSeconds,
    double imbalancePercent,
    @Nullable Rank leastWaiting,
    List<Rank> perRank,
    Set<Extent> extent,
    List<Call> calls,
    @JsonProperty("tables") List<SizeTable> sizes)
    implements Measurements {
  /** What {@code perRank} falls short in. */
  public enum Extent {
    ROWS_LEFT_OUT,
    ONLY_COLLECTIVES
  }

  /** One rank's time. An outlier is one that the profiler marked. */
  @JsonIgnoreProperties({"wallSeconds", "outlier"})
  public record Rank(
      int rank,
      @Nullable String host,
      double mpiSeconds,
      double wallSeconds,
      double mpiPercent,
      boolean outlier) {
    /** Time outside MPI. The percentage is preferred, as it is printed with more digits. */
    @JsonProperty
    public double usefulSeconds() {
      return Math.max(
          0, wallSeconds - (mpiPercent >= 0 ? wallSeconds * mpiPercent / 100 : mpiSeconds));
    }
  }

  /** An MPI function under its C name, or one place that calls it. */
  public record Call(
      String call, @Nullable Integer site, double secondsPerRank, double percentOfMpi) {}

  @Override
  public Stream<?> facts() {
    Stream<?> totals = Stream.of(wallSeconds, mpiSeconds, mpiPercent).filter(Double::isFinite);
    Stream<?> times = perRank.stream().map(r -> List.of(r.rank, r.mpiSeconds));
    Stream<?> shares = calls.stream().map(c -> List.of(c.call, c.percentOfMpi));
    Stream<?> rows = sizes.stream().flatMap(SizeTable::facts);
    return Stream.of(totals, times, shares, rows).flatMap(facts -> facts);
  }
}
