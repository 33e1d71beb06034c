package org.laggard.report.content;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Job;
import org.laggard.schemas.FileIo;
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

  public ComparisonText(Job a, Job b) {
    this.a = a.report();
    this.b = b.report();
    this.comparison = Comparison.of(a, b);
  }

  public String headline() {
    String lengths =
        Units.seconds(b.getWallSeconds()) + " against " + Units.seconds(a.getWallSeconds());
    String first = "A (" + JobList.shortened(a.getJob()) + ")";
    String second = "B (" + JobList.shortened(b.getJob()) + ")";
    if (a.getState() != RunState.FINISHED || b.getState() != RunState.FINISHED) {
      return "%s is %s and %s is %s, so their lengths (%s) do not say which is faster."
          .formatted(
              second, Figures.words(b.getState()), first, Figures.words(a.getState()), lengths);
    } else if (Math.abs(comparison.extraSeconds()) <= SAME_LENGTH * a.getWallSeconds()) {
      return "%s took about as long as %s: %s.".formatted(second, first, lengths);
    }
    return "%s took %s than %s: %s.%s"
        .formatted(
            second,
            Figures.moreOrLess(a.getWallSeconds(), b.getWallSeconds()),
            first,
            lengths,
            mainDifference());
  }

  public List<Section> sections() {
    return List.of(
        new Section("The two runs").show(runs()).show(verdicts()),
        new Section("Where the difference went").show(parts("Part", comparison.time())),
        changes(),
        new Section("Transfers that changed most").show(transfers()),
        new Section("MPI calls that changed most, per rank")
            .show(parts("Call", comparison.calls().stream().limit(ROWS_SHOWN).toList())));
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

  private Table runs() {
    Table table = new Table().text("").number("A", "B");
    both(table, "Job", run -> Cell.of(JobList.shortened(run.getJob())).linked(link(run)));
    both(table, "Run", run -> JobList.shortId(run.getRunId()));
    both(table, "Started", run -> Figures.moment(run.getStartedAt()));
    both(table, "Ranks", JobReport::getRanks);
    both(table, "Nodes", JobReport::getNodes);
    both(table, "Used", run -> hours(run.getCoreHours().getUsed()));
    both(table, "Parallel efficiency", run -> Figures.percent(run.getEfficiency().getParallel()));
    both(table, "Sent within nodes", run -> bytes(run.getTraffic().getWithinNodeBytes()));
    both(table, "Sent between nodes", run -> bytes(run.getTraffic().getBetweenNodesBytes()));
    both(
        table,
        "MPI-IO, slowest rank",
        run -> fileIo(run, io -> Units.seconds(io.getSlowestSeconds())));
    both(table, "MPI-IO throughput", run -> fileIo(run, FileText::rate));
    return table;
  }

  private Table verdicts() {
    return new FactList()
        .add("A", Cell.of(comparison.a().verdict()).toned(Verdict.of(a).tone()))
        .add("B", Cell.of(comparison.b().verdict()).toned(Verdict.of(b).tone()))
        .table();
  }

  /** A row that is unknown for both runs is left out. */
  private void both(Table table, String label, Function<JobReport, @Nullable Object> figure) {
    Cell first = Cell.of(figure.apply(a));
    Cell second = Cell.of(figure.apply(b));
    if (!first.text().equals(Cell.UNKNOWN) || !second.text().equals(Cell.UNKNOWN)) {
      table.row(label, first, second);
    }
  }

  private Section changes() {
    Section section = new Section("What changed");
    if (comparison.changes().isEmpty()) {
      return section.say(
          "Nothing that both runs recorded. Input files and arguments are not recorded.");
    }
    FactList facts = new FactList();
    comparison.changes().forEach(one -> facts.add(one.what(), one.a() + "  ->  " + one.b()));
    return section.show(facts.table());
  }

  private static Table parts(String heading, List<Comparison.Part> parts) {
    Table table = new Table().text(heading).number("A", "B", "Change");
    for (Comparison.Part part : parts) {
      table.row(
          part.name(),
          Figures.seconds(part.aSeconds()),
          Figures.seconds(part.bSeconds()),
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
              : Figures.moreOrLess(first.secondsEach(), second.secondsEach()),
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
    return (seconds != null && seconds > 0 ? "+" : "") + Figures.seconds(seconds);
  }

  private static @Nullable String hours(double coreHours) {
    return coreHours > 0 ? Figures.briefCoreTime(coreHours) : null;
  }

  private static @Nullable String bytes(@Nullable Long bytes) {
    return bytes == null ? null : Units.bytes(bytes);
  }

  private static @Nullable String fileIo(JobReport run, Function<FileIo, String> figure) {
    FileIo io = run.getFileIo();
    return io == null ? null : figure.apply(io);
  }

  private static String link(JobReport run) {
    return Links.job(run.getRunId());
  }
}
