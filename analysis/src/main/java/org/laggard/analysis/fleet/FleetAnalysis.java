package org.laggard.analysis.fleet;

import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.laggard.analysis.model.Settings;
import org.laggard.analysis.model.Threshold;
import org.laggard.analysis.model.Thresholds;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.NodeCleared;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.Severity;
import org.laggard.schemas.state.FleetMemory;
import org.laggard.schemas.state.Testimony;

/** Looks across runs, for bad nodes and for faults of the fabric or a file system. */
public final class FleetAnalysis implements Serializable {
  /** These span jobs, and so hold for the whole site. */
  public static final List<Threshold> THRESHOLDS =
      List.of(BadNodes.JOBS, BadNodes.HEALTHY_JOBS, Incidents.SLOW_JOBS);

  private static final long serialVersionUID = 1L;

  private final Settings settings;

  public FleetAnalysis(Settings settings) {
    this.settings = settings;
  }

  public static FleetMemory newMemory() {
    return FleetMemory.newBuilder().build();
  }

  /** All runs meet under one key here, so drop the snapshots that say nothing before they do. */
  public static boolean matters(RunSnapshot snapshot) {
    JobReport report = snapshot.getReport();
    return report.getComplete() || !report.getFindings().isEmpty() || isStarting(snapshot);
  }

  /** A live run lists its hosts only as it gains some, which is once or twice. */
  private static boolean isStarting(RunSnapshot snapshot) {
    return RunStates.isLive(snapshot.getReport().getState()) && !snapshot.getHosts().isEmpty();
  }

  public void accept(FleetMemory memory, RunSnapshot snapshot) {
    JobReport report = snapshot.getReport();
    if (isStarting(snapshot)) {
      new Chance(memory).countStart(report.getUpdatedAt().toEpochMilli());
    }
    var badNodes = new BadNodes(memory, thresholds());
    for (Finding finding : report.getFindings()) {
      Testimony testimony = testimony(snapshot, finding);
      boolean partOfAnIncident = new Incidents(memory, thresholds()).hear(testimony);
      if (!partOfAnIncident && snapshot.getStrikes().contains(finding.getId())) {
        badNodes.hear(testimony);
      }
    }
    badNodes.creditHealthyRun(report, snapshot.getHosts());
  }

  public void accept(FleetMemory memory, NodeCleared cleared, long nowMillis) {
    new BadNodes(memory, thresholds()).clear(cleared.getHost(), nowMillis);
  }

  public FleetSnapshot tick(FleetMemory memory, long nowMillis) {
    memory.setVersion(Math.max(memory.getVersion() + 1, nowMillis));
    var snapshot =
        new FleetSnapshot(
            memory.getVersion(),
            Instant.ofEpochMilli(nowMillis),
            new ArrayList<>(),
            new ArrayList<>());
    var badNodes = new BadNodes(memory, thresholds());
    new Chance(memory).forgetYesterday(nowMillis);
    // Incidents come first, as a host that suffered with many others is not a bad node.
    new Incidents(memory, thresholds()).judge(nowMillis, snapshot, badNodes);
    badNodes.judge(nowMillis, snapshot);
    return snapshot;
  }

  private Thresholds thresholds() {
    return settings.forJob(null, null);
  }

  private static Testimony testimony(RunSnapshot snapshot, Finding finding) {
    JobReport report = snapshot.getReport();
    return new Testimony(
        report.getRunId(),
        report.getJob(),
        report.getIdentity().getUid(),
        Objects.requireNonNullElse(report.getApplication(), ""),
        report.getNodes() + report.getStartup().getMissingHosts().size(),
        finding.getId(),
        finding.getKind(),
        finding.getHosts(),
        Objects.requireNonNullElse(finding.getOpenedAt(), report.getUpdatedAt()).toEpochMilli(),
        Objects.requireNonNullElse(finding.getResolvedAt(), report.getUpdatedAt()).toEpochMilli(),
        finding.getResolvedAt() == null,
        Objects.requireNonNullElse(finding.getCoreHoursLost(), 0.0),
        finding.getSeverity() != Severity.CRITICAL
            && finding.getRanks().equals(List.of(0))
            && finding.getKind() != FindingKind.CPU_CONTENTION,
        finding.getSwitches().isEmpty() && finding.getKind() == FindingKind.SLOW_TRANSFER
            ? snapshot.getSwitches()
            : finding.getSwitches(),
        !finding.getSwitches().isEmpty() || !finding.getHosts().isEmpty());
  }
}
