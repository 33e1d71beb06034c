package org.laggard.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.laggard.explain.Outputs.NO_HINTS;
import static org.laggard.explain.Outputs.answer;
import static org.laggard.explain.Outputs.column;
import static org.laggard.explain.Outputs.explain;
import static org.laggard.explain.Outputs.notes;
import static org.laggard.explain.Outputs.tables;
import static org.laggard.schemas.FindingKind.FAILED_RUN;
import static org.laggard.schemas.FindingKind.POLLING;
import static org.laggard.schemas.FindingKind.SLOW_IO;
import static org.laggard.schemas.FindingKind.SLOW_LAUNCH;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.explain.answer.AnswerJson;
import org.laggard.explain.answer.AnswerText;
import org.laggard.explain.judge.Answer;
import org.laggard.explain.judge.Explanation;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.SizeTable;
import org.laggard.report.terminal.Terminal;
import org.laggard.schemas.Finding;

/** Tables with what people leave around them, and leave out of them. */
class PastesTest {
  private static final String TWO_WAYS =
      "size   FIRST   SECOND\n4K     3 ms    5 ms\n64K    30 ms   52 ms\n";

  @Test
  void proseAfterATableIsNoRowAndNoTable() {
    Explanation run =
        explain(
            TWO_WAYS.replace("SECOND", "POLLED")
                + "16K takes 9 ms too, but why does the\nsize  matter to those times at all, between\n4k and 64k or above?\n");

    assertThat(tables(run)).extracting(table -> table.rows().size()).containsExactly(2, 2);
    assertThat(run.findings()).extracting(Finding::getKind).containsExactly(POLLING);
    assertThat(notes(run)).doesNotContain("left out");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s:", "// %s", "Here is %s, as I wrote it:"})
  void aListingSaysWhichColumnPolls(String heading) {
    String listings =
        heading.formatted("Second")
            + "\n  do {\n\n    MPI_Test(&r, &flag, &s);\n  } while (!flag);\n"
            + heading.formatted("First")
            + "\n  MPI_Wait(&r, &s);\n\n";

    assertThat(explain(listings + TWO_WAYS).findings())
        .singleElement()
        .matches(
            finding -> finding.getKind() == POLLING && finding.getSummary().startsWith("SECOND"));
  }

  @Test
  void twoRunsInOneFileGiveOneVerdictEverywhere() {
    Answer answer =
        answer(NO_HINTS, "old driver\n" + osu("Latency", 1) + "new driver\n" + osu("Latency", 4));
    var text = new StringWriter();
    AnswerText.write(answer, new Terminal(new PrintWriter(text), 400, false));

    assertThat(text.toString())
        .startsWith("file1: OSU benchmark, 1 finding")
        .contains("(new driver), against file1 (old driver)");
    assertThat(AnswerJson.of(answer)).contains("slow_transfer");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "$ mpirun -np 8 osu_bcast | $ mpirun -np 512 osu_bcast",
        "$ srun -n 8 -N 1 osu_bcast | $ srun -n 8 -N 8 osu_bcast",
        "mpiexec -hosts a,a osu_bcast | mpiexec -hosts a,b osu_bcast",
        "With 16 ranks: | With 64 ranks:",
        "intra-node | inter-node"
      })
  void runsOfAnotherSizeOrPlacementAreNoRepeats(String first, String second) {
    assertThat(
            answer(
                    NO_HINTS,
                    first
                        + "\n"
                        + osu("Broadcast Latency", 1)
                        + second
                        + "\n"
                        + osu("Broadcast Latency", 5))
                .findings())
        .isEmpty();
  }

  @Test
  void aCommandLineGivesTheRanksAndWhatDiffers() {
    Explanation run =
        explain(
            "mpirun -n 2 osu_latency\n"
                + osu("Latency", 1)
                + "mpirun -n 2 \\\n --mca btl tcp osu_latency\n"
                + osu("Latency", 9));

    assertThat(tables(run)).extracting(SizeTable::ranks).containsExactly(2, 2);
    assertThat(run.findings().get(0).getSummary())
        .endsWith("Only its command has `--mca btl tcp`.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "# OSU MPI Gather Latency Test v7.1/# Size  Avg Latency(us)  Validation/64  3.20  Pass/128  3.41  Fail | validation failed at 128 B",
        "# Benchmarking Bcast/#bytes #repetitions  t_avg[usec]  defects/4  1000  1.20  0.00/8  1000  1.30  2.00 | validation failed at 8 B",
        "# Benchmarking Bcast/#bytes #repetitions  t_avg[usec]/4  1000  1.20/3: Error Bcast,size = 8,sample #0 | the data were wrong",
        "# OSU MPI Latency Test v7.1/# Size  Latency (us)/mpirun noticed that process rank 1 exited on signal 11 | the run aborted"
      })
  void wrongDataOrAnAbortIsAFinding(String lines, String words) {
    assertThat(explain(lines.replace('/', '\n') + "\n").findings())
        .singleElement()
        .matches(
            finding -> finding.getKind() == FAILED_RUN && finding.getSummary().contains(words));
  }

  @ParameterizedTest
  @EnumSource(names = {"AS_PRINTED", "SINGLE_SPACES", "TABS", "IN_A_POST"})
  void readsNcclTestsWithItsUnitsAndGroups(Saving saving) {
    String printed =
        """
        #  Rank  0 Group  0 Pid 411 on gpu1 device  0 [0x07] A100
        #  Rank  1 Group  0 Pid 412 on gpu1 device  1 [0x0f] A100
        #                                   out-of-place                   in-place
        #     size     count   type  redop  root    time  algbw  busbw #wrong    time  algbw  busbw #wrong
        #      (B) (elements)                       (us) (GB/s) (GB/s)           (us) (GB/s) (GB/s)
            131072     32768  float    sum    -1   20.48   6.40   6.40      0   20.00   6.55   6.55      0
           2097152    524288  float    sum    -1   64.00  32.77  32.77      0   65.50  32.02  32.02      0
        """;
    List<SizeTable> tables = tables(explain(saving.apply(printed)));

    assertThat(tables)
        .extracting(SizeTable::name)
        .containsExactly("out-of-place on 2 ranks", "in-place on 2 ranks");
    assertThat(column(tables.get(0), Measure.MICROSECONDS)).containsExactly(20.48, 64.0);
    assertThat(column(tables.get(0), Measure.MEGABYTES_PER_SECOND).get(1))
        .isCloseTo(32770, within(0.1));
  }

  @Test
  void countsTheRanksOfAnMpipReportWhoseRowsWereLeftOut() {
    Explanation run =
        explain(
            """
            @--- MPI Time (seconds) ---
            Task    AppTime    MPITime     MPI%
               0         50         10    20.00
               1         50       10.1    20.20
            [...]
               *   5.12e+04   1.02e+04    20.00
            @--- Aggregate Time (top twenty, descending, milliseconds) ---
            Call    Site       Time    App%    MPI%     COV
            Bcast      2   8.19e+06   16.00   80.00    0.02
            """);

    assertThat(run.ranks()).isEqualTo(1024);
    assertThat(run.efficiency()).isNull();
    assertThat(notes(run))
        .contains("Only 2 ranks are listed", "8 s per rank")
        .doesNotContain("no laggard");
  }

  @Test
  void givesNoTimePerRankThatIsLongerThanTheRun() {
    Explanation run =
        explain(Printer.APS.print(List.of(900_000, 100)), new Hints(2, 60.0, null, null));

    assertThat(column(tables(run).get(0), Measure.SECONDS_PER_RANK)).containsOnlyNulls();
    assertThat(notes(run)).contains("longer than the run");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Fri Jan  9 14:03:55 2026[1,0]<stdout>:",
        "Fri Jan 19 14:03:55 2026<stdout>:",
        "[Fri Jan  9 14:03:55 2026][prterun-n1-77@1,0]<stdout>: ",
        "  0: ",
        "[0] ",
        "> 0: 14:03:55 "
      })
  void takesOffALaunchersPrefix(String prefix) {
    for (Printer printer : Printer.values()) {
      List<Integer> times = List.of(120, 130, 150, 190, 260);

      assertThat(Printer.hundredths(explain(printer.print(times).replaceAll("(?m)^", prefix))))
          .isEqualTo(times);
    }
  }

  @Test
  void readsLinesOfLabelsWithUnitsAndValues() {
    String lines =
        "Transfer size (B): 512, Time (ms): 0.004, Bandwidth (GB/s): 0.128\nTransfer size (B): 8192, Time (ms): 0.008, Bandwidth (GB/s): 1.024\n";

    assertThat(column(lines, Measure.MICROSECONDS).get(1)).isCloseTo(8, within(1e-9));
    assertThat(column(lines, Measure.MEGABYTES_PER_SECOND)).containsExactly(128.0, 1024.0);
  }

  @Test
  void namesTheLaggardFromTimeInCollectives() {
    Explanation run =
        explain(
            "| Rank  LifeTime(sec) CollOp Time(sec)  CollOp Time(%)\n 0002  50.00  30.00  60.00\n 0000  50.00  29.00  58.00\n 0001  50.00  1.00  2.00\n");

    assertThat(run.findings())
        .singleElement()
        .matches(
            finding ->
                finding.getRanks().equals(List.of(1))
                    && finding.getSummary().contains("outside collectives"));
    assertThat(run.mpiPercent()).isNull();
  }

  @Test
  void judgesATimedLaunchThatHasNoTrace() {
    Answer answer =
        answer(
            NO_HINTS,
            "$ time mpiexec -n 2 hostname\na1\na2\n\nreal 0m0.400s\n$ time mpiexec -n 3 hostname\na1\na2\na3\n\nreal 0m45.100s\n");

    assertThat(answer.findings())
        .singleElement()
        .matches(
            finding ->
                finding.getKind() == SLOW_LAUNCH
                    && finding.getAdvice().contains("I_MPI_HYDRA_DEBUG=1"));
    assertThat(answer.comparisonNotes().get(0)).contains("on 2 hosts", "on 3 hosts");
  }

  @Test
  void putsACliffWhereTheFallBegins() {
    Explanation run =
        explain(
            "# Benchmarking Exchange\n# #processes = 8\n#bytes #repetitions  t_avg[usec]\n1024 10 2.00\n2048 10 3.90\n4096 10 14.00\n8192 10 70.00\n16384 10 150.00\n");

    assertThat(run.findings().get(0).getSummary())
        .contains("cliff at 4 KiB", "By 8 KiB it is down 78%");
  }

  @Test
  void findsAnOverallTimeFarOverItsParts() {
    Explanation run =
        explain(
            "# Benchmarking Iallreduce\n#bytes #repetitions t_ovrl[usec] t_pure[usec] t_CPU[usec] overlap[%]\n64 10 9000.00 12.00 13.00 0.00\n");

    assertThat(run.findings().get(0).getSummary()).contains("9 ms overall", "(pure)");
  }

  @ParameterizedTest
  @EnumSource
  void aThreadThatQuotesItsTablesGivesTheSameAnswer(Printer printer) {
    String table = printer.print(List.of(120, 130, 150, 190, 260, 400));
    String part = printer.print(List.of(120, 130, 150));
    String thread =
        "Hello,\n2 things puzzle me.\n"
            + table
            + "\nOn Monday you wrote:\n"
            + table.replaceAll("(?m)^", "> ")
            + "\nThanks.\n"
            + part.replaceAll("(?m)^", ">> ");

    assertThat(Printer.hundredths(explain(thread))).containsExactly(120, 130, 150, 190, 260, 400);
  }

  @Test
  void twoWritesPostedTwiceAreTwoRunsAndOneFinding() {
    String both =
        "A:\nRank 0 wrote in 1.5 s\nRank 1 wrote in 2.5 s\nB:\nRank 0 wrote in 4.5 s\nRank 1 wrote in 4.5 s\n";
    Answer answer = answer(NO_HINTS, both + "Once more:\n" + both);

    assertThat(answer.runs()).hasSize(2);
    assertThat(answer.findings()).extracting(Finding::getKind).containsExactly(SLOW_IO);
  }

  private static String osu(String test, int times) {
    return IntStream.of(1, 2, 4, 8)
        .mapToObj(size -> "%d    %d.00\n".formatted(1024 * size, times * (1 + size)))
        .collect(
            Collectors.joining(
                "", "# OSU MPI " + test + " Test v7.1\n# Size    Latency (us)\n", ""));
  }
}
