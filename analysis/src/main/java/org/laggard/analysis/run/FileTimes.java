package org.laggard.analysis.run;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.FileIo;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.state.NodeDigest;

/** Finds the slowest and the fastest rank in MPI-IO. The result is null where there was none. */
final class FileTimes {
  private FileTimes() {}

  static @Nullable FileIo ofRanks(List<RankSample> ranks) {
    FileIo all = null;
    for (RankSample rank : ranks) {
      if (rank.getFileOperations() > 0) {
        double seconds = rank.getFileNanos() / 1e9;
        var one = new FileIo(rank.getFileBytes(), 1, rank.getRank(), seconds, seconds);
        all = all == null ? one : merge(all, one);
      }
    }
    return all;
  }

  static @Nullable FileIo ofNodes(List<NodeDigest> nodes) {
    return nodes.stream()
        .map(NodeDigest::getFileIo)
        .filter(Objects::nonNull)
        .reduce(FileTimes::merge)
        .orElse(null);
  }

  private static FileIo merge(FileIo some, FileIo more) {
    FileIo slower = more.getSlowestSeconds() > some.getSlowestSeconds() ? more : some;
    return new FileIo(
        some.getBytes() + more.getBytes(),
        some.getRanks() + more.getRanks(),
        slower.getSlowestRank(),
        slower.getSlowestSeconds(),
        Math.min(some.getFastestSeconds(), more.getFastestSeconds()));
  }
}
