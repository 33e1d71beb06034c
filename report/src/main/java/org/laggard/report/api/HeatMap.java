package org.laggard.report.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The percentage of time spent outside MPI, by rank and by time since the end of MPI_Init. Every
 * row has {@code columns} cells, and null is unknown.
 */
public record HeatMap(int columnSeconds, int columns, int ranksPerRow, List<Row> rows) {
  public static final int DEFAULT_ROWS = 128;
  public static final int MAX_ROWS = 1024;

  /**
   * Consecutive ranks.
   *
   * @param hosts the first few that hold them
   * @param max the busiest rank's figure, so that one straggler shows among many ranks
   */
  public record Row(
      int firstRank,
      int lastRank,
      List<String> hosts,
      List<@Nullable Integer> mean,
      List<@Nullable Integer> max) {}
}
