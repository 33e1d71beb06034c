package org.laggard.report.content;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Job;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Units;

/** A {@link Comparison} in words: how much longer, where that time went, and what changed. */
public final class ComparisonText {
  /** Runs of one job differ by about this much from noise alone. */
  private static final double SAME_LENGTH = 0.03;

  private static final int ROWS_SHOWN = 8;

  private final JobReport a;
  private final JobReport b;
  private final Comparison comparison;
  private final Table runs = new Table().text("").number("A", "B");

  public ComparisonText(Job a, Job b) {
    this.a = a.report();
    this.b = b.report();
    this.comparison = Comparison.of(a, b);
    describeRuns();
  }

  public String headline() {
    String lengths =
        Units.seconds(b.getWallSeconds()) + " against " + Units.seconds(a.getWallSeconds());
    String first = "A (" + label(a) + ")";
    String second = "B (" + label(b) + ")";
    if (a.getState() != RunState.FINISHED || b.getState() != RunState.FINISHED) {
      return "%s is %s and %s is %s, so their lengths (%s) do not say which is faster."
          .formatted(
              second, Wording.words(b.getState()), first, Wording.words(a.getState()), lengths);
    } else if (Math.abs(comparison.extraSeconds()) <= SAME_LENGTH * a.getWallSeconds()) {
      return "%s took about as long as %s: %s.".formatted(second, first, lengths);
    }
    return "%s took %s than %s: %s.%s"
        .formatted(
            second,
            Units.moreOrLess(a.getWallSeconds(), b.getWallSeconds()),
            first,
            lengths,
            mainDifference());
  }

  public List<Section> sections() {
    return List.of(
        new Section("The two runs").show(runs).show(verdicts()),
        new Section("Where the difference went").show(parts("Part", comparison.time())),
        changes(),
        new Section("Functions that changed most, per rank")
            .show(parts("Function", comparison.functions().stream().limit(ROWS_SHOWN).toList())),
        new Section("Transfers that changed most").show(transfers()),
        new Section("MPI calls that changed most, per rank")
            .show(parts("Call", comparison.calls().stream().limit(ROWS_SHOWN).toList())));
  }

  private String name(JobReport run) {
    return new ShortNames(List.of(a.getJob(), b.getJob())).of(run.getJob());
  }

  private String label(JobReport run) {
    return name(run)
        + (a.getJob().equals(b.getJob()) ? ", run " + JobList.shortId(run.getRunId()) : "");
  }

  private String mainDifference() {
    double direction = Math.signum(comparison.extraSeconds());
    return comparison.time().stream()
        .filter(part -> direction * Comparison.orZero(part.change()) > 0)
        .max(Comparator.comparingDouble(part -> direction * Comparison.orZero(part.change())))
        .map(
            part ->
                " The largest difference is under %s: %s."
                    .formatted(part.name(), signed(part.change())))
        .orElse("");
  }

  private void describeRuns() {
    both("Job", run -> Cell.of(name(run)).linked(Links.job(run.getRunId())));
    both("Run", run -> JobList.shortId(run.getRunId()));
    both("Started", run -> Wording.moment(run.getStartedAt()));
    both("Ranks", JobReport::getRanks);
    both("Nodes", JobReport::getNodes);
    both(
        "Used",
        run -> run.getCoreHours().getUsed(),
        used -> used > 0 ? Units.briefCoreTime(used) : null);
    both("Parallel efficiency", run -> EfficiencyText.parallel(run).text());
    both("Sent within nodes", run -> run.getTraffic().getWithinNodeBytes(), Units::bytes);
    both("Sent between nodes", run -> run.getTraffic().getBetweenNodesBytes(), Units::bytes);
    both("MPI-IO, slowest rank", JobReport::getFileIo, io -> Units.seconds(io.getSlowestSeconds()));
    both("MPI-IO throughput", JobReport::getFileIo, FileText::rate);
  }

  private Table verdicts() {
    return Table.facts()
        .fact("A", Cell.of(comparison.a().verdict()).toned(Verdict.of(a).tone()))
        .fact("B", Cell.of(comparison.b().verdict()).toned(Verdict.of(b).tone()));
  }

  private <T> void both(
      String label, Function<JobReport, @Nullable T> part, Function<T, @Nullable String> text) {
    both(label, run -> Optional.ofNullable(part.apply(run)).map(text).orElse(null));
  }

  /** A row that is unknown for both runs is left out. */
  private void both(String label, Function<JobReport, @Nullable Object> figure) {
    Cell first = Cell.of(figure.apply(a));
    Cell second = Cell.of(figure.apply(b));
    if (!first.text().equals(Cell.UNKNOWN) || !second.text().equals(Cell.UNKNOWN)) {
      runs.row(label, first, second);
    }
  }

  private Section changes() {
    Section section = new Section("What changed");
    if (comparison.changes().isEmpty()) {
      return section.say(
          "Nothing that both runs recorded. Input files and arguments are not recorded.");
    }
    Table facts = Table.facts();
    comparison.changes().forEach(one -> facts.fact(one.what(), one.a() + "  ->  " + one.b()));
    return section.show(facts);
  }

  private static Table parts(String heading, List<Comparison.Part> parts) {
    Table table = new Table().text(heading).number("A", "B", "Change");
    for (Comparison.Part part : parts) {
      table.row(
          part.name(),
          Cell.seconds(part.aSeconds()),
          Cell.seconds(part.bSeconds()),
          signed(part.change()));
    }
    return table;
  }

  private Table transfers() {
    Table table = new Table().text("Transfers").number("Each in A", "Each in B", "Change in each");
    table.number("Per rank").prose("");
    for (Comparison.Transfer transfer :
        comparison.transfers().stream().limit(ROWS_SHOWN).toList()) {
      Comparison.Side first = transfer.a();
      Comparison.Side second = transfer.b();
      table.row(
          transfer.name(),
          first == null ? null : Units.seconds(first.secondsEach()),
          second == null ? null : Units.seconds(second.secondsEach()),
          first == null || second == null
              ? null
              : Units.moreOrLess(first.secondsEach(), second.secondsEach()),
          signed(transfer.change()),
          first == null || second == null
              ? "only in " + (first == null ? "B" : "A")
              : how(first, second));
    }
    return table;
  }

  private static String how(Comparison.Side first, Comparison.Side second) {
    if (!first.completion().equals(second.completion())) {
      return first.completion() + " -> " + second.completion();
    }
    return first.count() == second.count()
        ? ""
        : Units.count(first.count()) + " -> " + Units.count(second.count()) + " of them";
  }

  private static String signed(@Nullable Double seconds) {
    return (seconds != null && seconds > 0 ? "+" : "") + Cell.seconds(seconds).text();
  }
}
