package org.laggard.explain.answer;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.RankTimes;
import org.laggard.report.content.Section;
import org.laggard.report.content.Table;
import org.laggard.schemas.Units;

/** The spread of ranks: a bar for each of a few, and a histogram of many. */
final class RankPlot {
  private static final int MOST_BARS = 24;
  private static final int BINS = 10;
  private static final int WIDTH = 32;

  private RankPlot() {}

  static Section of(Profile profile) {
    Map<Integer, Double> times = new LinkedHashMap<>();
    profile.perRank().forEach(rank -> times.put(rank.rank(), rank.mpiSeconds()));
    return of("Time in MPI by rank", times, Units::preciseSeconds);
  }

  static Section of(RankTimes times) {
    return of("'" + times.label() + "' by rank", times.times(), times::format);
  }

  private static Section of(
      String title, Map<Integer, Double> times, DoubleFunction<String> format) {
    var sorted = times.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList();
    boolean alike = times.values().stream().map(format::apply).distinct().count() < 2;
    Table table =
        alike
            ? new Table()
            : sorted.size() <= MOST_BARS ? bars(sorted, format) : histogram(sorted, format);
    return new Section(title).show(table);
  }

  private static Table bars(
      List<Map.Entry<Integer, Double>> sorted, DoubleFunction<String> format) {
    double longest = sorted.get(sorted.size() - 1).getValue();
    Table table = new Table().number("Rank", "Time").text("");
    for (Map.Entry<Integer, Double> rank : sorted) {
      table.row(
          rank.getKey(), format.apply(rank.getValue()), Bars.of(rank.getValue(), longest, WIDTH));
    }
    return table;
  }

  private static Table histogram(
      List<Map.Entry<Integer, Double>> sorted, DoubleFunction<String> format) {
    double shortest = sorted.get(0).getValue();
    double step = (sorted.get(sorted.size() - 1).getValue() - shortest) / BINS;
    List<List<Integer>> bins = Stream.<List<Integer>>generate(ArrayList::new).limit(BINS).toList();
    for (Map.Entry<Integer, Double> rank : sorted) {
      bins.get(Math.min(BINS - 1, (int) ((rank.getValue() - shortest) / step))).add(rank.getKey());
    }
    int fullest = bins.stream().mapToInt(List::size).max().orElseThrow();
    Table table = new Table().number("From", "Ranks").text("", "Which");
    for (int i = 0; i < bins.size(); i++) {
      List<Integer> ranks = bins.get(i);
      table.row(
          format.apply(shortest + i * step),
          Units.count(ranks.size()),
          Bars.of(ranks.size(), fullest, WIDTH),
          ranks.size() <= 4 ? Units.list(ranks) : "");
    }
    return table;
  }
}
