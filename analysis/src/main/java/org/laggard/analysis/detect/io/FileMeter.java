package org.laggard.analysis.detect.io;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.measure.NodeInterval;
import org.laggard.analysis.measure.RankInterval;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferTotal;

/** Closes a spell of MPI-IO on a node once its slowest rank is through too. */
final class FileMeter {
  private enum Column {
    OPERATIONS,
    BYTES,
    NANOS
  }

  private FileMeter() {}

  /** The latest spell that has ended; null while there is none. */
  static @Nullable FileSpell measure(NodeInterval node, FileMeterMemory memory) {
    List<RankInterval> ranks = node.ranks();
    var totals = new RankTotals<>(Column.values(), ranks.size(), memory.getRanks());
    int finished = 0;
    for (int i = 0; i < ranks.size(); i++) {
      RankSample rank = ranks.get(i).sample;
      totals.set(i, Column.OPERATIONS, rank.getFileOperations());
      if (totals.growth(i, Column.OPERATIONS) > 0) {
        totals.set(i, Column.BYTES, rank.getFileBytes());
        totals.set(i, Column.NANOS, rank.getFileNanos());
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
      memory.setRanks(totals.toStore());
      memory.setLatest(spell);
    }
    return memory.getLatest();
  }

  /** A sample may cut a round in two, so every rank's figures are scaled to the slowest's count. */
  private static void time(
      FileSpell spell, List<RankInterval> ranks, RankTotals<Column> totals, float[] secondsEach) {
    int finished = 0;
    double bytesEach = 0;
    for (int i = 0; i < ranks.size(); i++) {
      RankSample rank = ranks.get(i).sample;
      long operations = totals.growth(i, Column.OPERATIONS);
      if (operations == 0) {
        continue;
      }
      long bytes = totals.growth(i, Column.BYTES);
      float taken = (float) (totals.growth(i, Column.NANOS) / 1e9);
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
