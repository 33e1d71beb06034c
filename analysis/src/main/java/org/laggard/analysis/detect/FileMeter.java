package org.laggard.analysis.detect;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.detect.RankTrack.Slot;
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
    return call != null && isFileCall(call.getCall());
  }

  static boolean isFileCall(String call) {
    return call.startsWith("MPI_File_");
  }

  private static void time(FileSpell spell, List<RankTrack> ranks, float[] seconds) {
    int finished = 0;
    for (RankTrack rank : ranks) {
      long operations = rank.advance(Slot.FILE_OPERATIONS, rank.sample.getFileOperations());
      if (operations == 0) {
        continue;
      }
      long kibibytes = rank.advance(Slot.FILE_KIBIBYTES, rank.sample.getFileBytes() >> 10);
      float taken = (float) rank.advanceSeconds(Slot.FILE_TIME, rank.sample.getFileNanos());
      spell.setRounds((int) Math.max(spell.getRounds(), operations));
      spell.setBytes(spell.getBytes() + 1024.0 * kibibytes);
      if (taken >= spell.getSlowestSeconds()) {
        spell.setSlowestSeconds(taken);
        spell.setSlowestRank(rank.rank());
      }
      seconds[finished++] = taken;
    }
    Arrays.sort(seconds);
    spell.setFastestSeconds(seconds[0]);
    spell.setMedianSeconds(seconds[(seconds.length - 1) / 2]);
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
