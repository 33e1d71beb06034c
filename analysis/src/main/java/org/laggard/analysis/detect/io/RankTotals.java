package org.laggard.analysis.detect.io;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.laggard.analysis.model.Packed;

/** Cumulative counters of a node's ranks: as they are now, and as they were when last stored. */
final class RankTotals<C extends Enum<C>> {
  private final int columns;
  private final long[] before;
  private final long[] now;

  RankTotals(C[] columns, int ranks, ByteBuffer stored) {
    this.columns = columns.length;
    before = Arrays.copyOf(Packed.longs(stored), ranks * columns.length);
    now = before.clone();
  }

  void set(int row, C column, long total) {
    now[cell(row, column)] = total;
  }

  long total(int row, C column) {
    return now[cell(row, column)];
  }

  long growth(int row, C column) {
    return Math.max(0, now[cell(row, column)] - before[cell(row, column)]);
  }

  ByteBuffer toStore() {
    return Packed.of(now);
  }

  @SuppressWarnings("EnumOrdinal")
  private int cell(int row, C column) {
    return row * columns + column.ordinal();
  }
}
