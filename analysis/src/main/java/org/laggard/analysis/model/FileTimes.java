package org.laggard.analysis.model;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.CallInProgress;
import org.laggard.schemas.CallTotal;
import org.laggard.schemas.FileIo;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.state.NodeDigest;

/**
 * Time in MPI-IO, and its slowest and fastest rank. A {@code FileIo} is null where there was none.
 */
public final class FileTimes {
  private FileTimes() {}

  public static boolean isFileCall(String call) {
    return call.startsWith("MPI_File_");
  }

  /** Reads and writes, the calls in progress, and those such as opening a file or syncing it. */
  public static double coreSeconds(RunSample run) {
    double nanos = 0;
    double cores = 0;
    for (RankSample rank : run.getRanks()) {
      CallInProgress call = rank.getInProgress();
      double pending = call != null && isFileCall(call.getCall()) ? call.getElapsedNanos() : 0;
      nanos += Pop.cores(rank) * (rank.getFileNanos() + pending);
      cores += Pop.cores(rank);
    }
    for (CallTotal total : run.getCalls()) {
      String call = total.getCall();
      if (isFileCall(call) && !call.contains("read") && !call.contains("write")) {
        nanos += total.getNanos() * cores / Math.max(1, run.getRanks().size());
      }
    }
    return nanos / 1e9;
  }

  public static @Nullable FileIo ofRanks(List<RankSample> ranks) {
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

  public static @Nullable FileIo ofNodes(List<NodeDigest> nodes) {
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
