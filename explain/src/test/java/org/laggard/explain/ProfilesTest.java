package org.laggard.explain;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.laggard.explain.Outputs.explain;
import static org.laggard.explain.Outputs.notes;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.laggard.explain.judge.Explanation;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.Profile;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;

/** APS and mpiP. */
class ProfilesTest {
  private static final String SIZES =
      """
      Message size(B)  Volume(MB)  Volume(%)  Transfers  Time(sec)  Time(%)
      500000           1.00E+08    40.00      200000000  100000.00  20.00
      """;
  private static final String SUMMARY =
      """
      | Summary information
        Number of ranks    : 32
        Elapsed Time:      200.00 s
        MPI Time:           80.00 s       40.00% of Elapsed Time
          MPI Imbalance:    50.00 s       25.00% of Elapsed Time
          Top 5 MPI functions (avg time):
              MPI_Waitall:  60.00 s       30.00% of Elapsed Time
              MPI_Bcast:     4.00 s        2.00% of Elapsed Time
        OpenMP Imbalance:    9.00 s        4.50% of Elapsed Time
      """;

  private static String mpip(double... mpiPercents) {
    return IntStream.range(0, mpiPercents.length)
        .mapToObj(
            rank ->
                String.format(Locale.ROOT, "%4d  100  %2$.1f  %2$.2f\n", rank, mpiPercents[rank]))
        .collect(
            joining(
                "",
                "@ mpiP\n@ MPI Task Assignment : 2 n2\n@--- MPI Time (seconds) ---\nTask AppTime MPITime MPI%\n",
                """
                   *  4e+02  150  37.50
                @--- Aggregate Time (top twenty, descending, milliseconds) ---
                Call      Site       Time    App%    MPI%   Count   COV
                Barrier      3    1.2e+05   30.00   80.00      40  0.10
                @--- End of Report ---
                """));
  }

  @Test
  void dividesATotalByRanksAndTransfers() {
    Explanation run = explain(SIZES, new Hints(250, 8000.0, null, null));

    assertThat(notes(run))
        .contains(
            "400 s per rank, 5.0% of the run, 500 µs per transfer, about 1,000 MB/s",
            "not of the run");
    assertThat(run.mpiPercent()).isEqualTo(25.0);
    assertThat(run.findings()).isEmpty();
  }

  @Test
  void asksForWhatTheTableLacks() {
    assertThat(notes(explain(SIZES))).contains("Give `--ranks`").doesNotContain("s per rank");
    assertThat(notes(explain(SIZES, new Hints(2, 60.0, null, null))))
        .contains("longer than the run itself");
  }

  @Test
  void zeroBytesAreReceivesAndWaits() {
    Explanation run =
        explain(
            "nodes,Message_size(B),Transfers,Time(sec),Time(%)\n1,0,1000000,50,95\n2,0,4000000,100,94\n",
            new Hints(8, null, null, null));

    assertThat(notes(run))
        .contains("every receive as 0 bytes", "50 µs each on 1 node and 25 µs each on 2 nodes");
    assertThat(Outputs.column(Outputs.tables(run).get(0), Measure.SECONDS_PER_RANK))
        .containsOnlyNulls();
  }

  @Test
  void joinsTablesThatAreCaptionedByNodes() {
    Explanation run = explain("1 node:\n" + SIZES + "\n4 nodes:\n" + SIZES);

    assertThat(Outputs.column(Outputs.tables(run).get(0), Measure.NODES)).containsExactly(1.0, 4.0);
    assertThat(notes(run)).doesNotContain("left out");
  }

  @Test
  void aSummaryShowsImbalanceButNamesNoRank() {
    Explanation run = explain(SUMMARY);

    assertThat(run.ranks()).isEqualTo(32);
    assertThat(run.mpiPercent()).isEqualTo(40.0);
    assertThat(((Profile) run.measurements()).calls())
        .extracting(Profile.Call::call)
        .containsExactly("MPI_Waitall", "MPI_Bcast");
    assertThat(run.findings())
        .extracting(Finding::getKind, Finding::getRanks)
        .containsExactly(tuple(FindingKind.IMBALANCE, List.of()));
  }

  @Test
  void imbalanceThatWasNotCollectedIsUnknown() {
    Explanation run = explain(SUMMARY.replaceFirst("50.00 s .*", "N/A*"));

    assertThat(run.findings()).isEmpty();
    assertThat(notes(run)).contains("unknown, not zero");
  }

  @Test
  void muchTimeInTestsIsPolling() {
    assertThat(explain(SUMMARY.replace("Waitall", "Testany")).findings())
        .extracting(Finding::getKind)
        .contains(FindingKind.POLLING);
  }

  @Test
  void readsApsCsvWithItsSplitHeadingsAndSummedElapsedTime() {
    Explanation run =
        explain(
            """
            Summary information
            Number of ranks;3
            Elapsed Time, s;30.00
            MPI Time, s;4.00
            MPI Time, % of Elapsed Time;40.00
            | MPI Time per Rank for all Ranks
            Rank;Elapsed Time(sec);    MPI;Time(sec);    MPI;Time(%);Imbalance(sec);Imbalance(%)
              0002 ;   10.00;    5.60;   56.00;    5.00;   50.00
              0000 ;   10.00;    5.40;   54.00;    5.00;   50.00
              0001 ;   10.00;    1.00;   10.00;    0.10;    1.00
            | TOTAL;   30.00;   12.00;   40.00;   10.10;   33.67
            """);

    assertThat(((Profile) run.measurements()).wallSeconds()).isEqualTo(10.0);
    assertThat(run.findings()).extracting(Finding::getRanks).containsExactly(List.of(1));
  }

  @Test
  void readsApsMetricsByRankAndNotByDevice() {
    Explanation run =
        explain(
            """
            Metric Name                    Node Name   Rank   Device Name   Metric Value   Outlier Type
            MPI Time, s                           n1      0           N/A           21.5           None
            MPI Time, s                           n2      1           N/A             18      Statistic
            MPI Time, % of Elapsed Time           n1      0           N/A           21.5           None
            MPI Time, % of Elapsed Time           n2      1           N/A             18      Statistic
            GPU Time Per Device, s                n1    N/A         GPU 0           63.2           None
            """);

    assertThat(((Profile) run.measurements()).perRank())
        .extracting(Profile.Rank::host, Profile.Rank::mpiSeconds)
        .containsExactly(tuple("n1", 21.5), tuple("n2", 18.0));
    assertThat(run.findings()).isEmpty();
    assertThat(notes(run)).contains("marks rank 1 as a statistical outlier");
  }

  @Test
  void blamesTheRankThatWaitsLeast() {
    Explanation run = explain(mpip(48, 47, 6, 49));

    assertThat(run.findings())
        .extracting(Finding::getRanks, Finding::getHosts)
        .containsExactly(tuple(List.of(2), List.of("n2")));
    assertThat(run.mpiPercent()).isEqualTo(37.5);
    assertThat(run.efficiency().getLoadBalance()).isCloseTo(62.5 / 94, within(1e-9));
    assertThat(notes(run)).contains("MPI_Barrier at site 3 (80% of it, 30 s per rank)");
  }

  @Test
  void keepsHostsThroughASpreadsheet() {
    assertThat(explain(mpip(48, 47, 6, 49).replace(" : 2 n2", ";:;2;n2")).findings())
        .flatExtracting(Finding::getHosts)
        .containsExactly("n2");
  }

  @Test
  void saysWhenTheTimesByTaskAreLost() {
    assertThat(notes(explain(mpip()))).contains("table of times by task is missing");
  }

  @Test
  void staysQuietOnSmallSpreadsHoweverLargeTheirRatio() {
    assertThat(explain(mpip(37, 38, 35, 39)).findings()).isEmpty();
    assertThat(explain(mpip(0.3, 0.3, 0.1, 0.3)).findings()).isEmpty();
    assertThat(explain(mpip(97, 97, 93, 97)).findings()).isEmpty();
  }

  @Test
  void readsAConciseMpipReport() {
    Explanation run =
        explain(
            """
            @ mpiP
            @--- Task Time Statistics (seconds) ---
                            AppTime        MPITime   MPI%   App Task   MPI Task
            Max          100.100000      52.000000                 3          9
            Mean         100.000000      50.000000
            Min           99.900000       5.000000                 1          7
            Stddev         0.050000       4.000000
            Aggregate   6400.000000    3200.000000  50.00
            @--- End of Report ---
            """);

    assertThat(run.ranks()).isEqualTo(64);
    assertThat(run.findings()).extracting(Finding::getRanks).containsExactly(List.of(7));
  }

  @Test
  void theFileOverrulesTheFlag() {
    Explanation run = explain(SUMMARY, new Hints(4, null, null, null));

    assertThat(run.ranks()).isEqualTo(32);
    assertThat(notes(run)).contains("`--ranks` was not used");
  }
}
