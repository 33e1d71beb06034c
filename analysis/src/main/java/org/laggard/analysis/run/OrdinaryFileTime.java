package org.laggard.analysis.run;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.model.Pop;
import org.laggard.schemas.FileCounters;
import org.laggard.schemas.OrdinaryIo;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferTotal;
import org.laggard.schemas.state.FileSums;
import org.laggard.schemas.state.NodeDigest;

/** Reads and writes without MPI-IO, of a rank, a node and a run. */
final class OrdinaryFileTime {
  private OrdinaryFileTime() {}

  /** With the call in progress, and without the time for which the rank was stopped in a call. */
  static @Nullable OrdinaryIo ofRank(RankSample rank) {
    FileCounters io = rank.getOrdinaryIo();
    if (io == null) {
      return null;
    }
    double nanos =
        (double) io.getReadNanos()
            + io.getWriteNanos()
            + io.getSyncNanos()
            + Objects.requireNonNullElse(io.getPendingNanos(), 0L)
            - io.getStoppedNanos();
    double seconds = Math.max(0, Math.min(UsefulTime.usefulSeconds(rank), nanos / 1e9));
    return new OrdinaryIo(io.getReadBytes(), io.getWrittenBytes(), seconds);
  }

  static FileSums ofNode(RunSample run) {
    FileSums sums = nothing();
    for (RankSample rank : run.getRanks()) {
      OrdinaryIo io = ofRank(rank);
      if (io != null) {
        add(sums, io, Pop.cores(rank) * io.getSeconds(), io.getWrittenBytes());
      } else if (rank.getInitLeftNanos() != null) {
        sums.setWhole(false);
      }
    }
    for (TransferTotal row : run.getTransfers()) {
      if (row.getKind() == TransferKind.FILE_WRITE
          || row.getKind() == TransferKind.COLLECTIVE_FILE_WRITE) {
        sums.setWrittenBytes(plus(sums.getWrittenBytes(), row.getBytes()));
      }
    }
    return sums;
  }

  /** Not whole before any rank has left MPI_Init. */
  static FileSums ofRun(List<NodeDigest> nodes) {
    FileSums all = nothing();
    all.setWhole(nodes.stream().anyMatch(node -> node.getTotal().getMaxElapsedSeconds() > 0));
    for (NodeDigest node : nodes) {
      FileSums sums = node.getFiles();
      if (sums != null) {
        add(all, sums.getOrdinary(), sums.getOrdinaryCoreSeconds(), sums.getWrittenBytes());
      }
      all.setWhole(all.getWhole() && sums != null && sums.getWhole());
    }
    return all;
  }

  private static FileSums nothing() {
    return new FileSums(new OrdinaryIo(0L, 0L, 0.0), 0.0, 0L, true);
  }

  private static void add(FileSums sums, OrdinaryIo more, double coreSeconds, long writtenBytes) {
    OrdinaryIo io = sums.getOrdinary();
    io.setReadBytes(plus(io.getReadBytes(), more.getReadBytes()));
    io.setWrittenBytes(plus(io.getWrittenBytes(), more.getWrittenBytes()));
    io.setSeconds(io.getSeconds() + more.getSeconds());
    sums.setOrdinaryCoreSeconds(sums.getOrdinaryCoreSeconds() + coreSeconds);
    sums.setWrittenBytes(plus(sums.getWrittenBytes(), writtenBytes));
  }

  /** The counters come from users' files, and may hold anything that is not negative. */
  private static long plus(long bytes, long more) {
    return bytes + more < 0 ? Long.MAX_VALUE : bytes + more;
  }
}
