package org.laggard.analysis.detect.io;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.measure.NodeInterval;
import org.laggard.analysis.measure.RankInterval;
import org.laggard.analysis.model.Packed;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferTotal;

/** Closes a spell of MPI-IO on a node once its slowest rank is through too. */
final class FileMeter {
  // The columns of a rank's row of totals.
  private static final int OPERATIONS = 0;
  private static final int BYTES = 1;
  private static final int NANOS = 2;
  private static final int COLUMNS = 3;

  private FileMeter() {}

  /** The latest spell that has ended; null while there is none. */
  static @Nullable FileSpell measure(NodeInterval node, FileMeterMemory memory) {
    List<RankInterval> ranks = node.ranks();
    long[] totals = Arrays.copyOf(Packed.longs(memory.getRanks()), ranks.size() * COLUMNS);
    int finished = 0;
    for (int i = 0; i < ranks.size(); i++) {
      if (ranks.get(i).sample.getFileOperations() > totals[i * COLUMNS + OPERATIONS]) {
        finished++;
      } else if (ranks.get(i).isInFileCall()) {
        return memory.getLatest();
      }
    }
    if (finished > 0) {
      var spell = new FileSpell();
      spell.setEndedNanos(node.nowNanos());
      time(spell, ranks, totals, new float[finished]);
      describe(spell, memory, node.run().getTransfers());
      memory.setRanks(Packed.of(totals));
      memory.setLatest(spell);
    }
    return memory.getLatest();
  }

  /** A sample may cut a round in two, so every rank's figures are scaled to the slowest's count. */
  private static void time(
      FileSpell spell, List<RankInterval> ranks, long[] totals, float[] secondsEach) {
    int finished = 0;
    double bytesEach = 0;
    for (int i = 0; i < ranks.size(); i++) {
      RankSample rank = ranks.get(i).sample;
      long operations = advance(totals, i * COLUMNS + OPERATIONS, rank.getFileOperations());
      if (operations == 0) {
        continue;
      }
      long bytes = advance(totals, i * COLUMNS + BYTES, rank.getFileBytes());
      float taken = (float) (advance(totals, i * COLUMNS + NANOS, rank.getFileNanos()) / 1e9);
      if (taken >= spell.getSlowestSeconds()) {
        spell.setSlowestSeconds(taken);
        spell.setSlowestRank(rank.getRank());
        spell.setRounds((int) operations);
      }
      bytesEach += (double) bytes / operations;
      secondsEach[finished++] = taken / operations;
    }
    Arrays.sort(secondsEach);
    spell.setBytes(bytesEach * spell.getRounds());
    spell.setFastestSeconds(secondsEach[0] * spell.getRounds());
    spell.setMedianSeconds(secondsEach[(secondsEach.length - 1) / 2] * spell.getRounds());
  }

  private static long advance(long[] totals, int cell, long total) {
    long growth = Math.max(0, total - totals[cell]);
    totals[cell] = total;
    return growth;
  }

  private static void describe(
      FileSpell spell, FileMeterMemory memory, List<TransferTotal> totals) {
    long collectiveWrites = count(totals, TransferKind.COLLECTIVE_FILE_WRITE);
    long collectiveReads = count(totals, TransferKind.COLLECTIVE_FILE_READ);
    long writes = collectiveWrites + count(totals, TransferKind.FILE_WRITE);
    long reads = collectiveReads + count(totals, TransferKind.FILE_READ);
    spell.setWrite(writes - memory.getWrites() >= reads - memory.getReads());
    spell.setCollective(collectiveWrites + collectiveReads > memory.getCollectiveOperations());
    memory.setWrites(writes);
    memory.setReads(reads);
    memory.setCollectiveOperations(collectiveWrites + collectiveReads);
  }

  private static long count(List<TransferTotal> totals, TransferKind kind) {
    return totals.stream()
        .filter(row -> row.getKind() == kind)
        .mapToLong(TransferTotal::getCount)
        .sum();
  }
}
