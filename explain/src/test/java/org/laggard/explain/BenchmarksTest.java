package org.laggard.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.laggard.explain.Outputs.column;
import static org.laggard.explain.Outputs.explain;
import static org.laggard.explain.Outputs.notes;
import static org.laggard.explain.Outputs.tables;
import static org.laggard.explain.model.Measure.BYTES;
import static org.laggard.explain.model.Measure.MEGABYTES_PER_SECOND;
import static org.laggard.explain.model.Measure.MICROSECONDS;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.explain.judge.Explanation;
import org.laggard.explain.model.Measure;
import org.laggard.explain.model.SizeTable;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;

/** OSU and IMB. */
class BenchmarksTest {
  private static final String PING_PONG =
      """
      # Benchmarking PingPong
      # #processes = 2
             #bytes #repetitions      t[usec]   Mbytes/sec
      """;

  /** A link of this latency and bandwidth from 1 B to 4 MiB, with some sizes slowed. */
  private static String link(
      double microseconds, double megabytesPerSecond, Map<Integer, Double> slowed) {
    return Printer.OSU.print(
        IntStream.rangeClosed(0, 22)
            .mapToObj(
                n ->
                    (int)
                        (100
                            * slowed.getOrDefault(n, 1.0)
                            * (microseconds + (1 << n) / megabytesPerSecond)))
            .toList());
  }

  @Test
  void aSmoothCurveRaisesNothing() {
    Explanation run = explain(link(1, 12_000, Map.of()));

    assertThat(run.findings()).isEmpty();
    assertThat(run.notes())
        .singleElement()
        .asString()
        .contains("1 µs at 1 B", "peaks at 11,966 MB/s");
  }

  @Test
  void aLastingFallIsACliff() {
    Explanation run = explain(link(1, 12_000, Map.of(18, 2.0, 19, 1.5)));

    assertThat(run.findings())
        .singleElement()
        .satisfies(
            cliff -> {
              assertThat(cliff.getKind()).isEqualTo(FindingKind.SLOW_TRANSFER);
              assertThat(cliff.getSummary()).contains("cliff at 256 KiB", "until 1 MiB");
              assertThat(cliff.getAdvice()).contains("UCX_RNDV_THRESH");
            });
  }

  @Test
  void oneSlowSizeIsOnlyASpike() {
    Explanation run = explain(link(1, 12_000, Map.of(14, 4.0)));

    assertThat(run.findings()).isEmpty();
    assertThat(notes(run)).contains("spike", "16 KiB");
  }

  @Test
  void gigabitFiguresAreASlowLink() {
    assertThat(explain(link(90, 115, Map.of())).findings())
        .singleElement()
        .extracting(Finding::getSummary)
        .asString()
        .contains("slow link");
    assertThat(explain(link(25, 3000, Map.of())).findings()).isEmpty();
  }

  @Test
  void theSlowerOfTwoFilesIsNamedInEitherOrder() {
    String fast = link(1, 12_000, Map.of());
    String slow = link(4, 3_000, Map.of());

    assertThat(
            Outputs.answer(Outputs.NO_HINTS, fast, slow).comparisonFindings().get(0).getSummary())
        .contains("file2, against file1", "4 times as long at 1 MiB");
    assertThat(
            Outputs.answer(Outputs.NO_HINTS, slow, fast).comparisonFindings().get(0).getSummary())
        .contains("file1, against file2");
    assertThat(Outputs.answer(Outputs.NO_HINTS, fast, link(1.1, 11_500, Map.of(3, 1.3))).findings())
        .isEmpty();
  }

  @Test
  void aMessageRateIsNoTime() {
    Explanation run =
        explain(
            """
            # OSU MPI Multiple Bandwidth / Message Rate Test v5.9
            # [ pairs: 4 ] [ window size: 64 ]
            # Size                  MB/s        Messages/s
            1                      10.50       10500000.00
            2                      20.80       10400000.00
            """);

    assertThat(run.ranks()).isEqualTo(8);
    assertThat(column(tables(run).get(0), MEGABYTES_PER_SECOND)).containsExactly(10.5, 20.8);
    assertThat(column(tables(run).get(0), MICROSECONDS)).containsOnlyNulls();
  }

  @Test
  void readsColumnsByNamePastWarnings() {
    String text =
        """
        # OSU MPI-CUDA Allreduce Latency Test v7.4
        # Datatype: MPI_INT.
        # Size       Avg Latency(us)   Min Latency(us)   Max Latency(us)  Iterations  Validation
        4                       5.10              4.00              6.00        1000        Pass
        [n1:77] UCX  WARN  2 devices
        8                       5.30              4.10              6.20        1000        Pass
        """;

    assertThat(column(text, MICROSECONDS)).containsExactly(5.1, 5.3);
    assertThat(column(text, Measure.MAX_MICROSECONDS)).containsExactly(6.0, 6.2);
  }

  @Test
  void readsRowsThatLostEvenTheSpaceBetweenThem() {
    String text = "# OSU MPI Latency Test v7.3# Size   Latency (us)1    1.502    1.514    1.52";

    assertThat(column(text, BYTES)).containsExactly(1.0, 2.0, 4.0);
    assertThat(column(text, MICROSECONDS)).containsExactly(1.5, 1.51, 1.52);
  }

  @Test
  void aBarrierHasNoSize() {
    for (String text :
        List.of(
            "# OSU MPI Barrier Latency Test v5.8\n# Avg Latency(us)  Iterations\n     7.25   1000\n",
            "# OSU MPI Barrier Latency Test v5.8\n# Avg Latency(us)\n     7.25\n",
            "# Benchmarking Barrier\n #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]\n 1000  7.00  8.00  7.25\n")) {
      assertThat(column(text, MICROSECONDS)).containsExactly(7.25);
      assertThat(column(text, BYTES)).containsOnlyNulls();
    }
  }

  @Test
  void tellsImbsTwoMegabytesApartWithoutABanner() {
    assertThat(column(PING_PONG + "1048576 40 1000.00 1000.00\n", MEGABYTES_PER_SECOND).get(0))
        .isCloseTo(1048.58, within(0.01));
    assertThat(column(PING_PONG + "1048576 40 1000.00 1048.58\n", MEGABYTES_PER_SECOND))
        .containsExactly(1048.58);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "time-out.; Time limit is over; use \"-time X\"",
        "out-of-mem.; needed X=   2.005 GB; use flag"
      })
  void aSizeThatImbGaveUpOnIsNoRow(String remark) {
    Explanation run =
        explain(PING_PONG + "  0 1000 1.00 0.00\n  1 1000 1.10 0.91\n  2 " + remark + "\n");

    assertThat(column(tables(run).get(0), BYTES)).containsExactly(0.0, 1.0);
    assertThat(tables(run).get(0).skipped())
        .singleElement()
        .extracting(SizeTable.Skipped::bytes)
        .isEqualTo(2L);
    assertThat(notes(run)).contains(remark.substring(0, remark.indexOf('.')) + " at 2 B");
  }

  @Test
  void eachImbTableAndGroupIsItsOwnCurve() {
    Explanation run =
        explain(
            PING_PONG
                + """
                      8 1000 1.00 8.00
                # Benchmarking Multi-PingPong
                # ( 2 groups of 2 processes each running simultaneous )
                   Group       #bytes #repetitions      t[usec]   Mbytes/sec
                       0            8         1000         2.00         4.00
                       1            8         1000         4.00         2.00
                """);

    assertThat(tables(run))
        .extracting(SizeTable::ranks, table -> column(table, MICROSECONDS).get(0))
        .containsExactly(tuple(2, 1.0), tuple(4, 2.0), tuple(4, 4.0));
  }
}
