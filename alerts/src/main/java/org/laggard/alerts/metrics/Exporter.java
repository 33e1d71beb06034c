package org.laggard.alerts.metrics;

import static java.util.Objects.requireNonNullElse;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.GaugeMetricFamily;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.CharArrayWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** {@code /metrics}. Each scrape is built anew from the ledger, so what has ended disappears. */
public final class Exporter {
  public static final String CONTENT_TYPE = TextFormat.CONTENT_TYPE_004;

  /** How the server itself is doing. */
  public record Health(Instant startedAt, long backlogRecords, boolean failing, long ledgerBytes) {}

  private final Supplier<Readings> ledger;
  private final Supplier<Health> server;
  private final URI publicUrl;
  private final Clock clock;
  private final CounterSeries counters = new CounterSeries();
  private final FindingSeries findings = new FindingSeries();

  public Exporter(Supplier<Readings> ledger, Supplier<Health> server, URI publicUrl, Clock clock) {
    this.ledger = ledger;
    this.server = server;
    this.publicUrl = publicUrl;
    this.clock = clock;
  }

  /** One scrape at a time, so that many at once cannot exhaust the heap. */
  public synchronized String scrape(String scraper) {
    Readings readings = ledger.get();
    Health health = server.get();
    Instant pipelineTime = requireNonNullElse(readings.pipelineTime(), health.startedAt());
    List<MetricFamilySamples> families = new ArrayList<>(health(health, pipelineTime));
    families.addAll(running(readings.running()));
    families.addAll(findings.collect(readings.findings(), clock.instant()));
    families.addAll(new NodeSeries(readings.hosts(), pipelineTime).collect(findings.hosts()));
    families.addAll(counters.collect(readings.counters(), scraper));
    var text = new CharArrayWriter(1 << 16);
    try {
      TextFormat.write004(text, Collections.enumeration(families));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private List<MetricFamilySamples> health(Health health, Instant pipelineTime) {
    String version = requireNonNullElse(getClass().getPackage().getImplementationVersion(), "");
    return List.of(
        new GaugeMetricFamily(
                "laggard_server_info",
                "The server's release, and the address that alerts link to.",
                List.of("version", "url"))
            .addMetric(List.of(version, publicUrl.toString()), 1),
        new GaugeMetricFamily(
            "laggard_pipeline_lag_seconds",
            "Age of the newest moment that has come through broker, Flink jobs and server.",
            Math.max(0, Duration.between(pipelineTime, clock.instant()).toMillis() / 1e3)),
        new GaugeMetricFamily(
            "laggard_server_backlog_records",
            "Records in Kafka that the server has yet to read.",
            (double) health.backlogRecords()),
        new GaugeMetricFamily(
            "laggard_server_failing",
            "1 while the server cannot read Kafka or write its ledger.",
            health.failing() ? 1 : 0),
        new GaugeMetricFamily(
            "laggard_ledger_bytes", "Size of the ledger.", (double) health.ledgerBytes()));
  }

  private static List<MetricFamilySamples> running(Map<String, Readings.Running> running) {
    return List.of(
        byPartition(
            "mpi_running_jobs", "Runs that have not ended.", running, Readings.Running::jobs),
        byPartition("mpi_running_ranks", "Their ranks.", running, each -> (double) each.ranks()),
        byPartition("mpi_running_cores", "Their cores.", running, each -> (double) each.cores()),
        byPartition(
            "mpi_running_measured_cores",
            "Cores of the runs whose recent efficiency is known.",
            running,
            each -> (double) each.measuredCores()),
        byPartition(
            "mpi_running_useful_cores",
            "Those cores, each times its run's recent parallel efficiency.",
            running,
            Readings.Running::usefulCores));
  }

  private static MetricFamilySamples byPartition(
      String name,
      String help,
      Map<String, Readings.Running> running,
      ToDoubleFunction<Readings.Running> figure) {
    var family = new GaugeMetricFamily(name, help, List.of("partition"));
    running.forEach(
        (partition, sums) -> family.addMetric(List.of(partition), figure.applyAsDouble(sums)));
    return family;
  }
}
