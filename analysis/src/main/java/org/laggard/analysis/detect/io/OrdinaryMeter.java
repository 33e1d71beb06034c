package org.laggard.analysis.detect.io;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.measure.NodeInterval;
import org.laggard.analysis.measure.RankInterval;
import org.laggard.analysis.model.Packed;
import org.laggard.schemas.FileCounters;
import org.laggard.schemas.RankSample;

/**
 * Closes a spell of ordinary I/O on a node with each sample, unless its slowest rank is still in a
 * call. Reads, writes and syncs are kept apart: a write into the page cache is quick and the sync
 * after it is not, so their sum would depend on where a sample falls.
 */
final class OrdinaryMeter {

  // The columns of a rank's row of totals. The first three have one cell for each kind of call.
  private static final int CALLS = 0;
  private static final int BYTES = 3;
  private static final int NANOS = 6;
  private static final int AWAKE_NANOS = 9;
  private static final int RUNNABLE_NANOS = 10;
  private static final int COLUMNS = 11;

  private static final List<FileCall> KINDS = List.of(FileCall.READ, FileCall.WRITE, FileCall.SYNC);
  private static final int SYNC = KINDS.indexOf(FileCall.SYNC);
  private static final FileCounters UNWATCHED = new FileCounters();

  private final NodeInterval node;
  private final long[] before;
  private final long[] now;

  private OrdinaryMeter(NodeInterval node, FileMeterMemory memory) {
    this.node = node;
    now = new long[node.ranks().size() * COLUMNS];
    before = Arrays.copyOf(Packed.longs(memory.getOrdinaryRanks()), now.length);
    for (int i = 0; i < node.ranks().size(); i++) {
      fillRow(i * COLUMNS, node.ranks().get(i).sample);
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
      for (int kind = 0; kind < KINDS.size(); kind++) {
        OrdinarySpell spell = meter.spell(kind);
        if (spell != null) {
          spells.removeIf(older -> older.getKind() == spell.getKind());
          spells.add(spell);
        }
      }
      memory.setOrdinary(spells);
    }
    memory.setOrdinaryRanks(Packed.of(meter.now));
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
    boolean synced = io.getSyncs() != before[row + CALLS + SYNC];
    long syncedBytes = synced ? io.getWrittenBytes() : before[row + BYTES + SYNC];
    long[] totals = {
      io.getReads(),
      io.getWrites(),
      io.getSyncs(),
      io.getReadBytes(),
      io.getWrittenBytes(),
      syncedBytes,
      io.getReadNanos(),
      io.getWriteNanos(),
      io.getSyncNanos(),
      rank.getElapsedNanos() - rank.getStoppedNanos(),
      Objects.requireNonNullElse(rank.getCpuNanos(), 0L)
          + Objects.requireNonNullElse(rank.getRunQueueNanos(), 0L)
    };
    System.arraycopy(totals, 0, now, row, COLUMNS);
  }

  private double growth(int cell) {
    return Math.max(0, now[cell] - before[cell]);
  }

  private double longestSeconds() {
    double nanos = 0;
    for (int cell = NANOS; cell < now.length; cell += COLUMNS) {
      nanos = Math.max(nanos, growth(cell) + growth(cell + 1) + growth(cell + 2));
    }
    return nanos / 1e9;
  }

  private @Nullable OrdinarySpell spell(int kind) {
    var ranks = new ArrayList<RankWork>();
    var all = new FileWork();
    double seconds = node.seconds();
    for (int i = 0; i < node.ranks().size(); i++) {
      int row = i * COLUMNS;
      int calls = (int) (now[row + CALLS + kind] - before[row + CALLS + kind]);
      // The CPU time of a rank that has ended is no longer known.
      if (calls > 0 && node.ranks().get(i).isRunning()) {
        RankWork rank = work(row, kind, calls, node.ranks().get(i).sample);
        ranks.add(rank);
        all = Work.plus(all, rank.getWork());
        seconds = Math.max(seconds, growth(row + AWAKE_NANOS) / 1e9);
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
        KINDS.get(kind), node.nowNanos(), (float) seconds, ranks.size(), all, listed);
  }

  private RankWork work(int row, int kind, int calls, RankSample rank) {
    double bytes = growth(row + BYTES + kind);
    // CPU time is that of all threads, so what they leave of the rank's cores is an upper limit.
    double asleepNanos = rank.getCores() * growth(row + AWAKE_NANOS) - growth(row + RUNNABLE_NANOS);
    long totalBytes = now[row + BYTES + kind];
    double part =
        totalBytes > 0
            ? bytes / totalBytes
            : (double) calls / Math.max(calls, now[row + CALLS + kind]);
    return new RankWork(
        rank.getRank(),
        new FileWork((double) calls, bytes, growth(row + NANOS + kind) / 1e9),
        (float) Math.max(0, asleepNanos / 1e9),
        (float) (part * now[row + AWAKE_NANOS] / 1e9));
  }
}
