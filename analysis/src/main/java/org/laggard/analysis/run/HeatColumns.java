package org.laggard.analysis.run;

import java.nio.ByteBuffer;
import java.util.List;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.state.HeatMemory;

/**
 * The share of time that each rank of a node spent outside MPI, in columns of time. When the
 * columns run out, neighbours merge and their width doubles, so the map has one size for any length
 * of run.
 */
final class HeatColumns {
  static final int MAX_COLUMNS = 64;
  static final byte UNKNOWN = (byte) 255;

  /** Less of a rank's time than this in a column means that it had ended. */
  private static final double LEAST_SECONDS = 1e-3;

  private HeatColumns() {}

  static HeatMemory blank() {
    return new HeatMemory(0, 0, ByteBuffer.allocate(0), null);
  }

  /** Fills the columns that have ended since the previous sample, and at the run's end the rest. */
  static void extend(HeatMemory heat, RunSample run, int intervalMillis) {
    List<RankSample> ranks = run.getRanks();
    if (heat.getColumnSeconds() == 0) {
      heat.setColumnSeconds(Math.max(1, intervalMillis / 1000));
    }
    double elapsedSeconds = 0;
    for (RankSample rank : ranks) {
      elapsedSeconds = Math.max(elapsedSeconds, UsefulTime.elapsedSeconds(rank));
    }
    while (elapsedSeconds > (double) MAX_COLUMNS * heat.getColumnSeconds()
        && heat.getColumnSeconds() < Integer.MAX_VALUE / 2) {
      mergeNeighbours(heat, ranks.size());
    }
    double reached = Math.min(MAX_COLUMNS, elapsedSeconds / heat.getColumnSeconds());
    int columns = (int) (run.getLast() ? Math.ceil(reached) : reached);
    if (columns > heat.getColumns()) {
      fillTo(heat, columns, ranks);
    }
  }

  /** One rank's cells, in the order of time. */
  static ByteBuffer row(HeatMemory heat, int index, int ranks) {
    byte[] row = new byte[heat.getColumns()];
    for (int column = 0; column < row.length; column++) {
      row[column] = heat.getCells().get(column * ranks + index);
    }
    return ByteBuffer.wrap(row);
  }

  private static void fillTo(HeatMemory heat, int columns, List<RankSample> ranks) {
    byte[] shares = new byte[ranks.size()];
    for (int i = 0; i < shares.length; i++) {
      double elapsed = UsefulTime.elapsedSince(heat.getEdge(), i, ranks.get(i));
      double useful = UsefulTime.usefulSince(heat.getEdge(), i, ranks.get(i));
      shares[i] =
          elapsed < LEAST_SECONDS
              ? UNKNOWN
              : (byte) Math.round(100 * Math.min(1, useful / elapsed));
    }
    ByteBuffer cells =
        ByteBuffer.allocate(columns * shares.length).put(heat.getCells().duplicate());
    while (cells.hasRemaining()) {
      cells.put(shares);
    }
    heat.setCells(cells.flip());
    heat.setColumns(columns);
    heat.setEdge(UsefulTime.mark(ranks));
  }

  private static void mergeNeighbours(HeatMemory heat, int ranks) {
    int columns = heat.getColumns() / 2;
    byte[] merged = new byte[columns * ranks];
    for (int cell = 0; cell < merged.length; cell++) {
      int left = cell + cell / ranks * ranks;
      merged[cell] = mean(heat.getCells().get(left), heat.getCells().get(left + ranks));
    }
    heat.setCells(ByteBuffer.wrap(merged));
    heat.setColumns(columns);
    heat.setColumnSeconds(2 * heat.getColumnSeconds());
  }

  private static byte mean(byte left, byte right) {
    if (left == UNKNOWN || right == UNKNOWN) {
      return left == UNKNOWN ? right : left;
    }
    return (byte) ((left + right) / 2);
  }
}
