package org.laggard.analysis.detect;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.detect.RankTrack.Slot;
import org.laggard.analysis.run.FileTimes;
import org.laggard.schemas.CallInProgress;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferTotal;
import org.laggard.schemas.state.FileSpell;
import org.laggard.schemas.state.NodeCounters;

/** Closes a spell of MPI-IO on a node once its slowest rank is through too. */
final class FileMeter {
  private FileMeter() {}

  /** Null when no spell has ended since the previous one. */
  static @Nullable FileSpell measure(
      NodeCounters counters, List<RankTrack> ranks, List<TransferTotal> totals, long nowNanos) {
    int finished = 0;
    for (RankTrack rank : ranks) {
      if (rank.growth(Slot.FILE_OPERATIONS, rank.sample.getFileOperations()) > 0) {
        finished++;
      } else if (isInFileCall(rank)) {
        return null;
      }
    }
    if (finished == 0) {
      return null;
    }
    var spell = new FileSpell();
    spell.setEndedNanos(nowNanos);
    time(spell, ranks, new float[finished]);
    describe(spell, counters, totals);
    return spell;
  }

  static boolean isInFileCall(RankTrack rank) {
    CallInProgress call = rank.sample.getInProgress();
    return call != null && FileTimes.isFileCall(call.getCall());
  }

  /** A sample may cut a round in two, so every rank's figures are scaled to the slowest's count. */
  private static void time(FileSpell spell, List<RankTrack> ranks, float[] secondsEach) {
    int finished = 0;
    double bytesEach = 0;
    for (RankTrack rank : ranks) {
      long operations = rank.advance(Slot.FILE_OPERATIONS, rank.sample.getFileOperations());
      if (operations == 0) {
        continue;
      }
      long kibibytes = rank.advance(Slot.FILE_KIBIBYTES, rank.sample.getFileBytes() >> 10);
      float taken = (float) rank.advanceSeconds(Slot.FILE_TIME, rank.sample.getFileNanos());
      if (taken >= spell.getSlowestSeconds()) {
        spell.setSlowestSeconds(taken);
        spell.setSlowestRank(rank.rank());
        spell.setRounds((int) operations);
      }
      bytesEach += 1024.0 * kibibytes / operations;
      secondsEach[finished++] = taken / operations;
    }
    Arrays.sort(secondsEach);
    spell.setBytes(bytesEach * spell.getRounds());
    spell.setFastestSeconds(secondsEach[0] * spell.getRounds());
    spell.setMedianSeconds(secondsEach[(secondsEach.length - 1) / 2] * spell.getRounds());
  }

  private static void describe(FileSpell spell, NodeCounters counters, List<TransferTotal> totals) {
    long collectiveWrites = count(totals, TransferKind.COLLECTIVE_FILE_WRITE);
    long collectiveReads = count(totals, TransferKind.COLLECTIVE_FILE_READ);
    long writes = collectiveWrites + count(totals, TransferKind.FILE_WRITE);
    long reads = collectiveReads + count(totals, TransferKind.FILE_READ);
    spell.setWrite(writes - counters.getFileWrites() >= reads - counters.getFileReads());
    spell.setCollective(
        collectiveWrites + collectiveReads > counters.getCollectiveFileOperations());
    counters.setFileWrites(writes);
    counters.setFileReads(reads);
    counters.setCollectiveFileOperations(collectiveWrites + collectiveReads);
  }

  private static long count(List<TransferTotal> totals, TransferKind kind) {
    return totals.stream()
        .filter(row -> row.getKind() == kind)
        .mapToLong(TransferTotal::getCount)
        .sum();
  }
}
