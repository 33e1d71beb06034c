package org.laggard.bench.scoreboard;

import static org.laggard.schemas.FindingKind.BAD_NODE;
import static org.laggard.schemas.FindingKind.IMBALANCE;
import static org.laggard.schemas.FindingKind.SERIAL_SECTION;
import static org.laggard.schemas.FindingKind.SLOW_TRANSPORT;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.laggard.schemas.FindingKind;

/**
 * Marks verdicts against what was planted. A fault is found by a finding of its kind that showed
 * after its onset. Every other finding is false, a second one about the same fault too, unless the
 * application's own timers bear it out. The culprit is right when exactly the planted ranks and
 * hosts were blamed, at every moment.
 */
final class Score {
  private static final double IN_TIME_SECONDS = 15;

  /** A job's end resolves its findings, and its ranks end a moment before its launcher. */
  private static final long ENDING_MILLIS = 3_000;

  /** So many jobs must truly have been held back by a host for it to be called bad. */
  private static final int JOBS_AGAINST_A_HOST = 3;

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

    /** The time within which this percentage of all faults was named; infinite if it never was. */
    double secondsToName(int percent) {
      long needed = Math.max(1, (long) Math.ceil(faults * percent / 100.0));
      return secondsToVerdict.stream()
          .sorted()
          .skip(needed - 1)
          .findFirst()
          .orElse(Double.POSITIVE_INFINITY);
    }
  }

  final Row all = new Row();
  final List<String> mistakes = new ArrayList<>();

  /** Findings that nobody planted, and that are neither found faults nor false. */
  final List<String> borneOut = new ArrayList<>();

  /** The jobs that had a mistake, other than a late verdict. */
  final Set<String> misjudged = new TreeSet<>();

  int healthyRuns;
  int criticalOnHealthyRuns;

  private final Map<FindingKind, Row> byKind = new TreeMap<>();

  Score(List<Trial> trials, List<Accusation> accusations) {
    trials.forEach(this::mark);
    markBadNodes(trials, accusations);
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
      if (isBorneOut(trial, verdict)) {
        borneOut.add(
            about(trial, name(verdict.kind()) + ", as its timers say: " + verdict.summary()));
      } else {
        rows(verdict.kind()).forEach(row -> row.falseFindings++);
        mistake(trial, "false " + name(verdict.kind()) + ": " + verdict.summary());
      }
    }
    Ending ending = trial.ending();
    String said = ending == null ? "" : ending.words();
    if (trial.words() != null && !Pattern.compile(trial.words()).matcher(said).find()) {
      mistake(trial, "no '" + trial.words() + "' in: " + said.replace('\n', ' '));
    }
  }

  /** A planted fault makes the load uneven, so there the timers excuse no imbalance. */
  private static boolean isBorneOut(Trial trial, Sighting verdict) {
    Timers timers = trial.timers();
    return timers != null
        && ((verdict.kind() == IMBALANCE && trial.expected() == null && timers.showImbalance())
            || (verdict.kind() == SERIAL_SECTION && timers.showSerialSection()));
  }

  /** Faults that are planted one by one fall on few hosts, and may rightly convict those too. */
  private void markBadNodes(List<Trial> trials, List<Accusation> accusations) {
    var unmatched = new ArrayList<>(accusations);
    Map<String, List<Trial>> planted =
        trials.stream()
            .filter(Trial::onBadNode)
            .collect(Collectors.groupingBy(trial -> trial.round() + trial.hosts()));
    for (List<Trial> series : planted.values()) {
      if (series.size() >= JOBS_AGAINST_A_HOST) {
        markBadNode(series.get(JOBS_AGAINST_A_HOST - 1), unmatched);
      }
    }
    for (Accusation one : unmatched) {
      long trueWitnesses =
          trials.stream()
              .filter(
                  trial -> one.jobs().contains(trial.job()) && trial.hosts().contains(one.host()))
              .count();
      String what = "bad_node " + one.host() + ", from " + one.jobs();
      if (trueWitnesses >= JOBS_AGAINST_A_HOST) {
        borneOut.add(what + ", whose faults were planted there");
      } else {
        rows(BAD_NODE).forEach(row -> row.falseFindings++);
        mistakes.add("false " + what);
      }
    }
  }

  /** {@code last} is the job whose fault gives the evidence that was still lacking. */
  private void markBadNode(Trial last, List<Accusation> unmatched) {
    Optional<Accusation> match =
        unmatched.stream()
            .filter(one -> one.jobs().contains(last.job()) && last.hosts().contains(one.host()))
            .findFirst();
    rows(BAD_NODE).forEach(row -> row.faults++);
    if (match.isEmpty()) {
      mistake(last, "missed bad_node");
      return;
    }
    unmatched.remove(match.get());
    for (Row row : rows(BAD_NODE)) {
      row.secondsToVerdict.add((match.get().seenMillis() - last.onsetMillis()) / 1000.0);
      row.rightCulprits++;
    }
  }

  private void markFound(Trial trial, Sighting verdict) {
    double seconds = (verdict.seenMillis() - trial.onsetMillis()) / 1000.0;
    boolean right =
        verdict.ranks().equals(Set.copyOf(trial.ranks()))
            && (verdict.kind() == SLOW_TRANSPORT
                || verdict.hosts().equals(Set.copyOf(trial.hosts())));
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
      mistakes.add(about(trial, "named after " + Math.round(seconds) + " s"));
    }
    boolean closedEarly = gone != null && gone < trial.endMillis() - ENDING_MILLIS;
    if (verdict.kind() == IMBALANCE && lift == null && (closedEarly || verdict.reopened())) {
      mistake(trial, "not open to the end");
    }
    if (lift != null && !resolved) {
      mistake(
          trial, gone != null && gone < lift ? "resolved before it was lifted" : "not resolved");
    }
  }

  private void mistake(Trial trial, String what) {
    misjudged.add(trial.job());
    mistakes.add(about(trial, what));
  }

  private static String about(Trial trial, String what) {
    return trial.job() + " (" + trial.title() + "): " + what;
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
