package org.laggard.bench.day;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.fleet.FleetAnalysis;
import org.laggard.analysis.simulation.SimulatedJob;
import org.laggard.schemas.CallRow;
import org.laggard.schemas.Finding;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunState;

/**
 * Moves a simulated job through its part of the day, and keeps what the fleet job would hear of it.
 * Of a stretch in which nothing changes only the start is played, and its findings stand through
 * the rest. A standstill is played in full, as its cost decides whether it pages.
 */
final class JobClock {
  static final int INTERVAL_SECONDS = 10;
  static final Instant MIDNIGHT = Instant.parse("2027-01-04T00:00:00Z");

  /** A job has its first report after two intervals at most. */
  private static final int FIRST_REPORT_SECONDS = 2 * INTERVAL_SECONDS;

  private static final int REPEAT_SECONDS = 60;

  /** A simulated job has no table of calls, without which a run clears no host. */
  private static final List<CallRow> CALLS = List.of(new CallRow("MPI_Wait", 1L, 0L, 0.0, 0.0));

  /** A snapshot may be heard at several seconds of the day. */
  record Heard(int second, RunSnapshot snapshot) {}

  final List<Heard> heard = new ArrayList<>();

  private final PlannedJob plan;
  private final SimulatedJob job;
  private final int stretchSeconds;

  /** The time skipped before each played second. */
  private final TreeMap<Long, Integer> skippedBefore = new TreeMap<>(Map.of(Long.MIN_VALUE, 0));

  private @Nullable Instant simulationStart;
  private int playedSeconds;
  private int skippedSeconds;

  JobClock(PlannedJob plan, SimulatedJob job, int stretchSeconds) {
    this.plan = plan;
    this.job = job;
    this.stretchSeconds = stretchSeconds;
  }

  int secondsLeft() {
    return plan.seconds() - playedSeconds - skippedSeconds;
  }

  long playedNodeSeconds() {
    return (long) playedSeconds * plan.hosts().size();
  }

  void work(int seconds) {
    int played = Math.min(seconds, stretchSeconds);
    play(played, job::run);
    if (seconds > played) {
      RunSnapshot standing = inTheDay();
      for (int later = REPEAT_SECONDS; later < seconds - played; later += REPEAT_SECONDS) {
        keep(now() + later, standing);
      }
      skippedSeconds += seconds - played;
      skippedBefore.put(playedSeconds + 1L, skippedSeconds);
    }
  }

  void standStill(int seconds) {
    play(seconds, job::standStill);
  }

  void end(boolean killed) {
    job.finish();
    RunSnapshot last = inTheDay();
    if (killed) {
      last.getReport().setState(RunState.FAILED);
    }
    keep(now() + 2 * INTERVAL_SECONDS, last);
  }

  private void play(int seconds, IntConsumer step) {
    for (int left = seconds; left > 0; left -= INTERVAL_SECONDS) {
      int length = Math.min(left, INTERVAL_SECONDS);
      step.accept(length);
      playedSeconds += length;
      if (playedSeconds >= FIRST_REPORT_SECONDS) {
        RunSnapshot snapshot = inTheDay();
        // A live run lists its hosts in its first snapshot, which may have been replaced by now.
        snapshot.setHosts(heard.isEmpty() ? plan.hosts() : List.of());
        keep(now(), snapshot);
      }
    }
  }

  private void keep(int second, RunSnapshot snapshot) {
    if (FleetAnalysis.matters(snapshot)) {
      heard.add(new Heard(second, snapshot));
    }
  }

  private int now() {
    return plan.startSecond() + playedSeconds + skippedSeconds;
  }

  /** What the fleet job reads of the latest snapshot, under the job's own names and times. */
  private RunSnapshot inTheDay() {
    RunSnapshot latest = job.snapshot();
    JobReport played = latest.getReport();
    var report = new JobReport();
    var identity = new RunIdentity();
    identity.setUid(plan.uid());
    report.setIdentity(identity);
    report.setRunId(played.getRunId());
    report.setJob(plan.name());
    report.setApplication(plan.application());
    report.setNodes(played.getNodes());
    report.setState(played.getState());
    report.setComplete(played.getComplete());
    report.setStartup(played.getStartup());
    report.setCalls(CALLS);
    report.setStartedAt(MIDNIGHT.plusSeconds(plan.startSecond()));
    report.setWallSeconds(now() - plan.startSecond());
    report.setFindings(played.getFindings().stream().map(this::inTheDay).toList());
    return new RunSnapshot(
        0L, report, List.of(), latest.getHosts(), latest.getStrikes(), 0L, List.of());
  }

  private Finding inTheDay(Finding finding) {
    return new Finding(
        finding.getId(),
        finding.getKind(),
        finding.getSeverity(),
        finding.getHosts(),
        finding.getRanks(),
        finding.getSummary(),
        List.of(),
        List.of(),
        "",
        finding.getCoreHoursLost(),
        null,
        inTheDay(finding.getOpenedAt()),
        inTheDay(finding.getResolvedAt()),
        List.of());
  }

  private @Nullable Instant inTheDay(@Nullable Instant played) {
    if (played == null) {
      return null;
    }
    if (simulationStart == null) {
      // Right to within an interval, which is how often a run is looked at.
      simulationStart = job.report().getUpdatedAt().minusSeconds(playedSeconds);
    }
    long second = played.getEpochSecond() - simulationStart.getEpochSecond();
    int skipped = Objects.requireNonNull(skippedBefore.floorEntry(second)).getValue();
    return MIDNIGHT.plusSeconds(plan.startSecond() + second + skipped);
  }
}
