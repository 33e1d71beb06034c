package org.laggard.alerts.metrics;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.GaugeMetricFamily;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.laggard.report.api.Node;
import org.laggard.schemas.Heartbeat;
import org.laggard.schemas.codec.RecordJson;

/** Totals over all hosts. A host has series of its own only while something is wrong with it. */
public final class NodeSeries {
  public static final int MAX_HOSTS_PER_FAMILY = 200;

  /** So many hosts falling silent within the time below have one cause. */
  public static final int TOGETHER_HOSTS = 5;

  private static final Duration TOGETHER_WITHIN = Duration.ofMinutes(2);
  private static final long NOTABLE_SKEW_MILLIS = 10_000;
  private static final Duration DROP_SHOWN_FOR = Duration.ofMinutes(15);
  private static final int MAX_NAME = 255;

  private final List<Readings.Host> hosts;
  private final Instant asOf;

  NodeSeries(List<Readings.Host> hosts, Instant asOf) {
    this.hosts = hosts;
    this.asOf = asOf;
  }

  static String label(String host) {
    return LabelText.line(host, MAX_NAME);
  }

  List<MetricFamilySamples> collect(Set<String> culprits) {
    List<Readings.Host> alone = silentAlone();
    return List.of(
        states(),
        total(
            "mpi_node_cores", "Cores of the nodes that report.", beat -> beat.getNode().getCores()),
        total(
            "mpi_node_observed_cores",
            "Those of them that recorded ranks stand for.",
            Heartbeat::getObservedCores),
        total(
            "laggard_agent_spooled_bytes",
            "Records waiting on the nodes' disks.",
            beat -> (double) beat.getSpooledBytes()),
        new GaugeMetricFamily(
            "laggard_nodes_silent_together",
            "Silent nodes that fell silent at about the same time as several others.",
            (double) (in(Node.State.SILENT).count() - alone.size())),
        byHost(
            "laggard_node_silent_seconds",
            "Time since a node that fell silent by itself was last heard.",
            alone.stream(),
            host -> Duration.between(host.heard().getHeardAt(), asOf).toMillis() / 1e3),
        byHost(
            "laggard_node_clock_skew_seconds",
            "A node's clock less the broker's, where that is over 10 seconds.",
            reporting(host -> Math.abs(host.heard().getClockSkewMillis()) > NOTABLE_SKEW_MILLIS),
            host -> host.heard().getClockSkewMillis() / 1e3),
        byHost(
            "laggard_node_dropped_records",
            "Records lost since its agent started, for a node that lost one in the last 15 minutes.",
            reporting(host -> host.droppedAt().plus(DROP_SHOWN_FOR).isAfter(asOf)),
            host -> (double) host.heard().getHeartbeat().getDroppedRecords()),
        byHost(
            "laggard_node_out_of_service",
            "A culprit of an open finding is drained or stopped.",
            Stream.concat(in(Node.State.DRAINED), in(Node.State.STOPPED))
                .filter(host -> culprits.contains(label(host.heard().getHost()))),
            host -> 1));
  }

  private List<Readings.Host> silentAlone() {
    List<Readings.Host> silent =
        in(Node.State.SILENT).sorted(Comparator.comparing(NodeSeries::heardAt)).toList();
    List<Readings.Host> alone = new ArrayList<>();
    int togetherUpTo = -1;
    for (int i = 0; i < silent.size(); i++) {
      int last = i + TOGETHER_HOSTS - 1;
      if (last < silent.size()
          && heardAt(silent.get(last)).isBefore(heardAt(silent.get(i)).plus(TOGETHER_WITHIN))) {
        togetherUpTo = last;
      }
      if (i > togetherUpTo) {
        alone.add(silent.get(i));
      }
    }
    return alone;
  }

  private MetricFamilySamples states() {
    var states = new GaugeMetricFamily("laggard_nodes", "Nodes heard from.", List.of("state"));
    for (Node.State state : Node.State.values()) {
      states.addMetric(List.of(RecordJson.name(state)), (double) in(state).count());
    }
    return states;
  }

  private MetricFamilySamples total(String name, String help, ToDoubleFunction<Heartbeat> figure) {
    return new GaugeMetricFamily(
        name,
        help,
        in(Node.State.REPORTING)
            .map(host -> host.heard().getHeartbeat())
            .mapToDouble(figure)
            .sum());
  }

  private static MetricFamilySamples byHost(
      String name,
      String help,
      Stream<Readings.Host> hosts,
      ToDoubleFunction<Readings.Host> value) {
    var family = new GaugeMetricFamily(name, help, List.of("host"));
    hosts
        .limit(MAX_HOSTS_PER_FAMILY)
        .forEach(
            host ->
                family.addMetric(
                    List.of(label(host.heard().getHost())), value.applyAsDouble(host)));
    return family;
  }

  private Stream<Readings.Host> reporting(Predicate<Readings.Host> condition) {
    return in(Node.State.REPORTING).filter(condition);
  }

  private Stream<Readings.Host> in(Node.State state) {
    return hosts.stream().filter(host -> host.state() == state);
  }

  private static Instant heardAt(Readings.Host host) {
    return host.heard().getHeardAt();
  }
}
