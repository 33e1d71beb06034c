package org.laggard.agent.run;

import static org.laggard.agent.run.CallTables.plus;

import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.RankFile;
import org.laggard.schemas.FileCounters;

/** A rank's calls on files outside MPI, from {@code struct ordinary_io} in its file. */
final class OrdinaryFiles {
  private static final int KIND_BITS = 2;
  private static final int NO_CALL = 0;
  private static final int READING = 1;
  private static final long NANOS_PER_MILLI = 1_000_000;

  private OrdinaryFiles() {}

  static @Nullable FileCounters read(RankFile file, long lastMpiCallNanos, long nowNanos) {
    FileCounters io = file.ordinaryIo();
    int call = file.ordinaryCallInProgress();
    int kind = call & ((1 << KIND_BITS) - 1);
    if (io == null || kind == NO_CALL) {
      return io;
    }
    // The file has only the low bits of the millisecond, and may be newer than `nowNanos`.
    int millis = (((int) (nowNanos / NANOS_PER_MILLI) << KIND_BITS) - (call - kind)) >> KIND_BITS;
    long nanos = Math.max(0, millis) * NANOS_PER_MILLI;
    // A rank that has called MPI since has left the call by a jump from a signal handler.
    if (lastMpiCallNanos <= nowNanos - nanos) {
      io.setPendingNanos(nanos);
      io.setWriting(kind != READING);
    }
    return io;
  }

  /** Of two launches, with the call in progress of the latest. */
  static @Nullable FileCounters sum(@Nullable FileCounters first, @Nullable FileCounters latest) {
    if (first == null || latest == null) {
      return first == null ? latest : first;
    }
    return new FileCounters(
        plus(first.getReadBytes(), latest.getReadBytes()),
        plus(first.getWrittenBytes(), latest.getWrittenBytes()),
        first.getReads() + latest.getReads(),
        first.getWrites() + latest.getWrites(),
        first.getSyncs() + latest.getSyncs(),
        plus(first.getReadNanos(), latest.getReadNanos()),
        plus(first.getWriteNanos(), latest.getWriteNanos()),
        plus(first.getSyncNanos(), latest.getSyncNanos()),
        latest.getPendingNanos(),
        latest.getWriting(),
        plus(first.getStoppedNanos(), latest.getStoppedNanos()));
  }
}
