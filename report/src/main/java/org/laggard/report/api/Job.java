package org.laggard.report.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Neighbour;
import org.laggard.schemas.OrdinaryIo;
import org.laggard.schemas.RankPhase;

/**
 * A run's report, with one page of its ranks.
 *
 * @param nextRank where the next page starts; null on the last
 * @param hosts every host of the run, by name
 * @param otherRuns the latest others that go by the same name or scheduler id, newest first
 */
public record Job(
    @JsonUnwrapped JobReport report,
    List<Rank> perRank,
    @Nullable Integer nextRank,
    List<String> hosts,
    List<JobSummary> otherRuns,
    @Nullable BatchJob batch) {
  /**
   * The scheduler's job that a run is part of.
   *
   * @param cores the most that its runs used at one time
   */
  public record BatchJob(String id, int runs, int cores) {}

  /** For a reader who is no operator. */
  public Job withoutStrangersNames() {
    if (report.getNeighbours().stream().noneMatch(Neighbour::getStranger)) {
      return this;
    }
    List<Neighbour> shown =
        report.getNeighbours().stream()
            .map(
                one ->
                    one.getStranger()
                        ? new Neighbour(one.getHost(), true, one.getCores(), null, null, null, null)
                        : one)
            .toList();
    return new Job(
        JobReport.newBuilder(report).setNeighbours(shown).build(),
        perRank,
        nextRank,
        hosts,
        otherRuns,
        batch);
  }

  public record Rank(
      int rank,
      String host,
      @Nullable Double usefulSeconds,
      @Nullable Double mpiSeconds,
      @Nullable Double fileSeconds,
      @Nullable Double stoppedSeconds,
      RankPhase phase,
      int cores,
      @Nullable String allowedCpus,
      @Nullable OrdinaryIo ordinaryIo) {}
}
