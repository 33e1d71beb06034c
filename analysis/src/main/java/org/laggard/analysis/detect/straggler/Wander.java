package org.laggard.analysis.detect.straggler;

import java.util.List;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.peers.Member;

/**
 * How far a job's ranks drift against each other and back while nothing is wrong, as on cores that
 * share a processor with strangers. That is slower than the scatter of single steps shows.
 */
final class Wander {
  /** As many steps as a symptom must last. */
  private static final int STEPS = 2 * Shift.NEARBY;

  /** By default a ratio of 1.31, so that a rank 1.5 times slower stands out from any wander. */
  private static final double MOST_TIMES_THE_LEAST = 1.5;

  private final StragglerMemory memory;
  private final double least;

  /** {@code least} is the logarithm of the ratio that counts in a steady job. */
  Wander(StragglerMemory memory, double least) {
    this.memory = memory;
    this.least = least;
  }

  /** The same in this job. */
  double least(Member member) {
    double byChance = Onset.deviations(member) * Math.sqrt(memory.getWander());
    return Math.max(least, Math.min(byChance, MOST_TIMES_THE_LEAST * least));
  }

  /** Takes in so many new seconds of members that are not suspected. */
  void learn(List<Member> sound, double seconds, double memorySeconds) {
    sound.stream()
        .filter(member -> member.steps().size() >= 3 * STEPS)
        .mapToDouble(member -> Math.pow(Math.min(drift(member), MOST_TIMES_THE_LEAST * least), 2))
        .average()
        .ifPresent(
            square -> {
              memory.setWanderSeconds(Math.min(memorySeconds, memory.getWanderSeconds() + seconds));
              double weight = seconds / Math.max(1, memory.getWanderSeconds());
              memory.setWander(Votes.blend(memory.getWander(), square, weight));
            });
  }

  /** The latest steps are left out, as a fault may be beginning in them. */
  private static double drift(Member member) {
    int end = member.steps().size() - STEPS;
    return Math.abs(
        Onset.lead(member, end - STEPS, end) - Onset.lead(member, end - 2 * STEPS, end - STEPS));
  }
}
