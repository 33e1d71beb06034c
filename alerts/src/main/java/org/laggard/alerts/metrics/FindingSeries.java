package org.laggard.alerts.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.GaugeMetricFamily;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.laggard.report.api.JobFinding;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.FindingKinds;
import org.laggard.schemas.Severity;
import org.laggard.schemas.codec.RecordJson;

/**
 * Open findings, one series for each culprit host. What changes while a finding is open stays out
 * of {@code mpi_finding_open}, as an alert starts anew when a label does.
 */
public final class FindingSeries {
  public static final int HOSTS_PER_FINDING = 10;
  public static final int MAX_SERIES = 5000;

  /** A summary holds figures, and each new wording is a new series to Prometheus. */
  private static final Duration TEXT_LASTS = Duration.ofMinutes(5);

  private static final int MAX_NAME = 128;
  private static final int MAX_TEXT = 1000;
  private static final List<String> KEY = List.of("kind", "severity", "run_id", "host");

  private record Key(String kind, String severity, String runId, String host) {
    List<String> with(String... more) {
      return Stream.concat(Stream.of(kind, severity, runId, host), Stream.of(more)).toList();
    }
  }

  private record Text(String summary, String advice, Instant since) {}

  private Map<Key, Text> texts = Map.of();

  synchronized List<MetricFamilySamples> collect(List<Readings.OpenFinding> open, Instant now) {
    var isOpen = family("mpi_finding_open", "An open finding, by culprit host.", "job_id");
    var info = family("mpi_finding_info", "An open finding in words.", "summary", "advice");
    var cost = family("mpi_finding_lost_core_seconds", "What an open finding has cost so far.");
    var explained =
        family("mpi_finding_explained", "A finding about a node or the fabric accounts for this.");
    Map<String, Severity> acrossJobs = severitiesAcrossJobs(open);
    Map<Key, Readings.OpenFinding> series = series(open);
    Map<Key, Text> shown = new HashMap<>();
    for (Key key : series.keySet().stream().limit(MAX_SERIES).toList()) {
      Readings.OpenFinding worst = requireNonNull(series.get(key));
      Finding finding = worst.about().finding();
      Text text = text(key, finding, now);
      shown.put(key, text);
      isOpen.addMetric(key.with(LabelText.line(worst.jobId(), MAX_NAME)), 1);
      info.addMetric(key.with(text.summary(), text.advice()), 1);
      if (finding.getCoreHoursLost() != null) {
        cost.addMetric(key.with(), 3600 * finding.getCoreHoursLost());
      }
      if (isExplained(worst.about(), acrossJobs)) {
        explained.addMetric(key.with(), 1);
      }
    }
    texts = shown;
    var leftOut =
        new GaugeMetricFamily(
            "laggard_finding_series_omitted",
            "Series of mpi_finding_open past the cap, the mildest first.",
            Math.max(0, series.size() - MAX_SERIES));
    return List.of(isOpen, info, cost, explained, counts(open), leftOut);
  }

  /** The hosts that have a series of their own. */
  synchronized Set<String> hosts() {
    Set<String> hosts = new TreeSet<>();
    texts.keySet().forEach(key -> hosts.add(key.host()));
    return hosts;
  }

  /** Findings that differ only in their ranks share a series, which the worst speaks for. */
  private static Map<Key, Readings.OpenFinding> series(List<Readings.OpenFinding> worstFirst) {
    Map<Key, Readings.OpenFinding> series = new LinkedHashMap<>();
    for (Readings.OpenFinding open : worstFirst) {
      Finding finding = open.about().finding();
      List<String> hosts = finding.getHosts().isEmpty() ? List.of("") : finding.getHosts();
      for (String host : hosts.subList(0, Math.min(hosts.size(), HOSTS_PER_FINDING))) {
        var key =
            new Key(
                RecordJson.name(finding.getKind()),
                RecordJson.name(finding.getSeverity()),
                requireNonNullElse(open.about().runId(), ""),
                NodeSeries.label(host));
        series.putIfAbsent(key, open);
      }
    }
    return series;
  }

  private Text text(Key key, Finding finding, Instant now) {
    Text last = texts.get(key);
    return last != null && last.since().plus(TEXT_LASTS).isAfter(now)
        ? last
        : new Text(
            LabelText.line(finding.getSummary(), MAX_TEXT),
            LabelText.line(finding.getAdvice(), MAX_TEXT),
            now);
  }

  private static Map<String, Severity> severitiesAcrossJobs(List<Readings.OpenFinding> open) {
    Map<String, Severity> severities = new HashMap<>();
    open.stream()
        .map(Readings.OpenFinding::about)
        .filter(about -> about.runId() == null)
        .forEach(about -> severities.put(about.finding().getId(), about.finding().getSeverity()));
    return severities;
  }

  /** Only a finding that pages may stand in for one that would. */
  private static boolean isExplained(JobFinding about, Map<String, Severity> acrossJobs) {
    Severity cause = about.explainedBy() == null ? null : acrossJobs.get(about.explainedBy());
    return cause != null
        && (cause == Severity.CRITICAL || about.finding().getSeverity() != Severity.CRITICAL);
  }

  private static MetricFamilySamples counts(List<Readings.OpenFinding> open) {
    var counts =
        new GaugeMetricFamily(
            "mpi_findings", "Open findings, with no cap.", List.of("kind", "severity"));
    for (FindingKind kind : FindingKind.values()) {
      for (Severity severity : Severity.values()) {
        long count =
            open.stream()
                .map(each -> each.about().finding())
                .filter(finding -> finding.getKind() == kind && finding.getSeverity() == severity)
                .count();
        if (count > 0 || (FindingKinds.LIVE.contains(kind) && severity != Severity.UNKNOWN)) {
          counts.addMetric(
              List.of(RecordJson.name(kind), RecordJson.name(severity)), (double) count);
        }
      }
    }
    return counts;
  }

  private static GaugeMetricFamily family(String name, String help, String... moreLabels) {
    List<String> labels = new ArrayList<>(KEY);
    labels.addAll(List.of(moreLabels));
    return new GaugeMetricFamily(name, help, labels);
  }
}
