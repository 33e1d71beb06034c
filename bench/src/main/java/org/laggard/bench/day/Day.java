package org.laggard.bench.day;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.laggard.analysis.fleet.FleetAnalysis;
import org.laggard.analysis.model.Settings;
import org.laggard.bench.day.JobClock.Heard;
import org.laggard.schemas.Explained;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Severity;
import org.laggard.schemas.state.FleetMemory;

/**
 * Plays each job by itself, and then lets the fleet's analysis hear them all in the order of time.
 */
final class Day {
  /** {@code job} is empty for a finding across jobs. */
  record Page(int second, String job, Finding finding) {
    boolean isForAStuckJob() {
      return finding.getKind() == FindingKind.STALL && !job.isEmpty();
    }
  }

  final List<PlannedJob> jobs;
  final Map<String, FindingKind> kindsByFinding = new HashMap<>();
  long playedNodeSeconds;

  private final Map<String, Page> pagesByFinding = new LinkedHashMap<>();

  Day(int nodes, int hours, long seed, int stretchSeconds, Set<String> slowHosts) {
    jobs = PlannedJob.schedule(nodes, 3600 * hours, new Random(seed));
    var heard = new ArrayList<Heard>();
    for (PlannedJob job : jobs) {
      JobClock clock = Performance.play(job, stretchSeconds, slowHosts);
      heard.addAll(clock.heard);
      playedNodeSeconds += clock.playedNodeSeconds();
    }
    heard.sort(Comparator.comparingInt(Heard::second));
    hear(heard);
  }

  List<Page> pages() {
    return List.copyOf(pagesByFinding.values());
  }

  private void hear(List<Heard> heard) {
    var fleet = new FleetAnalysis(Settings.defaults());
    FleetMemory memory = FleetAnalysis.newMemory();
    for (int second = 0, next = 0; next < heard.size(); second += JobClock.INTERVAL_SECONDS) {
      Instant now = JobClock.MIDNIGHT.plusSeconds(second);
      var reports = new ArrayList<JobReport>();
      for (; next < heard.size() && heard.get(next).second() <= second; next++) {
        JobReport report = heard.get(next).snapshot().getReport();
        report.setUpdatedAt(now);
        fleet.accept(memory, heard.get(next).snapshot());
        reports.add(report);
      }
      route(second, fleet.tick(memory, now.toEpochMilli()), reports);
    }
  }

  /** As the alert rules do: what is open and critical pages, unless a page accounts for it. */
  private void route(int second, FleetSnapshot fleet, List<JobReport> reports) {
    fleet.getFindings().forEach(finding -> page(second, "", finding));
    Set<String> inhibited =
        fleet.getExplained().stream()
            .filter(explained -> pagesByFinding.containsKey(explained.getFleetFindingId()))
            .map(Explained::getFindingId)
            .collect(Collectors.toSet());
    for (JobReport report : reports) {
      for (Finding finding : report.getFindings()) {
        kindsByFinding.put(finding.getId(), finding.getKind());
        if (!inhibited.contains(finding.getId())) {
          page(second, report.getJob(), finding);
        }
      }
    }
  }

  private void page(int second, String job, Finding finding) {
    if (finding.getSeverity() == Severity.CRITICAL && finding.getResolvedAt() == null) {
      pagesByFinding.putIfAbsent(finding.getId(), new Page(second, job, finding));
    }
  }
}
