package org.laggard.analysis.peers;

import java.util.List;
import org.laggard.analysis.measure.History;
import org.laggard.analysis.peers.Track.Step;

/**
 * A track in its place in the job.
 *
 * @param team the ranks that do as it does: they share its collectives or, where it has none, its
 *     messages
 * @param circle all ranks that it may wait for or hold up: its team, and those joined to that by
 *     messages
 * @param collective whether its team shares collectives
 * @param steps those of which its circle is known too, oldest first
 */
public record Member(Track track, Group team, Group circle, boolean collective, List<Step> steps) {
  /** Ranks within this of the busiest set the pace with it. The rest wait too. */
  private static final double AMONG_THE_BUSIEST = 0.85;

  public static boolean isAmongTheBusiest(double share, double highest) {
    return share >= AMONG_THE_BUSIEST * highest;
  }

  /** Those that it is to be compared with. */
  public Group peers() {
    return team.tracks.size() > 1 ? team : circle;
  }

  /**
   * What is left of its lead once its longer wait for a core, which is a fault of its own, is taken
   * out.
   */
  public double netOfDelay(Stretch time) {
    double othersOnTheirCores = 1 - circle.typical(time, Track::delayed);
    return Math.min(
        1, (1 - track.delayed(time) + History.LITTLE) / (othersOnTheirCores + History.LITTLE));
  }

  public boolean setsThePace(Stretch time) {
    return isAmongTheBusiest(track.busy(time), circle.highestBut(track, time, Track::busy));
  }

  /** As if nothing were known of it before one of its steps. */
  public Member from(int step) {
    return new Member(track, team, circle, collective, steps.subList(step, steps.size()));
  }

  /** Those that were not yet over at an instant. */
  public List<Step> stepsAfter(double instant) {
    return steps.stream().filter(step -> !Track.isOverBy(step.time().to(), instant)).toList();
  }

  /** Such a section begins within the step before the one that it fills. */
  public boolean isInASerialSection(Step step) {
    int next = steps.indexOf(step) + 1;
    return worksAlone(step) || (next < steps.size() && worksAlone(steps.get(next)));
  }

  /**
   * Whether this one rank went on for seconds without an MPI call, while the others mostly waited.
   * They may finish a few short steps meanwhile, but none shares its long one.
   */
  public boolean worksAlone(Step step) {
    Stretch time = step.unbroken();
    return track.ranks == 1
        && time.seconds() > 0
        && isAmongTheBusiest(track.busy(time), 1)
        && 2 * circle.meanBut(track, time, Track::awake) < 1
        && isAmongTheBusiest(1 - circle.highestBut(track, time, Track::unbroken), 1);
  }
}
