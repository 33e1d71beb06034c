package org.laggard.analysis.measure;

import org.jspecify.annotations.Nullable;
import org.laggard.analysis.measure.RankInterval.Slot;
import org.laggard.schemas.state.Pace;

/**
 * Cuts a rank's time into spans, and learns its past from them.
 *
 * <p>A span ends at the first sample by which the rank has started and completed something, so it
 * grows with the application's step. The past is a fading sum of the spans before the latest. It
 * passes over a span that is far off, such as a checkpoint, and starts anew when they keep coming.
 */
final class Spans {
  private static final double SHORTEST_SECONDS = 0.7;
  private static final double FADE = 0.9;
  private static final double ODD_RATIO = 2.5;
  private static final int ODD_SPANS_FOR_A_NEW_PHASE = 3;
  private static final int POLLING_SPANS_FOR_A_NEW_PHASE = 300;
  private static final double IDLE_BUSY = 0.1;

  /** The probe itself counts quicker loops as time in MPI. */
  private static final double MOST_DOZING_POLLS_PER_SECOND = 2500;

  private Spans() {}

  static void extend(RankInterval rank) {
    rank.add(Slot.SPAN_SECONDS, rank.seconds);
    rank.add(Slot.SPAN_BUSY, rank.busy * rank.seconds);
    rank.add(Slot.SPAN_DELAYED, rank.delayed * rank.seconds);
    rank.add(Slot.SPAN_OPERATIONS, (double) rank.operations);
    rank.add(Slot.SPAN_POLLS, (double) rank.failedPolls);
    rank.add(Slot.LAST_AGE, rank.seconds);
    if (rank.completions > 0
        && rank.get(Slot.SPAN_OPERATIONS) > 0
        && rank.get(Slot.SPAN_SECONDS) >= SHORTEST_SECONDS) {
      learn(rank);
      move(rank, Slot.SPAN_SECONDS, Slot.LAST_SECONDS);
      move(rank, Slot.SPAN_BUSY, Slot.LAST_BUSY);
      move(rank, Slot.SPAN_DELAYED, Slot.LAST_DELAYED);
      move(rank, Slot.SPAN_OPERATIONS, Slot.LAST_OPERATIONS);
      move(rank, Slot.SPAN_POLLS, Slot.LAST_POLLS);
      rank.set(Slot.LAST_AGE, 0);
    }
  }

  /** Null when the rank has no span that speaks for the present. */
  static @Nullable Pace latest(RankInterval rank, int program, long nowNanos) {
    float seconds = rank.get(Slot.LAST_SECONDS);
    float age = rank.get(Slot.LAST_AGE);
    if (seconds == 0 || age > 3 * seconds + 5) {
      return null;
    }
    float busy = rank.get(Slot.LAST_BUSY) / seconds;
    return new Pace(
        rank.rank(),
        1,
        program,
        nowNanos - (long) (age * 1e9),
        seconds,
        busy,
        ratio(rank, Slot.LAST_DELAYED, Slot.LAST_SECONDS),
        ratio(rank, Slot.LAST_BUSY, Slot.LAST_OPERATIONS),
        ratio(rank, Slot.PAST_BUSY, Slot.PAST_OPERATIONS),
        ratio(rank, Slot.PAST_BUSY, Slot.PAST_SECONDS),
        ratio(rank, Slot.PAST_DELAYED, Slot.PAST_SECONDS),
        rank.get(Slot.PAST_SPANS),
        (float) Math.sqrt(rank.get(Slot.PAST_SQUARES) / Math.max(1, rank.get(Slot.PAST_SPANS) - 1)),
        pollsMore(rank),
        rank.rank() == 0 && busy < IDLE_BUSY && rank.collectives == 0);
  }

  /** Adds the latest span, which is about to be replaced, to the past. */
  private static void learn(RankInterval rank) {
    if (rank.get(Slot.LAST_SECONDS) == 0) {
      return;
    }
    double pastCost = ratio(rank, Slot.PAST_BUSY, Slot.PAST_OPERATIONS);
    double growth = pastCost > 0 ? ratio(rank, Slot.LAST_BUSY, Slot.LAST_OPERATIONS) / pastCost : 1;
    boolean polling = pollsMore(rank);
    double fade = FADE;
    if (polling || growth > ODD_RATIO || growth < 1 / ODD_RATIO) {
      rank.add(Slot.ODD_SPANS, 1);
      if (rank.get(Slot.ODD_SPANS)
          < (polling ? POLLING_SPANS_FOR_A_NEW_PHASE : ODD_SPANS_FOR_A_NEW_PHASE)) {
        return;
      }
      fade = 0;
      growth = 1;
    }
    rank.set(Slot.ODD_SPANS, 0);
    fadeIn(rank, Slot.PAST_SECONDS, fade, rank.get(Slot.LAST_SECONDS));
    fadeIn(rank, Slot.PAST_BUSY, fade, rank.get(Slot.LAST_BUSY));
    fadeIn(rank, Slot.PAST_DELAYED, fade, rank.get(Slot.LAST_DELAYED));
    fadeIn(rank, Slot.PAST_OPERATIONS, fade, rank.get(Slot.LAST_OPERATIONS));
    fadeIn(rank, Slot.PAST_POLLS, fade, rank.get(Slot.LAST_POLLS));
    fadeIn(rank, Slot.PAST_SPANS, fade, 1);
    fadeIn(rank, Slot.PAST_SQUARES, fade, (growth - 1) * (growth - 1));
  }

  /** A loop that sleeps between polls looks busy. It gives itself away by polling more. */
  private static boolean pollsMore(RankInterval rank) {
    float pollsPerSecond = ratio(rank, Slot.LAST_POLLS, Slot.LAST_SECONDS);
    float pastPolls = ratio(rank, Slot.PAST_POLLS, Slot.PAST_OPERATIONS);
    return rank.get(Slot.PAST_SPANS) > 0
        && pollsPerSecond < MOST_DOZING_POLLS_PER_SECOND
        && pollsPerSecond > 1.3 * ratio(rank, Slot.PAST_POLLS, Slot.PAST_SECONDS)
        && ratio(rank, Slot.LAST_POLLS, Slot.LAST_OPERATIONS) > 1.5 * pastPolls + 0.4;
  }

  private static void fadeIn(RankInterval rank, Slot sum, double fade, double value) {
    rank.set(sum, fade * rank.get(sum) + value);
  }

  private static void move(RankInterval rank, Slot from, Slot to) {
    rank.set(to, rank.get(from));
    rank.set(from, 0);
  }

  private static float ratio(RankInterval rank, Slot numerator, Slot denominator) {
    float below = rank.get(denominator);
    return below > 0 ? rank.get(numerator) / below : 0;
  }
}
