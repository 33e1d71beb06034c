package org.laggard.analysis.run;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.laggard.analysis.model.DigestTables;
import org.laggard.analysis.model.Series;
import org.laggard.schemas.CallRow;
import org.laggard.schemas.CallTotal;
import org.laggard.schemas.HostPair;
import org.laggard.schemas.Traffic;
import org.laggard.schemas.TransferRow;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.NodeDigest;

/** The report's tables, summed over a run's nodes. */
final class Tables {
  private static final int MAX_HOST_PAIRS = 64;
  private static final Comparator<TransferRow> TRANSFER_ORDER =
      Comparator.comparing(TransferRow::getKind)
          .thenComparingLong(TransferRow::getMinBytes)
          .thenComparing(TransferRow::getCompletion)
          .thenComparing(TransferRow::getLocality);

  private Tables() {}

  private static final class Sum {
    long count;
    long bytes;
    double seconds;

    void add(long moreCount, long moreBytes, long moreNanos) {
      count += moreCount;
      bytes += moreBytes;
      seconds += moreNanos / 1e9;
    }
  }

  static List<CallRow> calls(List<NodeDigest> nodes, int ranks) {
    var sums = new HashMap<String, Sum>();
    for (NodeDigest node : nodes) {
      for (CallTotal call : node.getCalls()) {
        sums.computeIfAbsent(call.getCall(), unused -> new Sum())
            .add(call.getCount(), call.getBytes(), call.getNanos());
      }
    }
    var rows = new ArrayList<CallRow>();
    sums.forEach(
        (call, sum) ->
            rows.add(
                new CallRow(
                    call, sum.count, sum.bytes, sum.seconds, sum.seconds / Math.max(1, ranks))));
    rows.sort(
        Comparator.comparingDouble(CallRow::getSecondsSummed)
            .reversed()
            .thenComparing(CallRow::getCall));
    return rows;
  }

  static List<TransferRow> transfers(List<NodeDigest> nodes, int ranks) {
    var sums = new HashMap<Integer, Sum>();
    for (NodeDigest node : nodes) {
      for (DigestTables.Transfers row : DigestTables.transfers(node)) {
        sums.computeIfAbsent(row.series(), unused -> new Sum())
            .add(row.count(), row.bytes(), row.nanos());
      }
    }
    return sums.entrySet().stream()
        .filter(entry -> entry.getValue().count > 0)
        .map(entry -> transferRow(Series.unpack(entry.getKey()), entry.getValue(), ranks))
        .sorted(TRANSFER_ORDER)
        .toList();
  }

  private static TransferRow transferRow(Series like, Sum sum, int ranks) {
    return new TransferRow(
        like.kind(),
        like.completion(),
        like.locality(),
        Units.minBytes(like.sizeClass()),
        Units.maxBytes(like.sizeClass()),
        sum.count,
        sum.bytes,
        1e6 * sum.seconds / sum.count,
        sum.seconds / Math.max(1, ranks),
        sum.seconds);
  }

  static Traffic traffic(List<NodeDigest> nodes) {
    if (nodes.stream().allMatch(node -> node.getCalls().isEmpty())) {
      return new Traffic(null, null, List.of());
    }
    return new Traffic(
        nodes.stream().mapToLong(NodeDigest::getWithinNodeBytes).sum(),
        nodes.stream().mapToLong(NodeDigest::getBetweenNodesBytes).sum(),
        busiestPairs(nodes));
  }

  private record Home(String host, int lastRank) {}

  private static List<HostPair> busiestPairs(List<NodeDigest> nodes) {
    var homes = new TreeMap<Integer, Home>();
    for (NodeDigest node : nodes) {
      List<Integer> bounds = node.getRankRanges();
      for (int i = 0; i + 1 < bounds.size(); i += 2) {
        homes.put(bounds.get(i), new Home(node.getHost(), bounds.get(i + 1)));
      }
    }
    var pairs = new ArrayList<HostPair>();
    for (NodeDigest node : nodes) {
      var sums = new HashMap<String, Sum>();
      for (DigestTables.Peer peer : DigestTables.peers(node)) {
        Map.Entry<Integer, Home> home = homes.floorEntry(peer.rank());
        if (home != null && peer.rank() <= home.getValue().lastRank()) {
          sums.computeIfAbsent(home.getValue().host(), unused -> new Sum())
              .add(peer.messages(), peer.bytes(), 0);
        }
      }
      sums.forEach((to, sum) -> pairs.add(new HostPair(node.getHost(), to, sum.count, sum.bytes)));
    }
    return pairs.stream()
        .sorted(
            Comparator.comparingLong(HostPair::getBytes)
                .reversed()
                .thenComparing(HostPair::getFrom)
                .thenComparing(HostPair::getTo))
        .limit(MAX_HOST_PAIRS)
        .toList();
  }
}
