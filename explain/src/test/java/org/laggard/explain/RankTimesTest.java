package org.laggard.explain;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.laggard.explain.Outputs.explain;
import static org.laggard.explain.Outputs.notes;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.explain.judge.Answer;
import org.laggard.explain.judge.Explanation;
import org.laggard.explain.model.Hints;
import org.laggard.explain.model.RankTimes;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.UserError;

class RankTimesTest {
  private static String lines(String sentence, double... times) {
    return IntStream.range(0, times.length)
        .mapToObj(rank -> String.format(Locale.ROOT, sentence + "\n", rank, times[rank]))
        .collect(joining());
  }

  private static RankTimes times(String text) {
    return (RankTimes) explain(text).measurements();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Rank %d took %.2f s",
        "Process %d of 3 on node07: elapsed time = %.2f seconds",
        "[%d] time (s): %.2f",
        "%d: step 40 finished in %.2fs",
        "Time on rank %d: %.2f sec",
        "Elapsed %2$.2f s on rank %1$d",
        "rank=%d count=7 time_s=%.3e",
        "Task %d/3 sent 800 bytes to rank 9 in %.2f s"
      })
  void findsTheRankAndItsTimeInASentence(String sentence) {
    RankTimes read = times(lines(sentence, 1.5, 2.25, 3));

    assertThat(read.times()).isEqualTo(Map.of(0, 1.5, 1, 2.25, 2, 3.0));
    assertThat(read.inSeconds()).isTrue();
  }

  @Test
  void addsMinutesToSeconds() {
    assertThat(times("Rank 0 took 1m30s\nRank 1 took 2 min 5.5 s\n").times())
        .isEqualTo(Map.of(0, 90.0, 1, 125.5));
  }

  @Test
  void unevenWritesAreNoImbalance() {
    assertThat(explain(lines("Rank %d wrote 500 MB in %.2f s", 2, 2.1, 4, 2.05)).findings())
        .isEmpty();
  }

  @Test
  void readsATable() {
    assertThat(times("rank,host,time (ms)\n1,n2,500\n0,n1,250\n").times())
        .isEqualTo(Map.of(0, 0.25, 1, 0.5));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Hello from rank %d of 4",
        "Rank %d has the sum %.2f",
        "Rank %d: 4711 n1 %.0f",
        "[%d] INFO: timeout %.0fs"
      })
  void takesNoOtherNumberForATime(String sentence) {
    assertThatThrownBy(() -> explain(lines(sentence, 1, 2, 3))).isInstanceOf(UserError.class);
  }

  @Test
  void namesASlowRankAmongManyAlike() {
    assertThat(explain(lines("Rank %d took %.2f s", 2, 2.1, 4, 2.05)).findings())
        .extracting(Finding::getKind, Finding::getRanks)
        .containsExactly(tuple(FindingKind.IMBALANCE, List.of(2)));
    assertThat(explain(lines("Rank %d took %.2f s", 2, 2.1, 2.2, 2.05)).findings()).isEmpty();
  }

  @Test
  void doesNotBlameTheRankThatWaitsMost() {
    Explanation run = explain(lines("Rank %d waited %.2f s", 2, 0.1, 4, 2.05));

    assertThat(run.findings()).isEmpty();
    assertThat(notes(run)).contains("rank 1, which waits least");
  }

  @Test
  void aWriteEndsWithItsSlowestRank() {
    String uneven = lines("Rank %d has diff %.4f", 1, 1.02, 3, 3.01, 3.9, 4);
    String uniform = lines("Rank %d has diff %.4f", 6, 6, 6, 6, 6, 6);

    Answer answer = Outputs.answer(new Hints(null, null, 1e9, null), uniform, uneven);

    assertThat(notes(answer.runs().get(1))).contains("3 groups", "The times have no unit");
    assertThat(answer.comparisonNotes().get(0))
        .contains(
            "file2 is faster",
            "uneven",
            "4 against 6",
            "1,500 against 1,000 MB/s, if the times are seconds");
    assertThat(answer.findings()).extracting(Finding::getKind).containsExactly(FindingKind.SLOW_IO);
    assertThat(Outputs.answer(Outputs.NO_HINTS, uniform, uneven).findings()).isEmpty();
  }

  @Test
  void tellsRunsPastedTogetherFromIterations() {
    String once = lines("Rank %d took %.2f s", 1, 2);

    assertThat(Outputs.readings(once + lines("Rank %d took %.2f s", 1, 3))).hasSize(2);
    assertThat(times(once.repeat(5) + lines("Rank %d took %.2f s", 7, 2)).times())
        .isEqualTo(Map.of(0, 2.0, 1, 2.0));
  }

  @Test
  void saysWhenRanksAreMissing() {
    assertThat(notes(explain("Rank 0 took 1.0 s\nRank 5 took 1.0 s\n")))
        .contains("Only 2 of at least 6 ranks");
  }
}
