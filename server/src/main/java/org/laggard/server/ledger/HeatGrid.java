package org.laggard.server.ledger;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.HeatMap;
import org.laggard.schemas.NodeDetail;
import org.laggard.schemas.RankRow;

/**
 * Folds any number of ranks into a map of bounded size. Nodes widen their columns at different
 * moments, so all are brought to the widest.
 */
final class HeatGrid {
  private static final int MAX_COLUMNS = 256;
  private static final int HOSTS_PER_ROW = 4;
  private static final int FULL_PERCENT = 100;

  private final int firstRank;
  private final int lastRank;
  private final int ranksPerRow;
  private final Map<Integer, List<Strip>> rows = new TreeMap<>();
  private int columnSeconds = 1;

  private record Strip(String host, int columnSeconds, ByteBuffer heat) {}

  HeatGrid(int firstRank, int lastRank, int maxRows) {
    this.firstRank = firstRank;
    this.lastRank = lastRank;
    this.ranksPerRow = Math.max(0, lastRank - firstRank) / maxRows + 1;
  }

  void add(NodeDetail node) {
    columnSeconds = Math.max(columnSeconds, node.getColumnSeconds());
    for (RankRow rank : node.getRanks()) {
      if (rank.getRank() >= firstRank && rank.getRank() <= lastRank) {
        rows.computeIfAbsent((rank.getRank() - firstRank) / ranksPerRow, row -> new ArrayList<>())
            .add(new Strip(node.getHost(), Math.max(1, node.getColumnSeconds()), rank.getHeat()));
      }
    }
  }

  HeatMap toHeatMap() {
    int columns =
        rows.values().stream()
            .flatMap(List::stream)
            .filter(strip -> strip.heat().hasRemaining())
            .mapToInt(strip -> column(strip, strip.heat().remaining() - 1) + 1)
            .max()
            .orElse(0);
    List<HeatMap.Row> folded = new ArrayList<>();
    rows.forEach((index, strips) -> folded.add(fold(index, strips, columns)));
    return new HeatMap(columnSeconds, columns, ranksPerRow, folded);
  }

  private HeatMap.Row fold(int index, List<Strip> strips, int columns) {
    var percents = new IntSummaryStatistics[columns];
    Arrays.setAll(percents, column -> new IntSummaryStatistics());
    for (Strip strip : strips) {
      addRank(strip, percents);
    }
    List<@Nullable Integer> mean = new ArrayList<>();
    List<@Nullable Integer> max = new ArrayList<>();
    for (IntSummaryStatistics column : percents) {
      mean.add(column.getCount() > 0 ? (int) Math.round(column.getAverage()) : null);
      max.add(column.getCount() > 0 ? column.getMax() : null);
    }
    List<String> hosts = strips.stream().map(Strip::host).distinct().limit(HOSTS_PER_ROW).toList();
    int first = firstRank + index * ranksPerRow;
    int last = (int) Math.min(lastRank, (long) first + ranksPerRow - 1);
    return new HeatMap.Row(first, last, hosts, mean, max);
  }

  /** Adds one figure to each column in which the rank's is known. */
  private void addRank(Strip strip, IntSummaryStatistics[] columns) {
    int[] cells = new int[columns.length];
    int[] count = new int[columns.length];
    ByteBuffer heat = strip.heat();
    for (int i = 0; i < heat.remaining(); i++) {
      int percent = Byte.toUnsignedInt(heat.get(heat.position() + i));
      if (percent <= FULL_PERCENT) {
        int column = column(strip, i);
        cells[column] += percent;
        count[column]++;
      }
    }
    for (int column = 0; column < columns.length; column++) {
      if (count[column] > 0) {
        columns[column].accept(cells[column] / count[column]);
      }
    }
  }

  private int column(Strip strip, int cell) {
    long column =
        strip.columnSeconds() == columnSeconds
            ? cell
            : (long) cell * strip.columnSeconds() / columnSeconds;
    return (int) Math.min(MAX_COLUMNS - 1, column);
  }
}
