package org.laggard.bench.scoreboard;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.laggard.schemas.FindingKind;

/**
 * Marks verdicts against what was planted. A fault is found by a finding of its kind that showed
 * after its onset. Every other finding is false, a second one about the same fault too. The culprit
 * is right when exactly the planted ranks and hosts were blamed, at every moment.
 */
final class Score {
  private static final double IN_TIME_SECONDS = 15;
  private static final Set<FindingKind> ABOUT_STARTUP =
      Set.of(FindingKind.SLOW_LAUNCH, FindingKind.SLOW_INIT);

  static final class Row {
    int faults;
    int falseFindings;
    int rightCulprits;
    int lifted;
    int resolved;
    final List<Double> secondsToVerdict = new ArrayList<>();

    int found() {
      return secondsToVerdict.size();
    }

    double precision() {
      return (double) found() / (found() + falseFindings);
    }

    double recall() {
      return (double) found() / faults;
    }

    double rightCulprit() {
      return (double) rightCulprits / found();
    }

    /** Of all faults, found or not. */
    double inTime() {
      return (double) secondsToVerdict.stream().filter(s -> s <= IN_TIME_SECONDS).count() / faults;
    }

    double medianSeconds() {
      return secondsToVerdict.stream().sorted().skip(found() / 2).findFirst().orElse(Double.NaN);
    }
  }

  final Row all = new Row();
  final List<String> mistakes = new ArrayList<>();
  int healthyRuns;
  int criticalOnHealthyRuns;

  private final Map<FindingKind, Row> byKind = new TreeMap<>();

  Score(List<Trial> trials) {
    trials.forEach(this::mark);
  }

  String table() {
    var text =
        new StringBuilder(
            """
            | kind | faults | false findings | precision | recall | right culprit | median time | within 15 s | resolved when lifted |
            |---|---|---|---|---|---|---|---|---|
            """);
    byKind.forEach((kind, row) -> text.append(line("`" + name(kind) + "`", row)));
    return text.append(line("all", all))
        .append(
            "\n%d healthy and look-alike runs had %d critical findings.\n"
                .formatted(healthyRuns, criticalOnHealthyRuns))
        .toString();
  }

  private void mark(Trial trial) {
    var verdicts = new ArrayList<>(trial.verdicts());
    verdicts.removeIf(verdict -> ABOUT_STARTUP.contains(verdict.kind()));
    FindingKind expected = trial.expected();
    if (expected == null) {
      healthyRuns++;
      criticalOnHealthyRuns += (int) verdicts.stream().filter(Sighting::critical).count();
    } else {
      Optional<Sighting> match =
          verdicts.stream()
              .filter(
                  verdict ->
                      verdict.kind() == expected && verdict.seenMillis() > trial.onsetMillis())
              .findFirst();
      rows(expected).forEach(row -> row.faults++);
      match.ifPresent(verdicts::remove);
      match.ifPresentOrElse(verdict -> markFound(trial, verdict), () -> mistake(trial, "missed"));
    }
    for (Sighting verdict : verdicts) {
      rows(verdict.kind()).forEach(row -> row.falseFindings++);
      mistake(trial, "false " + name(verdict.kind()) + ": " + verdict.summary());
    }
  }

  private void markFound(Trial trial, Sighting verdict) {
    double seconds = (verdict.seenMillis() - trial.onsetMillis()) / 1000.0;
    boolean right =
        verdict.ranks().equals(Set.copyOf(trial.ranks()))
            && verdict.hosts().equals(Set.copyOf(trial.hosts()));
    Long lift = trial.liftMillis();
    Long gone = verdict.goneMillis();
    // The end of the job resolves everything, so that does not count.
    boolean resolved = lift != null && gone != null && gone >= lift && gone < trial.endMillis();
    for (Row row : rows(verdict.kind())) {
      row.secondsToVerdict.add(seconds);
      row.rightCulprits += right ? 1 : 0;
      row.lifted += lift != null ? 1 : 0;
      row.resolved += resolved ? 1 : 0;
    }
    if (!right) {
      mistake(
          trial,
          "blamed "
              + verdict.ranks()
              + " "
              + verdict.hosts()
              + ", not "
              + trial.ranks()
              + " "
              + trial.hosts());
    }
    if (seconds > IN_TIME_SECONDS) {
      mistake(trial, "named after " + Math.round(seconds) + " s");
    }
    if (lift != null && !resolved) {
      mistake(
          trial, gone != null && gone < lift ? "resolved before it was lifted" : "not resolved");
    }
  }

  private void mistake(Trial trial, String what) {
    mistakes.add(trial.job() + " (" + trial.title() + "): " + what);
  }

  private List<Row> rows(FindingKind kind) {
    return List.of(all, byKind.computeIfAbsent(kind, key -> new Row()));
  }

  private static String name(FindingKind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  private static String line(String name, Row row) {
    return String.format(
            Locale.ROOT,
            "| %s | %d | %d | %.2f | %.2f | %.2f | %.0f s | %.2f | %d of %d |\n",
            name,
            row.faults,
            row.falseFindings,
            row.precision(),
            row.recall(),
            row.rightCulprit(),
            row.medianSeconds(),
            row.inTime(),
            row.resolved,
            row.lifted)
        .replaceAll("NaN( s)?", "-");
  }
}
