package org.laggard.analysis.fleet;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.laggard.analysis.model.FindingIds;
import org.laggard.analysis.model.Threshold;
import org.laggard.analysis.model.Thresholds;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;
import org.laggard.schemas.codec.RecordJson;
import org.laggard.schemas.state.FleetMemory;
import org.laggard.schemas.state.HostRecord;
import org.laggard.schemas.state.Testimony;

/**
 * A host is bad when several unrelated jobs, of at least two applications, hold a fault against it,
 * and more than chance explains. Healthy jobs or an operator clear it. A job on one node has no
 * other node to compare with, so it neither accuses nor clears, and a host that runs only such jobs
 * is never found out.
 */
final class BadNodes {
  static final Threshold JOBS = new Threshold("bad_node.jobs", 3, 2, 30);
  static final Threshold HEALTHY_JOBS = new Threshold("bad_node.healthy_jobs", 3, 1, 1000);

  /** A host that runs long jobs needs days to see three. */
  static final Duration STRIKES_EXPIRE_AFTER = Duration.ofDays(7);

  /** Bounds the state of a host. */
  private static final int MAX_STRIKES = 32;

  /** A shorter job could not have had a finding. */
  private static final double LEAST_HEALTHY_SECONDS = 5;

  private final Map<String, HostRecord> hosts;
  private final Thresholds thresholds;
  private final Chance chance;

  BadNodes(FleetMemory memory, Thresholds thresholds) {
    this.hosts = memory.getHosts();
    this.thresholds = thresholds;
    chance = new Chance(memory);
  }

  void hear(Testimony testimony) {
    testimony.getHosts().forEach(host -> strike(host, testimony));
  }

  private void strike(String host, Testimony testimony) {
    HostRecord record = hosts.computeIfAbsent(host, unused -> cleanRecord(0));
    if (testimony.getOpenedMillis() <= record.getClearedMillis()) {
      return;
    }
    Map<String, Testimony> strikes = record.getStrikes();
    if (strikes.put(testimony.getFindingId(), testimony) == null) {
      int before = strikes.size() == 1 ? 0 : record.getHealthyBetween();
      record.setHealthyBetween(before + record.getHealthyRuns().size());
      record.setHealthyRuns(new ArrayList<>());
      chance.countStrike(testimony, record.getBadSinceMillis() == null ? 1 : 0);
    }
    if (strikes.size() > MAX_STRIKES) {
      strikes.values().stream()
          .min(Comparator.comparingLong(Testimony::getHeardMillis))
          .ifPresent(oldest -> strikes.remove(oldest.getFindingId()));
    }
  }

  /** Takes back the strikes of a finding that turned out to have a wider cause. */
  void acquit(Testimony testimony) {
    for (String host : testimony.getHosts()) {
      HostRecord record = hosts.get(host);
      if (record != null && record.getStrikes().remove(testimony.getFindingId()) != null) {
        chance.countStrike(testimony, -1);
      }
    }
  }

  boolean explains(Testimony testimony) {
    return testimony.getHosts().stream()
        .map(hosts::get)
        .anyMatch(record -> record != null && record.getBadSinceMillis() != null);
  }

  void creditHealthyRun(JobReport report, List<String> runHosts) {
    if (!report.getComplete()
        || report.getState() != RunState.FINISHED
        || report.getNodes() < 2
        || report.getCalls().isEmpty()
        || report.getWallSeconds() < LEAST_HEALTHY_SECONDS) {
      return;
    }
    chance.countRunOn(runHosts.size(), report.getUpdatedAt().toEpochMilli());
    for (String host : runHosts) {
      HostRecord record = hosts.get(host);
      if (record != null && speaksFor(host, record, report)) {
        record.getHealthyRuns().add(report.getRunId());
        if (record.getHealthyRuns().size() >= thresholds.get(HEALTHY_JOBS)) {
          clear(host, report.getUpdatedAt().toEpochMilli());
        }
      }
    }
  }

  private static boolean speaksFor(String host, HostRecord record, JobReport report) {
    long startedMillis = report.getStartedAt().toEpochMilli();
    return !record.getStrikes().isEmpty()
        && !record.getHealthyRuns().contains(report.getRunId())
        && report.getFindings().stream().noneMatch(finding -> finding.getHosts().contains(host))
        && record.getStrikes().values().stream()
            .allMatch(strike -> !strike.getOpen() && strike.getOpenedMillis() < startedMillis);
  }

  void clear(String host, long nowMillis) {
    hosts.put(host, cleanRecord(nowMillis));
  }

  private static HostRecord cleanRecord(long clearedMillis) {
    return new HostRecord(new HashMap<>(), new ArrayList<>(), clearedMillis, null, 0);
  }

  void judge(long nowMillis, FleetSnapshot snapshot) {
    long expiredMillis = nowMillis - STRIKES_EXPIRE_AFTER.toMillis();
    var suspects = new TreeMap<String, HostRecord>();
    hosts.forEach(
        (host, record) -> {
          record.getStrikes().values().removeIf(strike -> strike.getHeardMillis() < expiredMillis);
          if (areEnough(record)) {
            suspects.put(host, record);
          } else {
            record.setBadSinceMillis(null);
          }
        });
    convict(
        suspects.values().stream().filter(one -> one.getBadSinceMillis() == null).toList(),
        nowMillis);
    suspects.forEach(
        (host, record) -> {
          Long sinceMillis = record.getBadSinceMillis();
          if (sinceMillis != null) {
            var witnesses = new Witnesses(record.getStrikes().values());
            witnesses.explainBy(finding(host, witnesses, sinceMillis), snapshot);
          }
        });
    hosts
        .values()
        .removeIf(
            record -> record.getStrikes().isEmpty() && record.getClearedMillis() < expiredMillis);
  }

  private void convict(List<HostRecord> suspects, long nowMillis) {
    List<Testimony> suspected =
        suspects.stream().flatMap(record -> record.getStrikes().values().stream()).toList();
    for (HostRecord record : suspects) {
      var witnesses = new Witnesses(record.getStrikes().values());
      if (!chance.explainsStrikes(witnesses.unrelated(), record.getHealthyBetween(), suspected)) {
        record.setBadSinceMillis(nowMillis);
      }
    }
    suspects.stream()
        .filter(record -> record.getBadSinceMillis() != null)
        .flatMap(record -> record.getStrikes().values().stream())
        .forEach(strike -> chance.countStrike(strike, -1));
  }

  private boolean areEnough(HostRecord record) {
    double needed = thresholds.get(JOBS);
    if (record.getStrikes().size() < needed) {
      return false;
    }
    var witnesses = new Witnesses(record.getStrikes().values());
    // A launch is at fault before any application has started, or even become known.
    var launches =
        new Witnesses(
            witnesses.all().stream()
                .filter(one -> one.getKind() == FindingKind.SLOW_LAUNCH)
                .toList());
    return witnesses.independent() >= needed
        && (witnesses.applications() > 1 || launches.users() > 1);
  }

  private static Finding finding(String host, Witnesses witnesses, long sinceMillis) {
    List<String> kinds =
        witnesses.all().stream()
            .map(Testimony::getKind)
            .sorted()
            .distinct()
            .map(RecordJson::name)
            .toList();
    String summary =
        "%s was the culprit (%s) in %s of %s: %s."
            .formatted(
                host,
                String.join(", ", kinds),
                Units.count(witnesses.runs(), "job"),
                witnesses.applications() > 1
                    ? Units.count(witnesses.applications(), "application")
                    : Units.count(witnesses.users(), "user"),
                Units.list(witnesses.jobNames()));
    String advice =
        """
        Drain it with 'scontrol update nodename=%1$s state=drain reason=laggard', or avoid it with \
        --exclude=%1$s. Compare it with a good host: cooling and thermal throttling, CPU governor, \
        stray processes, link rate and errors. Once it is mended, run 'laggard nodes clear %1$s'."""
            .formatted(host);
    return new Finding(
        FindingIds.of("fleet", FindingKind.BAD_NODE, List.of(host), List.of()),
        FindingKind.BAD_NODE,
        Severity.CRITICAL,
        List.of(host),
        List.of(),
        summary,
        List.of(
            new Evidence(
                "unrelated jobs that blame it",
                (double) witnesses.unrelatedJobs(),
                0.0,
                "jobs",
                "on a sound host"),
            new Evidence("users affected", (double) witnesses.users(), null, "users", null)),
        List.of(),
        advice,
        witnesses.coreHoursLost(),
        null,
        Instant.ofEpochMilli(sinceMillis),
        null,
        List.of());
  }
}
