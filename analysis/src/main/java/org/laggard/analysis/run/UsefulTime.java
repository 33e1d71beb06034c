package org.laggard.analysis.run;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.model.FileTimes;
import org.laggard.analysis.model.Pop;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.state.NodeMemory;
import org.laggard.schemas.state.TimeSums;
import org.laggard.schemas.state.UsefulMark;

/** Time outside MPI and not stopped, on one node: since MPI_Init, and since a mark. */
final class UsefulTime {
  private static final int SAMPLES_BETWEEN_MARKS = 5;
  private static final int BYTES_PER_RANK = 2 * Float.BYTES;

  private UsefulTime() {}

  static double usefulSeconds(RankSample rank) {
    return Math.max(0, rank.getElapsedNanos() - mpiNanos(rank) - stoppedNanos(rank)) / 1e9;
  }

  static double mpiSeconds(RankSample rank) {
    return mpiNanos(rank) / 1e9;
  }

  static double stoppedSeconds(RankSample rank) {
    return stoppedNanos(rank) / 1e9;
  }

  /** Without the time for which the rank was stopped inside a call. */
  private static long mpiNanos(RankSample rank) {
    return Math.max(0, rank.getMpiNanos() - rank.getStoppedInMpiNanos());
  }

  private static long stoppedNanos(RankSample rank) {
    return Math.max(0, Math.min(rank.getElapsedNanos() - mpiNanos(rank), rank.getStoppedNanos()));
  }

  static double elapsedSeconds(RankSample rank) {
    return rank.getElapsedNanos() / 1e9;
  }

  static double usefulSince(@Nullable UsefulMark mark, int index, RankSample rank) {
    double before = mark == null ? 0 : mark.getSeconds().getFloat(index * BYTES_PER_RANK);
    return Math.max(0, usefulSeconds(rank) - before);
  }

  static double elapsedSince(@Nullable UsefulMark mark, int index, RankSample rank) {
    double before =
        mark == null ? 0 : mark.getSeconds().getFloat(index * BYTES_PER_RANK + Float.BYTES);
    return Math.max(0, elapsedSeconds(rank) - before);
  }

  static UsefulMark mark(List<RankSample> ranks) {
    ByteBuffer seconds = ByteBuffer.allocate(ranks.size() * BYTES_PER_RANK);
    for (RankSample rank : ranks) {
      seconds.putFloat((float) usefulSeconds(rank)).putFloat((float) elapsedSeconds(rank));
    }
    return new UsefulMark(seconds.flip());
  }

  static TimeSums total(NodeMemory memory, RunSample run) {
    TimeSums sums = since(null, run.getRanks());
    for (RankSample rank : run.getRanks()) {
      sums.setStoppedRankSeconds(sums.getStoppedRankSeconds() + stoppedSeconds(rank));
      sums.setStoppedCoreSeconds(
          sums.getStoppedCoreSeconds() + Pop.cores(rank) * stoppedSeconds(rank));
    }
    memory.setFileCoreSeconds(Math.max(memory.getFileCoreSeconds(), FileTimes.coreSeconds(run)));
    sums.setFileCoreSeconds(memory.getFileCoreSeconds());
    return sums;
  }

  /** Over the last five to ten samples: two marks take turns as the window's start. */
  static TimeSums recent(NodeMemory memory, List<RankSample> ranks) {
    List<UsefulMark> marks = memory.getMarks();
    TimeSums sums = since(marks.size() < 2 ? null : marks.get(0), ranks);
    if (memory.getSamples() % SAMPLES_BETWEEN_MARKS == 0) {
      UsefulMark now = mark(ranks);
      memory.setMarks(marks.isEmpty() ? List.of(now) : List.of(marks.get(marks.size() - 1), now));
    }
    return sums;
  }

  private static TimeSums since(@Nullable UsefulMark mark, List<RankSample> ranks) {
    var sums = new TimeSums();
    for (int i = 0; i < ranks.size(); i++) {
      RankSample rank = ranks.get(i);
      Pop.add(sums, Pop.cores(rank), usefulSince(mark, i, rank), elapsedSince(mark, i, rank));
    }
    return sums;
  }
}
