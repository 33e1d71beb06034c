package org.laggard.server.pages;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.laggard.report.api.HeatMap;
import org.laggard.report.content.Links;
import org.laggard.report.content.Verdict;
import org.laggard.schemas.Finding;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.Units;
import org.laggard.schemas.codec.RecordJson;

/**
 * The heat map of rank by time, as SVG in which a cell is one unit square. A row that stands for
 * several ranks shows the busiest, as a mean would hide one straggler among a hundred.
 */
public final class HeatChart {
  static final int MOST_ROWS = 100;
  private static final int MOST_BANDS = 25;
  private static final int PERCENT_PER_SHADE = 4;
  private static final int TALLEST_ROW_PIXELS = 26;
  private static final int MOST_PIXELS = 400;

  /** Rows under one label, which zooms in on them. */
  public record Band(String label, int rows, int firstRank, int lastRank, boolean culprit) {}

  /** When a finding's symptom first showed, in columns from the left. */
  public record Mark(double column, String label) {}

  private final List<Mark> marks = new ArrayList<>();
  private final HeatMap map;
  private final String runId;
  private final NavigableSet<Integer> culprits = new TreeSet<>();

  HeatChart(HeatMap map, JobReport report) {
    this.map = map;
    this.runId = report.getRunId();
    double startupSeconds = report.getWallSeconds() - Verdict.secondsAfterStartup(report);
    for (Finding finding : report.getFindings()) {
      culprits.addAll(finding.getRanks());
      if (finding.getBeganAt() != null) {
        double seconds =
            Math.max(
                0,
                Duration.between(report.getStartedAt(), finding.getBeganAt()).toMillis() / 1e3
                    - startupSeconds);
        marks.add(
            new Mark(
                Math.min(map.columns(), seconds / map.columnSeconds()),
                RecordJson.name(finding.getKind())
                    + " began, after about "
                    + Units.seconds(Math.rint(seconds))));
      }
    }
  }

  public List<Mark> marks() {
    return marks;
  }

  public HeatMap map() {
    return map;
  }

  public int heightPixels() {
    int rows = map.rows().size();
    return rows * Math.min(TALLEST_ROW_PIXELS, Math.max(1, MOST_PIXELS / rows));
  }

  /** One SVG path for each shade, by its percentage: far smaller than an element for each cell. */
  public SortedMap<Integer, StringBuilder> shades() {
    SortedMap<Integer, StringBuilder> paths = new TreeMap<>();
    for (int y = 0; y < map.rows().size(); y++) {
      for (int x = 0; x < map.columns(); x++) {
        Integer percent = map.rows().get(y).max().get(x);
        if (percent != null) {
          int shade = Math.round((float) percent / PERCENT_PER_SHADE) * PERCENT_PER_SHADE;
          paths
              .computeIfAbsent(shade, unused -> new StringBuilder())
              .append('M' + Integer.toString(x) + ' ' + y + "h1v1h-1z");
        }
      }
    }
    return paths;
  }

  public List<Band> bands() {
    List<HeatMap.Row> rows = map.rows();
    int rowsEach = (rows.size() + MOST_BANDS - 1) / MOST_BANDS;
    List<Band> bands = new ArrayList<>();
    for (int start = 0; start < rows.size(); start += rowsEach) {
      int end = Math.min(rows.size(), start + rowsEach);
      int first = rows.get(start).firstRank();
      int last = rows.get(end - 1).lastRank();
      String label = first == last ? first + " on " + hosts(rows.get(start)) : first + "–" + last;
      bands.add(new Band(label, end - start, first, last, holdsCulprit(first, last)));
    }
    return bands;
  }

  public boolean holdsCulprit(int firstRank, int lastRank) {
    return !culprits.subSet(firstRank, true, lastRank, true).isEmpty();
  }

  public String zoomLink(int firstRank, int lastRank) {
    var range = Map.of("firstRank", "" + firstRank, "lastRank", "" + lastRank);
    return Links.withQuery(Links.job(runId), new TreeMap<>(range)) + "#heat-map";
  }

  /** The time at a fraction of the chart's width. */
  public String timeAt(double fraction) {
    return Units.seconds(fraction * map.columns() * map.columnSeconds());
  }

  public String describe(HeatMap.Row row) {
    return name(row) + ": " + Units.percent(busy(row));
  }

  /** What the picture shows, for those who cannot see it. */
  public String summary() {
    List<HeatMap.Row> sorted =
        map.rows().stream().sorted(Comparator.comparingDouble(HeatChart::busy)).toList();
    HeatMap.Row busiest = sorted.get(sorted.size() - 1);
    String folding =
        map.ranksPerRow() == 1
            ? ""
            : " Each row shows the busiest of " + Units.count(map.ranksPerRow(), "rank") + ".";
    return "The busiest row is %s, computing %s of the time; the median row computes %s.%s"
        .formatted(
            name(busiest),
            Units.percent(busy(busiest)),
            Units.percent(busy(sorted.get((sorted.size() - 1) / 2))),
            folding);
  }

  private static String name(HeatMap.Row row) {
    return row.firstRank() == row.lastRank()
        ? "rank " + row.firstRank() + " on " + hosts(row)
        : "ranks " + row.firstRank() + "–" + row.lastRank();
  }

  private static String hosts(HeatMap.Row row) {
    return String.join(", ", row.hosts());
  }

  private static double busy(HeatMap.Row row) {
    return row.max().stream().filter(Objects::nonNull).mapToInt(cell -> cell).average().orElse(0)
        / 100;
  }
}
