package org.laggard.agent.run;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Cells;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RankSeconds;

/** What one run's ranks have done in each second since its last record. */
final class SecondsLog {
  /** With 2,048 ranks these take half of what a record may hold. */
  private static final int MOST_SECONDS = 60;

  /** Less time than this is left to the next second. */
  private static final long SHORTEST_NANOS = Duration.ofMillis(500).toNanos();

  /** Cells are in the order in which the run's ranks were found. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Second(int millis, byte[] cells) {}

  private final Deque<Second> unsent = new ArrayDeque<>();
  private long endedNanos;
  private boolean begun;
  private boolean running;

  /** Ends a second. Returns its cells, or null if it is too soon. */
  byte @Nullable [] add(List<Rank> ranks, Readers readers) {
    long nowNanos = readers.nowNanos();
    long nanos = nowNanos - endedNanos;
    if (nanos < SHORTEST_NANOS) {
      return null;
    }
    byte[] cells = new byte[ranks.size() * Cells.BYTES];
    boolean any = false;
    for (int i = 0; i < ranks.size(); i++) {
      any |= ranks.get(i).takePulse(readers, nanos, cells, i * Cells.BYTES);
    }
    endedNanos = nowNanos;
    if (unsent.size() == MOST_SECONDS) {
      unsent.removeFirst();
    }
    if (begun || any) {
      begun = true;
      unsent.add(new Second((int) Math.min(Integer.MAX_VALUE, nanos / 1_000_000), cells));
    }
    running = any;
    return cells;
  }

  /** Whether the latest cells tell of any rank. */
  boolean isRunning() {
    return running;
  }

  /** Hands over the seconds, for the ranks of a record. */
  RankSeconds take(List<Rank> ranks, List<RankSample> recorded) {
    // Where a script launches twice, the later rank of a number speaks for it.
    Map<Integer, Integer> placeByNumber = new HashMap<>();
    for (int place = 0; place < ranks.size(); place++) {
      RankSample sample = ranks.get(place).sample();
      if (sample != null) {
        placeByNumber.put(sample.getRank(), place * Cells.BYTES);
      }
    }
    int[] places =
        recorded.stream()
            .mapToInt(rank -> placeByNumber.getOrDefault(rank.getRank(), -1))
            .toArray();
    byte[] cells = new byte[unsent.size() * places.length * Cells.BYTES];
    int to = 0;
    for (Second second : unsent) {
      for (int from : places) {
        if (from >= 0 && from < second.cells().length) {
          System.arraycopy(second.cells(), from, cells, to, Cells.BYTES);
        }
        to += Cells.BYTES;
      }
    }
    var seconds =
        new RankSeconds(
            endedNanos, unsent.stream().map(Second::millis).toList(), ByteBuffer.wrap(cells));
    unsent.clear();
    return seconds;
  }
}
