package org.laggard.agent.run;

import org.laggard.agent.files.RankFile;
import org.laggard.agent.files.RankFile.ThreadRow;
import org.laggard.schemas.Cells;

/** The few counters of a rank that are read every second. All run from its start. */
record Pulse(long busyNanos, long delayedNanos, long dozedNanos, long operations) {
  static Pulse of(RankFile file, long nowNanos, long delayedNanos) {
    ThreadRow main = RankSamples.mainThread(file);
    long until = file.endedNanos() > 0 ? file.endedNanos() : nowNanos;
    long busyNanos =
        file.initLeftNanos() > 0 ? until - file.initLeftNanos() - main.mpiNanos(until) : 0;
    return new Pulse(busyNanos, delayedNanos, main.dozedNanos(), main.operations());
  }

  /** Fills the cell at an index with what the rank did since an earlier pulse. */
  void write(Pulse before, double nanos, boolean stopped, byte[] cells, int at) {
    // One that is stopped and resumed all the time is a slow rank.
    boolean standsStill = stopped && operations == before.operations;
    Cells.set(cells, at + Cells.BUSY, standsStill ? 0 : (busyNanos - before.busyNanos) / nanos);
    Cells.set(cells, at + Cells.DELAYED, (delayedNanos - before.delayedNanos) / nanos);
    Cells.set(cells, at + Cells.DOZED, (dozedNanos - before.dozedNanos) / nanos);
    Cells.set(cells, at + Cells.OPERATIONS, (double) (operations - before.operations));
  }
}
