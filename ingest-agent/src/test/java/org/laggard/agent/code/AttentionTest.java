package org.laggard.agent.code;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AttentionTest {
  private static final long SECOND_NANOS = 1_000_000_000;

  private final Attention attention = new Attention();
  private final List<Subject> ranks = IntStream.range(0, 128).mapToObj(Subject::new).toList();
  private final Set<Subject> seen = new HashSet<>();
  private Map<Subject, Integer> periods = Map.of();
  private long nowNanos = 1000 * SECOND_NANOS;

  @Test
  void samplesAFewHealthyRanksAtATimeAndAllInTurn() {
    pass(170, rank -> 0.8, 100);

    assertThat(periods)
        .hasSize(8)
        .containsValue(Attention.SPARSE_MICROS)
        .doesNotContainValue(Attention.CLOSE_MICROS);
    assertThat(seen).hasSize(128);
  }

  @Test
  void looksCloselyAtARankThatTheOthersBeginToWaitFor() {
    pass(30, rank -> 0.8, 100);
    pass(3, rank -> rank == 77 ? 1 : 0.5, 60);

    assertThat(periods).containsEntry(ranks.get(77), Attention.CLOSE_MICROS);
  }

  @Test
  void looksAtEveryRankOfANodeThatStandsStillBeforeThatIsAFinding() {
    pass(30, rank -> 0.8, 100);
    seen.clear();
    pass(10, rank -> 0, 0);

    assertThat(seen).hasSize(128);
  }

  @Test
  void pausesUntilWhatItHasSpentIsEarnedAgain() {
    pass(5, rank -> 0.8, 100);
    attention.pay(10 * SECOND_NANOS);

    pass(100, rank -> 0.8, 100);
    assertThat(periods).isEmpty();
    pass(10, rank -> 0.8, 100);
    assertThat(periods).isNotEmpty();
  }

  private void pass(int seconds, IntToDoubleFunction busy, int operations) {
    for (int second = 0; second < seconds; second++) {
      nowNanos += SECOND_NANOS;
      ranks.forEach(
          rank ->
              rank.follow(
                  new RankState(
                      rank.rank, 100 + rank.rank, busy.applyAsDouble(rank.rank), operations),
                  nowNanos));
      periods = attention.choose(ranks, nowNanos);
      ranks.forEach(rank -> rank.periodMicros = periods.getOrDefault(rank, 0));
      seen.addAll(periods.keySet());
    }
  }
}
