package org.laggard.explain.answer;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.laggard.explain.judge.Answer;
import org.laggard.explain.judge.Explanation;
import org.laggard.explain.model.Benchmark;
import org.laggard.explain.model.Profile;
import org.laggard.explain.model.RankTimes;
import org.laggard.explain.model.SizeTable;
import org.laggard.report.content.LaunchTree;
import org.laggard.report.content.Section;
import org.laggard.report.content.Table;
import org.laggard.report.terminal.Terminal;
import org.laggard.schemas.Finding;
import org.laggard.schemas.Units;

/** An answer in a terminal: for each run its findings, notes and figures, then the comparison. */
public final class AnswerText {
  private static final int MOST_PLOTTED = 3;
  private static final int MOST_CALLS = 5;

  private AnswerText() {}

  public static void write(Answer answer, Terminal terminal) {
    int found = answer.findings().size();
    String verdict = ", " + (found == 0 ? "no findings" : Units.count(found, "finding"));
    boolean several = answer.runs().size() > 1;
    if (several) {
      terminal.heading(Units.count(answer.runs().size(), "run") + verdict);
      terminal.findings(answer.comparisonFindings());
      terminal.section(notes("Compared", answer.comparisonNotes()));
    }
    for (Explanation run : answer.runs()) {
      String ranks = run.ranks() == null ? "" : ", " + Units.count(run.ranks(), "rank");
      terminal.heading(
          run.name() + ": " + run.format().description() + ranks + (several ? "" : verdict));
      terminal.findings(run.findings());
      terminal.section(notes("What it shows", run.notes()));
      figures(run, terminal);
    }
  }

  private static Section notes(String title, List<String> notes) {
    Table list = Table.facts();
    notes.forEach(note -> list.row("-", note));
    return new Section(title).show(list);
  }

  private static void figures(Explanation run, Terminal terminal) {
    if (run.measurements() instanceof Benchmark benchmark) {
      curves(benchmark.tables(), run.findings(), terminal);
    } else if (run.measurements() instanceof Profile profile) {
      profile.sizes().forEach(table -> terminal.section(CurvePlot.of(table)));
      terminal.section(RankPlot.of(profile));
      terminal.section(calls(profile));
    } else if (run.measurements() instanceof RankTimes times) {
      terminal.section(RankPlot.of(times));
    } else if (run.launch() != null) {
      terminal.section(new Section("Launch tree").show(new LaunchTree(run.launch()).table()));
    }
  }

  /** Of many tables, all are listed, and the first and those with findings are plotted. */
  private static void curves(List<SizeTable> tables, List<Finding> findings, Terminal terminal) {
    Stream<SizeTable> plotted = tables.stream();
    if (tables.size() > MOST_PLOTTED) {
      terminal.section(CurvePlot.overview(tables));
      Predicate<SizeTable> named =
          table -> findings.stream().anyMatch(f -> f.getSummary().startsWith(table.name() + " "));
      plotted = plotted.filter(named.or(tables.get(0)::equals)).distinct();
    }
    plotted.limit(MOST_PLOTTED).map(CurvePlot::of).forEach(terminal::section);
  }

  private static Section calls(Profile profile) {
    Table table = new Table().text("Call").number("Per rank", "% of MPI");
    for (Profile.Call call : profile.calls().stream().limit(MOST_CALLS).toList()) {
      table.row(
          call.call() + (call.site() == null ? "" : ", site " + call.site()),
          call.secondsPerRank() >= 0 ? Units.preciseSeconds(call.secondsPerRank()) : null,
          Double.isFinite(call.percentOfMpi()) ? Units.precise(call.percentOfMpi()) : null);
    }
    return new Section("Calls").show(table);
  }
}
