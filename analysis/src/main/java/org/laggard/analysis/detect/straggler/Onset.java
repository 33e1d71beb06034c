package org.laggard.analysis.detect.straggler;

import java.util.List;
import java.util.Optional;
import org.laggard.analysis.measure.History;
import org.laggard.analysis.peers.Group;
import org.laggard.analysis.peers.Member;
import org.laggard.analysis.peers.Stretch;
import org.laggard.analysis.peers.Track;
import org.laggard.analysis.peers.Track.Step;

/**
 * The step from which a member has been slower than its peers and than it was.
 *
 * @param usual the symptom's level before it
 * @param since the steps from it on
 */
record Onset(Symptom symptom, double usual, List<Step> since) {
  /** Below this share of the time, nobody would notice. */
  private static final double LEAST_LOSS = 0.08;

  /** Standard errors, beyond those of the unluckiest rank, that a day of looks does not reach. */
  private static final double BEYOND_CHANCE = 3.5;

  /** {@code least} is the logarithm of the ratio that counts. */
  static Optional<Onset> of(Member member, double least) {
    return of(member, Symptom.LEAD, least).or(() -> of(member, Symptom.LAG, least));
  }

  /** The logarithm of how much slower than its peers the member is in this time. */
  private static double measure(Symptom symptom, Member member, Stretch time) {
    Track track = member.track();
    Group peers = member.peers();
    // Half of an operation is added, as a count of none is not exact.
    double half = 0.5 / time.seconds();
    double ratio =
        switch (symptom) {
          case LEAD ->
              (track.awake(time) + History.LITTLE)
                  / (peers.typical(time, Track::awake) + History.LITTLE);
          case LAG ->
              (peers.meanBut(track, time, Track::operationsPerSecond) + half)
                  / (track.operationsPerSecond(time) + half);
        };
    return Math.log(ratio * member.netOfDelay(time));
  }

  /** The same at one step. For counts, the steps before it make up a number that says something. */
  static double measure(Symptom symptom, Member member, Step step) {
    int end = member.steps().indexOf(step) + 1;
    return measure(
        symptom,
        member,
        stretch(member, Math.max(0, end - (symptom == Symptom.LAG ? Shift.FEWEST : 1)), end));
  }

  /** Between two of its steps. */
  static double lead(Member member, int from, int to) {
    return measure(Symptom.LEAD, member, stretch(member, from, to));
  }

  /** The standard errors by which a change is beyond chance in the member's circle. */
  static double deviations(Member member) {
    return Math.sqrt(2 * Math.log(member.circle().ranks)) + BEYOND_CHANCE;
  }

  /** One step is noisier than many, so it has only part of the way to go. */
  static boolean goesOn(Slowdown slowdown, Member member, Step step, double least) {
    double height = measure(slowdown.getSymptom(), member, step) - slowdown.getUsual();
    return height >= least * 2 / 3
        && lostShare(member.track().busy(step.time()), height) >= LEAST_LOSS * 2 / 3;
  }

  /** The share of the time that being slower by this logarithm adds to a rank's computing. */
  static double lostShare(double busy, double height) {
    return busy * (1 - Math.exp(-height));
  }

  /** A shift that is none of the member's doing is left behind, as it would hide a later one. */
  private static Optional<Onset> of(Member member, Symptom symptom, double least) {
    List<Step> steps = member.steps();
    if (steps.size() < 2 * Shift.FEWEST || !mayHaveSlowed(member, symptom, least)) {
      return Optional.empty();
    }
    double[] values =
        steps.stream().mapToDouble(step -> measure(symptom, member, step.time())).toArray();
    Optional<Shift> found = Shift.in(values);
    return found
        // What comes on little by little is work that drifts.
        .filter(shift -> shift.abruptly() >= shift.height() * 3 / 5)
        // A step's count of operations is off by one or two, and so is the sum of many.
        .map(
            shift ->
                symptom == Symptom.LEAD
                    ? shift
                    : shift.withLevels(
                        measure(symptom, member, stretch(member, 0, shift.at())),
                        measure(symptom, member, stretch(member, shift.at(), values.length))))
        .filter(shift -> shift.height() >= Math.max(least, deviations(member) * shift.error()))
        .filter(
            shift ->
                holdsTheJobBack(member, symptom, shift, least) && peersAreAsTheyWere(member, shift))
        .map(shift -> new Onset(symptom, shift.before(), steps.subList(shift.at(), steps.size())))
        .or(() -> found.flatMap(shift -> of(member.from(shift.at()), symptom, least)));
  }

  /**
   * Spares nearly all members the search. Only the lower of two early stretches counts, as one may
   * hold a checkpoint.
   */
  private static boolean mayHaveSlowed(Member member, Symptom symptom, double least) {
    int count = member.steps().size();
    double early =
        Math.min(
            measure(symptom, member, stretch(member, 0, 1 + count / 8)),
            measure(symptom, member, stretch(member, 1 + count / 8, 2 + count / 4)));
    return measure(symptom, member, stretch(member, count - Shift.FEWEST, count)) - early
        >= least / 2;
  }

  /** A rank that was faster than its peers, and falls back to their speed, does not. */
  private static boolean holdsTheJobBack(
      Member member, Symptom symptom, Shift shift, double least) {
    Stretch after = stretch(member, shift.at(), member.steps().size());
    double busy = member.track().busy(after);
    return member.setsThePace(after)
        && (symptom == Symptom.LEAD ? shift.after() >= least : Member.isAmongTheBusiest(busy, 1))
        && lostShare(busy, shift.height()) >= LEAST_LOSS;
  }

  /**
   * Where the peers' cost moved too, the job has entered a new phase or shifted its work. That says
   * nothing of a job whose cost leaps about all the time.
   */
  private static boolean peersAreAsTheyWere(Member member, Shift shift) {
    Track track = member.track();
    int count = member.steps().size();
    Stretch before = stretch(member, 0, shift.at());
    Stretch after = stretch(member, shift.at(), count);
    double peersGrowth =
        member
            .peers()
            .typicalBut(
                track, before, (peer, time) -> Math.log(peer.cost(after) / peer.cost(before)));
    double[] costs =
        member.steps().stream().mapToDouble(step -> Math.log(track.cost(step.time()))).toArray();
    double leaps =
        Math.min(Shift.scatter(costs, 0, shift.at()), Shift.scatter(costs, shift.at(), count));
    double ownGrowth = Shift.level(costs, shift.at(), count) - Shift.level(costs, 0, shift.at());
    return Math.abs(peersGrowth) <= shift.height() / 2 + leaps
        && ownGrowth >= shift.height() / 2 - leaps;
  }

  private static Stretch stretch(Member member, int from, int to) {
    return member.steps().get(from).time().through(member.steps().get(to - 1).time());
  }
}
