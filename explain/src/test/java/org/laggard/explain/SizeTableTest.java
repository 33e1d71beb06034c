package org.laggard.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.laggard.explain.Outputs.column;
import static org.laggard.explain.Outputs.explain;
import static org.laggard.explain.Outputs.notes;
import static org.laggard.explain.model.Measure.BYTES;
import static org.laggard.explain.model.Measure.MICROSECONDS;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.explain.judge.Explanation;
import org.laggard.explain.model.Hints;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;

class SizeTableTest {
  private static final String RING =
      """
      msg size    RING X     RING Y     RING Z
      8K          10 ms      10 ms      16 ms
      128K        80 ms      81 ms      110 ms
      """;

  @Test
  void comparesColumnsWithoutGuessingWhyTheyDiffer() {
    Finding slower = explain(RING).findings().get(0);

    assertThat(explain(RING).findings()).hasSize(1);
    assertThat(slower.getKind()).isEqualTo(FindingKind.SLOW_TRANSFER);
    assertThat(slower.getSummary())
        .contains("RING Z", "6 ms (60%) more at 8 KiB", "30 ms (38%) more at 128 KiB");
    assertThat(slower.getAdvice()).contains("If the slower one loops on `MPI_Test`");
  }

  @ParameterizedTest
  @ValueSource(strings = {"   ", "\t", ";", ",", " | "})
  void readsATableThatLiesOnItsSide(String gap) {
    String sideways =
        """
        msg size/8K/128K
        RING X/10 ms/80 ms
        RING Y/10 ms/81 ms
        RING Z/16 ms/110 ms
        """;

    assertThat(explain(sideways.replace("/", gap)).findings())
        .extracting(Finding::getSummary)
        .containsExactly(explain(RING).findings().get(0).getSummary());
  }

  @Test
  void saysWhichColumnTheSlowOneIsComparedWith() {
    assertThat(explain(RING).findings().get(0).getEvidence().get(0).getComparedWith())
        .isEqualTo("for RING X");
  }

  @Test
  void blamesPollingWhereTheHeadingOrTheProseNamesIt() {
    for (String text :
        List.of(
            RING.replace("RING Z", "MPI_Test"),
            "Ring Y calls MPI_Wait, and ring Z loops on MPI_Test.\n" + RING)) {
      assertThat(explain(text).findings())
          .extracting(Finding::getKind)
          .containsExactly(FindingKind.POLLING);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bytes,time_ms\n1024,0.5\n2048,1.25\n",
        "time (ms);size (KiB)\n0,5;1\n1,25;2\n",
        "| Size | Latency |\n|---:|---:|\n| 1 KB | 500 µs |\n| 2 KB | 1.25 ms |\n",
        "\"Size (B)\",\"Time (us)\"\n\"1,024\",\"500.0\"\n\"2,048\",\"1,250.0\"\n",
        "size\ttime\nB\tms\n1024\t0.5\n2048\t1.25\n",
        "Times in seconds\nsize  mine\n1024  5e-4\n2048  1.25E-03\n",
        "size iterations total time (s)\n1024 1000 0.5\n2048 100 0.125\n",
        "size  min (us)  avg (us)  max (us)\n1024  1  500  9000\n2048  1  1250  9000\n",
        "Size\nTime (us)\n1024\n500\n2048\n1250\n",
        "1024 bytes took 500 us\n2048 bytes took 1.25 ms\n"
      })
  void findsTheUnitWhereverItStands(String text) {
    assertThat(column(text, BYTES)).containsExactly(1024.0, 2048.0);
    assertThat(column(text, MICROSECONDS).stream().map(Math::round)).containsExactly(500L, 1250L);
  }

  @Test
  void neverGuessesAUnitOfTime() {
    String text = "size time\n1024 0.5\n2048 1.25\n";

    assertThat(column(text, MICROSECONDS)).containsOnlyNulls();
    assertThat(notes(explain(text))).contains("--unit");
    assertThat(
            column(
                Outputs.tables(explain(text, new Hints(null, null, null, 1e-6))).get(0),
                MICROSECONDS))
        .containsExactly(0.5, 1.25);
  }

  @Test
  void refusesWhatCouldBeReadInTwoWays() {
    assertThatThrownBy(() -> explain("size  time(us)\n1024  1,250\n2048  2,500\n"))
        .hasMessageContainingAll("'1,250'", "1.250 or 1250");
    assertThatThrownBy(() -> explain("size(doubles)  time(us)\n1  1.5\n2  2.5\n"))
        .hasMessageContaining("'doubles', not in bytes");
  }

  @Test
  void saysWhichCellsAndRowsItLeftOut() {
    Explanation run = explain("size,time(us),notes\n1,1.5,a\n2,NaN,7\n4,2,5,b\n8,3.5,c\n");

    assertThat(column(Outputs.tables(run).get(0), BYTES)).containsExactly(1.0, 8.0);
    assertThat(notes(run)).contains("'NaN' under time", "The row '4 2 5 b' was left out");
  }
}
