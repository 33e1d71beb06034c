package org.laggard.schemas;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/**
 * The layout of {@link RankSeconds#getCells}: second after second, and in each a cell for every
 * rank. A cell is three shares of the time, and a count.
 */
public final class Cells {
  public static final int BYTES = 4;

  /** Outside MPI, and not stopped. */
  public static final int BUSY = 0;

  /** Waiting for a core. */
  public static final int DELAYED = 1;

  /** The part of the busy time spent asleep between failed polls. */
  public static final int DOZED = 2;

  /** MPI operations started. */
  public static final int OPERATIONS = 3;

  private static final double WHOLE = 250;
  private static final VarHandle WHOLE_CELL =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  // Counts go in quarters up to 16, for means over ranks, and then in steps of 7% up to 9 million.
  private static final int QUARTERS = 64;
  private static final double STEPS_TO_DOUBLE = 10;
  private static final double[] COUNTS =
      IntStream.range(0, 256)
          .mapToDouble(
              code ->
                  code < QUARTERS
                      ? code / 4.0
                      : QUARTERS / 4.0 * Math.pow(2, (code - QUARTERS) / STEPS_TO_DOUBLE))
          .toArray();

  private static final double[] SHARES =
      IntStream.range(0, 256).mapToDouble(code -> Math.min(1, code / WHOLE)).toArray();

  private Cells() {}

  /** The value at an index into the cells. */
  public static double get(byte[] cells, int index) {
    return index % BYTES == OPERATIONS ? count(cells[index]) : share(cells[index]);
  }

  public static double share(byte code) {
    return SHARES[code & 0xff];
  }

  public static double count(byte code) {
    return COUNTS[code & 0xff];
  }

  /**
   * Makes the cell at an index the mean of those at some places of the second that begins at {@code
   * from}.
   */
  public static void setMean(byte[] cells, int index, byte[] source, int from, int[] places) {
    int busy = 0;
    int delayed = 0;
    int dozed = 0;
    double operations = 0;
    for (int place : places) {
      int cell = (int) WHOLE_CELL.get(source, from + place * BYTES);
      busy += (cell >>> (Byte.SIZE * BUSY)) & 0xff;
      delayed += (cell >>> (Byte.SIZE * DELAYED)) & 0xff;
      dozed += (cell >>> (Byte.SIZE * DOZED)) & 0xff;
      operations += COUNTS[cell >>> (Byte.SIZE * OPERATIONS)];
    }
    set(cells, index + BUSY, busy / WHOLE / places.length);
    set(cells, index + DELAYED, delayed / WHOLE / places.length);
    set(cells, index + DOZED, dozed / WHOLE / places.length);
    set(cells, index + OPERATIONS, operations / places.length);
  }

  /** What is out of range becomes the nearest value that is not. */
  public static void set(byte[] cells, int index, double value) {
    double code = Math.min(1, value) * WHOLE;
    if (index % BYTES == OPERATIONS) {
      code = 4 * value;
      if (code > QUARTERS) {
        code = QUARTERS + STEPS_TO_DOUBLE * Math.log(code / QUARTERS) / Math.log(2);
      }
    }
    cells[index] = (byte) Math.max(0, Math.min(255, Math.round(code)));
  }
}
