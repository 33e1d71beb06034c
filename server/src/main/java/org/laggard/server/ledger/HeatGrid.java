package org.laggard.server.ledger;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
    long[] sum = new long[columns];
    int[] count = new int[columns];
    int[] highest = new int[columns];
    Set<String> hosts = new LinkedHashSet<>();
    for (Strip strip : strips) {
      hosts.add(strip.host());
      int[] cells = cells(strip, columns);
      for (int column = 0; column < columns; column++) {
        if (cells[column] >= 0) {
          sum[column] += cells[column];
          count[column]++;
          highest[column] = Math.max(highest[column], cells[column]);
        }
      }
    }
    List<@Nullable Integer> mean = new ArrayList<>();
    List<@Nullable Integer> max = new ArrayList<>();
    for (int column = 0; column < columns; column++) {
      boolean known = count[column] > 0;
      mean.add(known ? (int) Math.round((double) sum[column] / count[column]) : null);
      max.add(known ? highest[column] : null);
    }
    int first = firstRank + index * ranksPerRow;
    int last = (int) Math.min(lastRank, (long) first + ranksPerRow - 1);
    return new HeatMap.Row(first, last, hosts.stream().limit(HOSTS_PER_ROW).toList(), mean, max);
  }

  /** One rank at the common width; -1 is unknown. */
  private int[] cells(Strip strip, int columns) {
    int[] cells = new int[columns];
    int[] count = new int[columns];
    ByteBuffer heat = strip.heat();
    for (int i = 0; i < heat.remaining(); i++) {
      int percent = Byte.toUnsignedInt(heat.get(heat.position() + i));
      if (percent <= FULL_PERCENT) {
        int column = column(strip, i);
        cells[column] += percent;
        count[column]++;
      }
    }
    for (int column = 0; column < columns; column++) {
      cells[column] = count[column] == 0 ? -1 : cells[column] / count[column];
    }
    return cells;
  }

  private int column(Strip strip, int cell) {
    long column =
        strip.columnSeconds() == columnSeconds
            ? cell
            : (long) cell * strip.columnSeconds() / columnSeconds;
    return (int) Math.min(MAX_COLUMNS - 1, column);
  }
}
