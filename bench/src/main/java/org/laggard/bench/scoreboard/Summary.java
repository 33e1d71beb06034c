package org.laggard.bench.scoreboard;

import static org.laggard.schemas.FindingKind.IMBALANCE;
import static org.laggard.schemas.FindingKind.STALL;
import static org.laggard.schemas.FindingKind.STRAGGLER;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.FindingKind;

/** The figures about real applications and field jobs that go below the table. */
final class Summary {
  private static final long NAMING_MILLIS = 10_000;

  private Summary() {}

  static String of(List<Trial> trials) {
    List<Trial> real = trials.stream().filter(trial -> trial.belongsTo("real")).toList();
    return slowRanks(expecting(real, STRAGGLER))
        + plantedFunctions(expecting(real, STRAGGLER))
        + stoppedRanks(expecting(real, STALL))
        + healthy(expecting(real, null))
        + field(trials.stream().filter(trial -> trial.belongsTo("field")).toList())
        + againstOwnTimers(trials);
  }

  private static String slowRanks(List<Trial> trials) {
    Score.Row row = score(trials).all;
    return trials.isEmpty()
        ? ""
        : String.format(
            Locale.ROOT,
            "Slow ranks in real applications: %d runs, %d missed, %d wrong culprits; median %s, 90th percentile %s.\n",
            row.faults,
            row.faults - row.found(),
            row.found() - row.rightCulprits,
            time(row, 50),
            time(row, 90));
  }

  static long namedInTime(List<Trial> trials) {
    return trials.stream()
        .filter(
            trial ->
                trial.verdicts().stream()
                    .anyMatch(
                        verdict ->
                            "planted_slowdown".equals(verdict.function())
                                && verdict.namedMillis() - verdict.seenMillis() <= NAMING_MILLIS))
        .count();
  }

  private static String plantedFunctions(List<Trial> trials) {
    return trials.isEmpty()
        ? ""
        : "The planted function was named first, within 10 s of the finding, in %d of them.\n"
            .formatted(namedInTime(trials));
  }

  private static String stoppedRanks(List<Trial> trials) {
    return trials.isEmpty()
        ? ""
        : String.format(
            Locale.ROOT,
            "Stopped ranks in real applications: %d runs; longest %s.\n",
            trials.size(),
            time(score(trials).all, 100));
  }

  private static String healthy(List<Trial> trials) {
    Score score = score(trials);
    long millis = trials.stream().mapToLong(trial -> trial.endMillis() - trial.onsetMillis()).sum();
    return trials.isEmpty()
        ? ""
        : String.format(
            Locale.ROOT,
            "Healthy real applications: %d runs, %.0f minutes; %d false findings, and %d that their timers bear out.\n",
            trials.size(),
            millis / 60e3,
            score.all.falseFindings,
            score.borneOut.size());
  }

  private static String field(List<Trial> trials) {
    return trials.isEmpty()
        ? ""
        : String.format(
            Locale.ROOT,
            "Field jobs: %d of %d got their verdict.\n",
            trials.size() - score(trials).misjudged.size(),
            trials.size());
  }

  /** Of the jobs that nothing disturbed from outside. */
  private static String againstOwnTimers(List<Trial> trials) {
    var rows = new StringBuilder();
    for (Trial trial : trials) {
      Timers timers = trial.timers();
      Ending ending = trial.ending();
      if (timers != null
          && ending != null
          && (trial.expected() == null || trial.expected() == IMBALANCE)) {
        rows.append(comparison(trial, "load balance", ending.loadBalance(), timers.loadBalance()));
        rows.append(
            comparison(trial, "imbalance", ending.imbalanceShare(), timers.imbalanceShare()));
      }
    }
    return rows.isEmpty()
        ? ""
        : "\n| job | figure | in the report | by its own timers | points apart |\n|---|---|---|---|---|\n"
            + rows;
  }

  private static String comparison(
      Trial trial, String figure, @Nullable Double reported, @Nullable Double own) {
    return reported == null || own == null
        ? ""
        : String.format(
            Locale.ROOT,
            "| %s (%s) | %s | %.1f%% | %.1f%% | %+.1f |\n",
            trial.job(),
            trial.title(),
            figure,
            100 * reported,
            100 * own,
            100 * (reported - own));
  }

  private static List<Trial> expecting(List<Trial> trials, @Nullable FindingKind kind) {
    return trials.stream().filter(trial -> trial.expected() == kind).toList();
  }

  private static Score score(List<Trial> trials) {
    return new Score(trials, List.of());
  }

  private static String time(Score.Row row, int percent) {
    double seconds = row.secondsToName(percent);
    return Double.isInfinite(seconds) ? "never" : String.format(Locale.ROOT, "%.1f s", seconds);
  }
}
