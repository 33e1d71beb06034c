package org.laggard.analysis.measure;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.model.FileTimes;
import org.laggard.schemas.CallInProgress;
import org.laggard.schemas.FileCounters;
import org.laggard.schemas.ProcessState;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RankSample;

/**
 * One rank's row in the node's memory, and what the rank did since the previous sample. Rows are
 * packed, as a fleet keeps over a million of them.
 */
public final class RankInterval {
  /** Four bytes each. Stored rows of another length are begun afresh, so never merely reorder. */
  enum Slot {
    RANK,
    // The low 32 bits of cumulative counters, which is enough to take differences.
    ELAPSED,
    IN_MPI,
    POLLING,
    CPU,
    RUN_QUEUE,
    OPERATIONS,
    COMPLETIONS,
    CALLS,
    FAILED_POLLS,
    WRITTEN,
    // Floats from here on.
    SILENT_SECONDS,
    USUAL_COST,
    RECENT_DELAY
  }

  private static final int SLOTS = Slot.values().length;
  private static final int TICK_SHIFT = 10;
  private static final double TICK_SECONDS = (1 << TICK_SHIFT) * 1e-9;

  public final RankSample sample;
  public final double seconds;
  public final double busy;
  public final double polling;
  public final double cpu;
  public final double delayed;
  public final long operations;
  public final long completions;
  public final long calls;
  public final long failedPolls;
  public final boolean wrote;

  private final int[] rows;
  private final int offset;

  private RankInterval(int[] rows, int index, RankSample sample, double nodeSeconds) {
    this.rows = rows;
    this.offset = index * SLOTS;
    this.sample = sample;
    rows[at(Slot.RANK)] = sample.getRank();
    seconds = advanceSeconds(Slot.ELAPSED, sample.getElapsedNanos());
    double inMpi = advanceSeconds(Slot.IN_MPI, sample.getMpiNanos());
    busy = seconds > 0 ? 1 - share(inMpi, seconds) : 0;
    polling = share(advanceSeconds(Slot.POLLING, sample.getPollingNanos()), seconds);
    cpu = advanceSeconds(Slot.CPU, orZero(sample.getCpuNanos())) / nodeSeconds;
    delayed = share(advanceSeconds(Slot.RUN_QUEUE, orZero(sample.getRunQueueNanos())), nodeSeconds);
    operations = advance(Slot.OPERATIONS, sample.getOperations());
    completions = advance(Slot.COMPLETIONS, sample.getCompletions());
    calls = advance(Slot.CALLS, sample.getCalls());
    failedPolls = advance(Slot.FAILED_POLLS, sample.getFailedPolls());
    FileCounters files = sample.getOrdinaryIo();
    long written = orZero(sample.getWrittenBytes()) + (files == null ? 0 : files.getWrittenBytes());
    // In state D and with no CPU time, a write has hung, which the stall rule must still see.
    boolean hung = sample.getProcessState() == ProcessState.DISK_WAIT && cpu == 0;
    wrote =
        advance(Slot.WRITTEN, written >> 12) > 0 || (files != null && files.getWriting() && !hung);
    set(Slot.SILENT_SECONDS, calls + failedPolls > 0 ? 0 : silentSeconds() + seconds);
  }

  /** Whether the rows are those of these ranks. */
  static boolean fits(int[] rows, List<RankSample> ranks) {
    if (rows.length != ranks.size() * SLOTS) {
      return false;
    }
    for (int i = 0; i < ranks.size(); i++) {
      if (rows[i * SLOTS] != ranks.get(i).getRank()) {
        return false;
      }
    }
    return true;
  }

  static int[] emptyRows(int ranks) {
    return new int[ranks * SLOTS];
  }

  /** Moves every row on to this sample. */
  static List<RankInterval> advanceAll(int[] rows, List<RankSample> ranks, double seconds) {
    var tracks = new ArrayList<RankInterval>(ranks.size());
    for (int i = 0; i < ranks.size(); i++) {
      tracks.add(new RankInterval(rows, i, ranks.get(i), seconds));
    }
    return tracks;
  }

  public int rank() {
    return sample.getRank();
  }

  /** For how long it has finished no MPI call. */
  public double silentSeconds() {
    return get(Slot.SILENT_SECONDS);
  }

  public boolean isRunning() {
    return sample.getPhase() == RankPhase.RUNNING && seconds > 0;
  }

  public boolean isStopped() {
    return sample.getProcessState() == ProcessState.STOPPED && sample.getPhase() != RankPhase.DIED;
  }

  public boolean isInFileCall() {
    CallInProgress call = sample.getInProgress();
    return call != null && FileTimes.isFileCall(call.getCall());
  }

  float get(Slot slot) {
    return Float.intBitsToFloat(rows[at(slot)]);
  }

  void set(Slot slot, double value) {
    rows[at(slot)] = Float.floatToRawIntBits((float) value);
  }

  void add(Slot slot, double value) {
    set(slot, get(slot) + value);
  }

  /** How far a counter has grown since it was last stored. One that fell has not grown. */
  private long advance(Slot slot, long counter) {
    long growth = Math.max(0, (int) counter - rows[at(slot)]);
    rows[at(slot)] = (int) counter;
    return growth;
  }

  private double advanceSeconds(Slot slot, long nanos) {
    return advance(slot, nanos >> TICK_SHIFT) * TICK_SECONDS;
  }

  static long orZero(@Nullable Long counter) {
    return counter == null ? 0 : counter;
  }

  private static double share(double part, double whole) {
    return whole > 0 ? Math.min(1, part / whole) : 0;
  }

  @SuppressWarnings("EnumOrdinal") // The order of the slots is the layout.
  private int at(Slot slot) {
    return offset + slot.ordinal();
  }
}
