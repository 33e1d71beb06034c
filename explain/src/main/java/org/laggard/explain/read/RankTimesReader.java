package org.laggard.explain.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.laggard.explain.model.Format;
import org.laggard.explain.model.RankTimes;
import org.laggard.explain.model.RankTimes.Activity;
import org.laggard.explain.model.Reading;
import org.laggard.explain.read.TimingLines.Timing;
import org.laggard.explain.read.text.Caveats;
import org.laggard.explain.read.text.Column;
import org.laggard.explain.read.text.Layout;
import org.laggard.explain.read.text.Paste;
import org.laggard.explain.read.text.TextTable;
import org.laggard.explain.read.text.Unit;
import org.laggard.schemas.UserError;

/** Times that a program printed for each rank, as lines or as a table. */
final class RankTimesReader {
  private static final Layout TABLE =
      Layout.byNumber(
          "(?=[rpt])\\b(?:rank|process|proc|task)(?![a-z=]|:? \\d)",
          "(?:mpi|my)?(?:rank|process|proc|task)(?:id)?",
          ".*");
  private static final Pattern FILE_IO =
      Pattern.compile("(?i)\\b(?:writ|wrote|read(?:s|ing)?\\b|i/?o\\b|checkpoint|dump)");
  private static final Pattern WAITING =
      Pattern.compile("(?i)wait|idle|barrier|\\bmpi|\\bcomm|recv|receiv|reduce|sync");
  private static final Pattern WORK =
      Pattern.compile("(?i)\\bcomp|work|calc|kernel|busy|solve|cpu");

  /** More repeats than this are a program's iterations rather than runs pasted together. */
  private static final int MOST_RUNS = 4;

  private static final int MOST_QUOTED_RUNS = 4 * MOST_RUNS;

  private RankTimesReader() {}

  static List<Reading> read(String text) {
    Caveats caveats = new Caveats();
    List<Timing> timings = TimingLines.read(text, caveats);
    if (timings.size() < 2) {
      timings = fromTables(text, caveats);
    }
    Map<String, List<Timing>> byLabel = new LinkedHashMap<>();
    timings.forEach(t -> byLabel.computeIfAbsent(t.label(), label -> new ArrayList<>()).add(t));

    return byLabel.values().stream()
        .filter(same -> same.stream().map(Timing::rank).distinct().count() > 1)
        .flatMap(same -> runs(same, text, caveats.toList()).stream())
        .toList();
  }

  private static List<Timing> fromTables(String text, Caveats caveats) {
    List<Timing> timings = new ArrayList<>();
    for (TextTable table : TextTable.find(text, TABLE, caveats)) {
      for (Column column : table.columns()) {
        boolean timed =
            table.size() > 0
                && (Unit.seconds(table.unit(column)) != null
                    || (table.unit(column).isEmpty() && TimingLines.speaksOfTime(column.label())));
        for (int i = 0; timed && i < table.size(); i++) {
          Integer rank = table.rank(i, table.key());
          double time = table.number(i, column);
          if (rank != null && time >= 0) {
            Double unit = Unit.seconds(table.unit(i, column));
            timings.add(new Timing(rank, column.label(), time, unit));
          }
        }
      }
      table.reportUnread();
    }
    return timings;
  }

  /** A rank that comes again begins a further run. */
  private static List<Reading> runs(List<Timing> timings, String text, List<String> caveats) {
    boolean known = timings.stream().allMatch(timing -> timing.unitSeconds() != null);
    if (!known
        && timings.stream().map(t -> requireNonNullElse(t.unitSeconds(), 0.0)).distinct().count()
            > 2) {
      throw UserError.usage("some of its times have no unit, and the others have different ones");
    }
    List<SortedMap<Integer, Double>> runs = new ArrayList<>();
    SortedMap<Integer, Double> sums = new TreeMap<>();
    Map<Integer, Integer> counts = new HashMap<>();
    for (Timing timing : timings) {
      double time = timing.time() * (known ? requireNonNull(timing.unitSeconds()) : 1);
      if (runs.isEmpty()
          || runs.get(runs.size() - 1).containsKey(timing.rank())
          || endsAQuotation(runs, timing.rank(), time)) {
        runs.add(new TreeMap<>());
      }
      runs.get(runs.size() - 1).put(timing.rank(), time);
      sums.merge(timing.rank(), time, Double::sum);
      counts.merge(timing.rank(), 1, Integer::sum);
    }
    // Iterations follow one another, while quotations have text between them.
    boolean broken = text.lines().count() > timings.size();
    List<String> remarks = new ArrayList<>(caveats);
    runs =
        runs.size() > MOST_QUOTED_RUNS || !broken
            ? runs
            : Repeats.without(runs, run -> run.entrySet().stream());
    if (runs.size() > MOST_RUNS || runs.stream().anyMatch(run -> run.size() < 2)) {
      sums.replaceAll((rank, sum) -> sum / counts.getOrDefault(rank, 1));
      runs = List.of(sums);
      remarks.add(
          "Ranks have up to %d lines each, so each rank's time is the mean of its own."
              .formatted(Collections.max(counts.values())));
    }
    String label = timings.get(0).label();
    Activity activity = activity(label, text);
    return runs.stream()
        .map(times -> new RankTimes(label, activity, known, times, Paste.hasElision(text)))
        .map(times -> new Reading(Format.RANK_TIMES, times, remarks, Set.of()))
        .toList();
  }

  /** Whether the last run so far is some lines of an earlier one, and this time is not. */
  private static boolean endsAQuotation(
      List<SortedMap<Integer, Double>> runs, int rank, double time) {
    Set<?> last = runs.get(runs.size() - 1).entrySet();
    var whole =
        runs.stream().filter(run -> run.size() > last.size() && run.entrySet().containsAll(last));
    boolean few = last.size() > 1 && runs.size() <= MOST_QUOTED_RUNS;
    return few && whole.anyMatch(run -> !Objects.equals(run.get(rank), time));
  }

  private static Activity activity(String label, String text) {
    String words = label.replace('_', ' ');
    if (FILE_IO.matcher(words).find()) {
      return Activity.FILE_IO;
    } else if (WORK.matcher(words).find()) {
      return Activity.WORK;
    } else if (WAITING.matcher(words).find()) {
      return Activity.WAITING;
    }
    return text.contains("MPI_File_") ? Activity.FILE_IO : Activity.UNKNOWN;
  }
}
