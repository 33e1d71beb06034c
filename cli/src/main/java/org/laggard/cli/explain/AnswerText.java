package org.laggard.cli.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.laggard.analysis.offline.Answer;
import org.laggard.analysis.offline.Benchmark;
import org.laggard.analysis.offline.Explanation;
import org.laggard.analysis.offline.Profile;
import org.laggard.analysis.offline.RankTimes;
import org.laggard.analysis.offline.SizeTable;
import org.laggard.analysis.offline.Words;
import org.laggard.report.content.LaunchTree;
import org.laggard.report.content.Section;
import org.laggard.report.content.Table;
import org.laggard.report.terminal.Terminal;
import org.laggard.schemas.Finding;
import org.laggard.schemas.Units;

/** An answer in a terminal: for each run its findings, notes and figures, then the comparison. */
final class AnswerText {
  private static final int MOST_PLOTTED = 3;
  private static final int MOST_CALLS = 5;

  private AnswerText() {}

  static void write(Answer answer, Terminal terminal) {
    for (Explanation run : answer.runs()) {
      terminal.heading(
          "%s: %s%s, %s"
              .formatted(
                  run.name(),
                  run.format().description(),
                  run.ranks() == null ? "" : ", " + Units.count(run.ranks(), "rank"),
                  run.findings().isEmpty()
                      ? "no findings"
                      : Units.count(run.findings().size(), "finding")));
      terminal.findings(run.findings());
      terminal.section(notes("What it shows", run.notes()));
      figures(run).forEach(terminal::section);
    }
    terminal.section(notes("Compared", answer.comparisonNotes()));
    terminal.findings(answer.comparisonFindings());
  }

  private static Section notes(String title, List<String> notes) {
    Section section = new Section(title);
    Table list = new Table().text("").prose("");
    notes.forEach(note -> list.row("-", note));
    return notes.isEmpty() ? section : section.show(list);
  }

  private static List<Section> figures(Explanation run) {
    List<Section> sections = new ArrayList<>();
    if (run.measurements() instanceof Benchmark benchmark) {
      sections.addAll(curves(benchmark.tables(), run.findings()));
    } else if (run.measurements() instanceof Profile profile) {
      profile.sizes().forEach(table -> sections.add(CurvePlot.of(table)));
      sections.add(RankPlot.of(profile));
      sections.add(calls(profile));
    } else if (run.measurements() instanceof RankTimes times) {
      sections.add(RankPlot.of(times));
    } else if (run.launch() != null) {
      sections.add(new Section("Launch tree").show(new LaunchTree(run.launch()).table()));
    }
    return sections;
  }

  /** Of many tables, all are listed, and the first and those with findings are plotted. */
  private static List<Section> curves(List<SizeTable> tables, List<Finding> findings) {
    if (tables.size() <= MOST_PLOTTED) {
      return tables.stream().map(CurvePlot::of).toList();
    }
    Stream<SizeTable> named =
        tables.stream()
            .filter(
                table ->
                    findings.stream().anyMatch(f -> f.getSummary().startsWith(table.name() + " ")));
    return Stream.concat(
            Stream.of(CurvePlot.overview(tables)),
            Stream.concat(Stream.of(tables.get(0)), named)
                .distinct()
                .limit(MOST_PLOTTED)
                .map(CurvePlot::of))
        .toList();
  }

  private static Section calls(Profile profile) {
    Table table = new Table().text("Call").number("Per rank", "% of MPI");
    for (Profile.Call call :
        profile.calls().subList(0, Math.min(MOST_CALLS, profile.calls().size()))) {
      table.row(
          call.call() + (call.site() == null ? "" : ", site " + call.site()),
          call.secondsPerRank() == null ? null : Words.seconds(call.secondsPerRank()),
          call.percentOfMpi() == null ? null : Words.figure(call.percentOfMpi()));
    }
    Section section = new Section("Calls");
    return profile.calls().isEmpty() ? section : section.show(table);
  }
}
