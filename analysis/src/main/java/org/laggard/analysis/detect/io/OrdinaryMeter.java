package org.laggard.analysis.detect.io;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.measure.NodeInterval;
import org.laggard.analysis.measure.RankInterval;
import org.laggard.schemas.FileCounters;
import org.laggard.schemas.RankSample;

/**
 * Closes a spell of ordinary I/O on a node with each sample, unless its slowest rank is still in a
 * call. Reads, writes and syncs are kept apart: a write into the page cache is quick and the sync
 * after it is not, so their sum would depend on where a sample falls.
 */
final class OrdinaryMeter {

  private enum Column {
    READS,
    READ_BYTES,
    READ_NANOS,
    WRITES,
    WRITTEN_BYTES,
    WRITE_NANOS,
    SYNCS,
    SYNCED_BYTES,
    SYNC_NANOS,
    AWAKE_NANOS,
    RUNNABLE_NANOS
  }

  private record Kind(FileCall call, Column calls, Column bytes, Column nanos) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind(FileCall.READ, Column.READS, Column.READ_BYTES, Column.READ_NANOS),
          new Kind(FileCall.WRITE, Column.WRITES, Column.WRITTEN_BYTES, Column.WRITE_NANOS),
          new Kind(FileCall.SYNC, Column.SYNCS, Column.SYNCED_BYTES, Column.SYNC_NANOS));
  private static final FileCounters UNWATCHED = new FileCounters();

  private final NodeInterval node;
  private final RankTotals<Column> totals;

  private OrdinaryMeter(NodeInterval node, FileMeterMemory memory) {
    this.node = node;
    totals = new RankTotals<>(Column.values(), node.ranks().size(), memory.getOrdinaryRanks());
    for (int row = 0; row < node.ranks().size(); row++) {
      fillRow(row, node.ranks().get(row).sample);
    }
  }

  /** The latest spell of each kind. */
  static List<OrdinarySpell> measure(NodeInterval node, FileMeterMemory memory) {
    var meter = new OrdinaryMeter(node, memory);
    if (!node.isFirst()) {
      if (pendingSeconds(node) > meter.longestSeconds()) {
        return memory.getOrdinary();
      }
      var spells = new ArrayList<>(memory.getOrdinary());
      for (Kind kind : KINDS) {
        OrdinarySpell spell = meter.spell(kind);
        if (spell != null) {
          spells.removeIf(older -> older.getKind() == spell.getKind());
          spells.add(spell);
        }
      }
      memory.setOrdinary(spells);
    }
    memory.setOrdinaryRanks(meter.totals.toStore());
    return memory.getOrdinary();
  }

  static float pendingSeconds(NodeInterval node) {
    long nanos = 0;
    for (RankInterval rank : node.ranks()) {
      Long pending = counters(rank.sample).getPendingNanos();
      nanos = pending != null && rank.isRunning() ? Math.max(nanos, pending) : nanos;
    }
    return nanos / 1e9f;
  }

  private static FileCounters counters(RankSample rank) {
    return Objects.requireNonNullElse(rank.getOrdinaryIo(), UNWATCHED);
  }

  private void fillRow(int row, RankSample rank) {
    FileCounters io = counters(rank);
    totals.set(row, Column.READS, io.getReads());
    totals.set(row, Column.READ_BYTES, io.getReadBytes());
    totals.set(row, Column.READ_NANOS, io.getReadNanos());
    totals.set(row, Column.WRITES, io.getWrites());
    totals.set(row, Column.WRITTEN_BYTES, io.getWrittenBytes());
    totals.set(row, Column.WRITE_NANOS, io.getWriteNanos());
    totals.set(row, Column.SYNCS, io.getSyncs());
    if (totals.growth(row, Column.SYNCS) > 0) {
      totals.set(row, Column.SYNCED_BYTES, io.getWrittenBytes());
    }
    totals.set(row, Column.SYNC_NANOS, io.getSyncNanos());
    totals.set(row, Column.AWAKE_NANOS, rank.getElapsedNanos() - rank.getStoppedNanos());
    totals.set(
        row,
        Column.RUNNABLE_NANOS,
        Objects.requireNonNullElse(rank.getCpuNanos(), 0L)
            + Objects.requireNonNullElse(rank.getRunQueueNanos(), 0L));
  }

  private double longestSeconds() {
    long longest = 0;
    for (int row = 0; row < node.ranks().size(); row++) {
      long nanos = 0;
      for (Kind kind : KINDS) {
        nanos += totals.growth(row, kind.nanos());
      }
      longest = Math.max(longest, nanos);
    }
    return longest / 1e9;
  }

  private @Nullable OrdinarySpell spell(Kind kind) {
    var ranks = new ArrayList<RankWork>();
    var all = new FileWork();
    double seconds = node.seconds();
    for (int row = 0; row < node.ranks().size(); row++) {
      // The CPU time of a rank that has ended is no longer known.
      if (totals.growth(row, kind.calls()) > 0 && node.ranks().get(row).isRunning()) {
        RankWork rank = work(row, kind, node.ranks().get(row).sample);
        ranks.add(rank);
        all = Work.plus(all, rank.getWork());
        seconds = Math.max(seconds, totals.growth(row, Column.AWAKE_NANOS) / 1e9);
      }
    }
    if (ranks.isEmpty()) {
      return null;
    }
    ranks.sort(Comparator.comparingDouble(rank -> -rank.getWork().getSeconds()));
    double least = node.thresholds().get(SlowIoDetector.SHARE) * seconds;
    long matter = ranks.stream().filter(rank -> rank.getWork().getSeconds() >= least).count();
    var listed =
        new ArrayList<>(
            ranks.subList(0, (int) Math.max(1, Math.min(matter, NodeInterval.MOST_NAMED))));
    return new OrdinarySpell(
        kind.call(), node.nowNanos(), (float) seconds, ranks.size(), all, listed);
  }

  private RankWork work(int row, Kind kind, RankSample rank) {
    double calls = (double) totals.growth(row, kind.calls());
    double bytes = (double) totals.growth(row, kind.bytes());
    // CPU time is that of all threads, so what they leave of the rank's cores is an upper limit.
    double asleepNanos =
        rank.getCores() * (double) totals.growth(row, Column.AWAKE_NANOS)
            - (double) totals.growth(row, Column.RUNNABLE_NANOS);
    long totalBytes = totals.total(row, kind.bytes());
    double part = totalBytes > 0 ? bytes / totalBytes : calls / totals.total(row, kind.calls());
    return new RankWork(
        rank.getRank(),
        new FileWork(calls, bytes, totals.growth(row, kind.nanos()) / 1e9),
        (float) Math.max(0, asleepNanos / 1e9),
        (float) (part * totals.total(row, Column.AWAKE_NANOS) / 1e9));
  }
}
