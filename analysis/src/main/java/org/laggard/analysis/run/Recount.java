package org.laggard.analysis.run;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.laggard.analysis.launch.TimedLaunch;
import org.laggard.analysis.model.Copies;
import org.laggard.analysis.model.RunView;
import org.laggard.analysis.model.Switches;
import org.laggard.analysis.model.Thresholds;
import org.laggard.schemas.Finding;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.NodeCode;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunState;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.Software;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.NodeSignals;
import org.laggard.schemas.state.StallAccount;

/**
 * Counts records that come after the run job has forgotten their run. It then starts afresh, and
 * its snapshots tell of the late nodes alone. The ledger keeps each node's latest digest, from
 * which the whole report is written again, so no node is left out or counted twice.
 */
public final class Recount {
  private static final double ROUNDING = 1e-9;

  private Recount() {}

  /** Whether a host's digest takes the place of the one that is known. */
  public static boolean supersedes(NodeDigest digest, NodeDigest known) {
    // An agent that has forgotten a run tells of a stray file as if it were all there was.
    boolean shrunk =
        known.getLast()
            && (digest.getLaunch().getProcesses() < known.getLaunch().getProcesses()
                || digest.getTotal().getElapsedCoreSeconds()
                    < known.getTotal().getElapsedCoreSeconds()
                || (hasLauncher(known) && !hasLauncher(digest)));
    return !shrunk && edition(digest).isAfter(edition(known));
  }

  /** Without the job's settings, which its report holds once, or its latest seconds. */
  static NodeDigest forKeeping(NodeDigest digest) {
    NodeDigest copy = Copies.shallow(digest, NodeDigest::new);
    copy.setSoftware(Copies.shallow(digest.getSoftware(), Software::new));
    copy.getSoftware().setSettings(Map.of());
    copy.setSignals(Copies.shallow(digest.getSignals(), NodeSignals::new));
    copy.getSignals().setTracks(null);
    if (digest.getCode() != null) {
      NodeCode code = Copies.shallow(digest.getCode(), NodeCode::new);
      code.setProfiles(List.of());
      copy.setCode(code);
    }
    return copy;
  }

  /** Whether the later snapshot was made with no memory of the earlier one. */
  static boolean isDue(RunSnapshot earlier, RunSnapshot later) {
    return later.getFirstHeardMillis() > earlier.getFirstHeardMillis();
  }

  /** The snapshot to keep in place of the earlier one, or none if that says more. */
  public static Optional<RunSnapshot> of(
      RunSnapshot earlier, RunSnapshot later, Supplier<List<NodeDigest>> digests) {
    if (!isDue(earlier, later)) {
      return Optional.of(later);
    }
    JobReport before = earlier.getReport();
    JobReport late = later.getReport();
    if (RunStates.isLive(late.getState()) && hasEnded(before)) {
      return Optional.empty(); // A spool is still being sent.
    }
    List<Finding> findings = findings(before, later);
    List<NodeDigest> nodes = RunStates.isLive(late.getState()) ? List.of() : digests.get();
    JobReport report =
        nodes.isEmpty()
            ? JobReport.newBuilder(late).setFindings(findings).build()
            : report(nodes, before, late, findings);
    // Release 0.1.0 kept no digests, so its report can only be replaced by one that holds as much.
    if (earlier.getFirstHeardMillis() == 0
        && !RunStates.isLive(before.getState())
        && holdsLess(report, before)) {
      return Optional.empty();
    }
    return Optional.of(
        RunSnapshot.newBuilder(later)
            .setReport(report)
            .setFirstHeardMillis(earlier.getFirstHeardMillis())
            .build());
  }

  private static JobReport report(
      List<NodeDigest> digests, JobReport before, JobReport late, List<Finding> findings) {
    List<NodeDigest> nodes =
        digests.stream().sorted(Comparator.comparing(NodeDigest::getHost)).toList();
    long nowMillis = late.getUpdatedAt().toEpochMilli();
    // The run job has already waited for whatever was on its way.
    var census = new Census(nodes, 0, 0, nowMillis);
    Software software = Descriptions.software(nodes);
    Map<String, String> settings = late.getSoftware().getSettings();
    software
        .getSettings()
        .putAll(settings.isEmpty() ? before.getSoftware().getSettings() : settings);
    var view =
        new RunView(
            Descriptions.identity(nodes),
            software,
            census.worldSize(),
            census.state(),
            nowMillis,
            census.intervalMillis(),
            nodes,
            findings,
            Thresholds.defaults(),
            key -> null,
            Switches.UNKNOWN);
    return Reports.of(
        view, census, TimedLaunch.of(view).timeline(), findings, StallAccount.newBuilder().build());
  }

  /** The later ones, and those that were forgotten, which nothing holds open any more. */
  private static List<Finding> findings(JobReport before, RunSnapshot later) {
    JobReport late = later.getReport();
    var findings = new ArrayList<Finding>();
    for (Finding old : before.getFindings()) {
      if (old.getOpenedAt() != null
          && old.getOpenedAt().toEpochMilli() < later.getFirstHeardMillis()
          && late.getFindings().stream().noneMatch(again -> again.getId().equals(old.getId()))) {
        findings.add(
            Finding.newBuilder(old)
                .setResolvedAt(Objects.requireNonNullElse(old.getResolvedAt(), late.getUpdatedAt()))
                .build());
      }
    }
    findings.addAll(late.getFindings());
    return findings;
  }

  private static boolean holdsLess(JobReport report, JobReport than) {
    return report.getNodes() < than.getNodes() || rankHours(report) < rankHours(than) - ROUNDING;
  }

  private static double rankHours(JobReport report) {
    return report.getCoreHours().getUsed() - report.getCoreHours().getStartup();
  }

  private static boolean hasEnded(JobReport report) {
    return report.getState() == RunState.FINISHED || report.getState() == RunState.FAILED;
  }

  private static boolean hasLauncher(NodeDigest digest) {
    return digest.getLaunch().getPart().getLauncher() != null;
  }

  private static Edition edition(NodeDigest digest) {
    return new Edition(digest.getAgentStartMillis(), digest.getSequence());
  }
}
