package org.laggard.agent.run;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.laggard.agent.files.RankFile;
import org.laggard.agent.files.RankFile.TransferKey;
import org.laggard.agent.files.RankFile.TransferRow;
import org.laggard.schemas.CallTotal;
import org.laggard.schemas.Gap;
import org.laggard.schemas.GapReason;
import org.laggard.schemas.PeerTraffic;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.TransferTotal;

/** Sums the tables of one run's ranks for one sample. */
final class CallTables {
  static final int MAX_CALLS = 512;
  static final int MAX_TRANSFERS = 768;
  static final int MAX_PEERS_SENT = 256;
  private static final int MAX_PEERS_SUMMED = 16_384;
  private static final List<GapReason> PROBE_GAPS =
      List.of(
          GapReason.UNKNOWN_MPI,
          GapReason.NO_FILE,
          GapReason.TABLE_FULL,
          GapReason.SPAWNED_PROCESSES,
          GapReason.MPI_SESSION);
  private static final Comparator<TransferTotal> TRANSFER_ORDER =
      comparing(TransferTotal::getKind)
          .thenComparing(TransferTotal::getCompletion)
          .thenComparing(TransferTotal::getLocality)
          .thenComparing(TransferTotal::getSizeClass);

  private final Map<String, CallTotal> calls = new HashMap<>();
  private final Map<TransferKey, Transfers> transfers = new HashMap<>();
  private final Map<Integer, PeerTraffic> peers = new HashMap<>();
  private final Map<GapReason, Long> gaps = new EnumMap<>(GapReason.class);
  private long withinNodeBytes;
  private long betweenNodesBytes;

  /** Counters that their owner has forged stop at the largest number, and never turn negative. */
  static long plus(long counter, long more) {
    return counter + more < 0 ? Long.MAX_VALUE : counter + more;
  }

  /** Returns how many calls the rank has made. */
  long add(RankFile file) {
    long callCount = 0;
    for (int row = 0; row < file.callRows(); row++) {
      CallTotal call = file.call(row);
      callCount = plus(callCount, call.getCount());
      add(call);
    }
    long[] durations = new long[RankFile.DURATION_BUCKETS];
    for (int row = 0; row < file.transferRows(); row++) {
      file.readDurations(row, durations);
      long[] histogram = add(file.transfer(row));
      for (int bucket = 0; bucket < histogram.length; bucket++) {
        if (durations[bucket] > 0) {
          histogram[bucket] = plus(histogram[bucket], durations[bucket]);
        }
      }
    }
    for (int row = 0; row < file.peerRows(); row++) {
      add(file.peer(row));
    }
    PROBE_GAPS.stream().filter(file::hasGap).forEach(reason -> addGap(reason, 1));
    RankFile.SentBytes sent = file.sentBytes();
    addTraffic(sent.withinNode(), sent.betweenNodes());
    return callCount;
  }

  /** Adds the totals of files that are gone. */
  void add(RunSample earlier) {
    earlier.getCalls().forEach(this::add);
    for (TransferTotal t : earlier.getTransfers()) {
      var key = new TransferKey(t.getKind(), t.getCompletion(), t.getLocality(), t.getSizeClass());
      long[] histogram = add(new TransferRow(key, t.getCount(), t.getBytes(), t.getNanos()));
      for (int i = 0; i < t.getHistogram().size(); i++) {
        int bucket = t.getFirstBucket() + i;
        histogram[bucket] = plus(histogram[bucket], t.getHistogram().get(i));
      }
    }
    earlier.getPeers().forEach(this::add);
    earlier.getGaps().forEach(gap -> addGap(gap.getReason(), gap.getCount()));
    addTraffic(earlier.getWithinNodeBytes(), earlier.getBetweenNodesBytes());
  }

  void addGap(GapReason reason, long count) {
    if (count > 0) {
      gaps.merge(reason, count, CallTables::plus);
    }
  }

  void writeTo(RunSample sample) {
    sample.setCalls(new ArrayList<>(new TreeMap<>(calls).values()));
    sample.setTransfers(
        transfers.entrySet().stream()
            .filter(entry -> entry.getValue().count > 0)
            .map(entry -> entry.getValue().total(entry.getKey()))
            .sorted(TRANSFER_ORDER)
            .toList());
    sample.setPeers(
        peers.values().stream()
            .sorted(comparing(PeerTraffic::getBytes).reversed().thenComparing(PeerTraffic::getRank))
            .limit(MAX_PEERS_SENT)
            .toList());
    sample.setGaps(
        gaps.entrySet().stream().map(gap -> new Gap(gap.getKey(), gap.getValue())).toList());
    sample.setWithinNodeBytes(withinNodeBytes);
    sample.setBetweenNodesBytes(betweenNodesBytes);
  }

  private void add(CallTotal row) {
    if (row.getCount() > 0 && fits(calls, row.getCall(), MAX_CALLS)) {
      CallTotal total =
          calls.computeIfAbsent(row.getCall(), name -> new CallTotal(name, 0L, 0L, 0L));
      total.setCount(plus(total.getCount(), row.getCount()));
      total.setBytes(plus(total.getBytes(), row.getBytes()));
      total.setNanos(plus(total.getNanos(), row.getNanos()));
    }
  }

  /** Returns the histogram to add the row's to. */
  private long[] add(TransferRow row) {
    Transfers total =
        fits(transfers, row.key(), MAX_TRANSFERS)
            ? transfers.computeIfAbsent(row.key(), key -> new Transfers())
            : new Transfers();
    total.count = plus(total.count, row.count());
    total.bytes = plus(total.bytes, row.bytes());
    total.nanos = plus(total.nanos, row.nanos());
    return total.histogram;
  }

  private void add(PeerTraffic row) {
    if (peers.size() < MAX_PEERS_SUMMED || peers.containsKey(row.getRank())) {
      PeerTraffic total =
          peers.computeIfAbsent(row.getRank(), rank -> new PeerTraffic(rank, 0L, 0L));
      total.setMessages(plus(total.getMessages(), row.getMessages()));
      total.setBytes(plus(total.getBytes(), row.getBytes()));
    }
  }

  private void addTraffic(long withinNode, long betweenNodes) {
    withinNodeBytes = plus(withinNodeBytes, withinNode);
    betweenNodesBytes = plus(betweenNodesBytes, betweenNodes);
  }

  private <K> boolean fits(Map<K, ?> table, K key, int capacity) {
    if (table.size() < capacity || table.containsKey(key)) {
      return true;
    }
    gaps.putIfAbsent(GapReason.TABLE_FULL, 1L);
    return false;
  }

  private static final class Transfers {
    final long[] histogram = new long[RankFile.DURATION_BUCKETS];
    long count;
    long bytes;
    long nanos;

    TransferTotal total(TransferKey key) {
      int end = histogram.length;
      while (end > 0 && histogram[end - 1] == 0) {
        end--;
      }
      int first = 0;
      while (first < end && histogram[first] == 0) {
        first++;
      }
      return new TransferTotal(
          key.kind(),
          key.completion(),
          key.locality(),
          key.sizeClass(),
          count,
          bytes,
          nanos,
          first,
          Arrays.stream(histogram, first, end).boxed().toList());
    }
  }
}
