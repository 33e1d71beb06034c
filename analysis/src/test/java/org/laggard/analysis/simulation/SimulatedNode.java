package org.laggard.analysis.simulation;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.laggard.schemas.Completion;
import org.laggard.schemas.FabricPort;
import org.laggard.schemas.Locality;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.TcpPath;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferTotal;
import org.laggard.schemas.TransportTotals;

/** The counters that a node of a {@link SimulatedJob} keeps for all its ranks together. */
public final class SimulatedNode {
  private static final class Row {
    final double[] histogram = new double[44];
    double count;
    double seconds;
  }

  private record Key(TransferKind kind, Completion completion, int sizeClass) {}

  public final String host;
  public boolean silent;

  /** How long its records wait in the spool. */
  public long ageMillis;

  public Long roundTripNanos;
  public List<TcpPath> paths = List.of();
  public double gigabitsPerSecond;
  public long portErrors;
  public List<FabricPort> morePorts = List.of();
  public long thermalThrottles;
  public long sentBytes;
  public long quotaThrottledNanos;
  public long stolenCpuNanos;
  public long allStoppedNanos;
  public TransportTotals transport;
  public long withinNodeBytes;
  public long betweenNodesBytes;
  public long portSentBytes;

  /** The cells of the seconds that it has not sent yet. */
  final ByteArrayOutputStream unsent = new ByteArrayOutputStream();

  private final Map<Key, Row> rows =
      new TreeMap<>(
          Comparator.comparing(Key::kind)
              .thenComparing(Key::completion)
              .thenComparing(Key::sizeClass));

  public SimulatedNode(String host) {
    this.host = host;
  }

  public void book(
      TransferKind kind, Completion completion, int bytes, double count, double secondsEach) {
    Row row = rows.computeIfAbsent(new Key(kind, completion, bits(bytes)), key -> new Row());
    row.count += count;
    row.seconds += count * secondsEach;
    row.histogram[bits((long) (secondsEach * 1e9))] += count;
  }

  public List<TransferTotal> transfers() {
    var totals = new ArrayList<TransferTotal>();
    rows.forEach(
        (key, row) ->
            totals.add(
                new TransferTotal(
                    key.kind(),
                    key.completion(),
                    Locality.BETWEEN_NODES,
                    key.sizeClass(),
                    (long) row.count,
                    (long) row.count << (key.sizeClass() - 1),
                    (long) (row.seconds * 1e9),
                    0,
                    Arrays.stream(row.histogram).mapToObj(count -> (long) count).toList())));
    return totals;
  }

  public NodeFacts facts(int cores) {
    var ports = new ArrayList<>(morePorts);
    if (gigabitsPerSecond > 0) {
      ports.add(
          new FabricPort(
              "mlx5_0:1", true, gigabitsPerSecond, portErrors, portSentBytes, false, false));
    }
    return NodeFacts.newBuilder()
        .setCores(cores)
        .setStolenCpuNanos(stolenCpuNanos)
        .setThermalThrottles(thermalThrottles)
        .setIpSentBytes(sentBytes)
        .setPorts(ports)
        .build();
  }

  private static int bits(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(value);
  }
}
