package org.laggard.analysis.detect.lost;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.peers.Group;
import org.laggard.analysis.peers.Member;
import org.laggard.analysis.peers.Stretch;
import org.laggard.analysis.peers.Track;
import org.laggard.analysis.peers.Track.Step;
import org.laggard.schemas.Finding;
import org.laggard.schemas.state.NodeDigest;

/**
 * Adds up, step by step, what the others lose to each rank. So it does not matter whether they lose
 * it steadily or in a phase that recurs.
 */
public abstract class TimeLostJudge extends Judge {

  /**
   * How much of its limit keeps an open finding open, and makes a rank a culprit beside the worst.
   */
  private static final double HALF = 0.5;

  /** A track that the others have lost time to. */
  protected record Debtor(Member member, Debt debt) {}

  private final DebtBook book;
  private final Map<String, Debtor> debtors = new HashMap<>();
  private final Map<Group, Double> typicalLost = new HashMap<>();
  private final Map<Group, Double> worstLost = new HashMap<>();
  private boolean diluted;

  protected TimeLostJudge(Moment moment, Votes votes, DebtBook book) {
    super(moment, votes);
    this.book = book;
  }

  /** The share of this step that each of the others lost to the member. */
  protected abstract double lostShare(Member member, Step step);

  /** The share of the job from which such a debt is a finding. */
  protected abstract double limit(Debt debt);

  /** Whether it is no passing matter, such as the reading of the input. */
  protected abstract boolean isAHabit(Debt debt, double lastingSeconds);

  protected abstract Suspicion blame(Debtor worst, Culprits culprits, double coreHoursLost);

  protected final double shareOfTheJob(double seconds) {
    return Math.min(1, seconds / Math.max(1, book.getSeconds()));
  }

  @Override
  protected final void vote() {
    // Where another finding has accounted for it all, the job's time counts from there too.
    if (book.getByTrack().keySet().removeIf(key -> votes.count(key) == 0)
        && book.getByTrack().isEmpty()) {
      book.setSeconds(0);
    }
    fade(moment.newSeconds());
    moment.company().members.forEach(this::follow);
    for (Debtor debtor : debtors.values()) {
      typicalLost.computeIfAbsent(debtor.member().circle(), this::typicalLost);
      worstLost.merge(debtor.member().circle(), debtor.debt().getLost(), Math::max);
    }
    Set<String> heard = moment.nodes.stream().map(NodeDigest::getHost).collect(toSet());
    List<String> faded =
        book.getByTrack().keySet().stream()
            .filter(key -> debtors.containsKey(key) || heard.contains(Track.hostOf(key)))
            .filter(this::hasFaded)
            .toList();
    diluted = faded.stream().anyMatch(votes::isOpen) && moment.wallSeconds() < MEMORY_SECONDS;
    Set<Group> settled =
        faded.stream()
            .map(debtors::get)
            .filter(Objects::nonNull)
            .map(debtor -> debtor.member().circle())
            .collect(toSet());
    faded.forEach(this::forgive);
    // Debts that cancel each other end together, or the one left would stand out.
    debtors.forEach(
        (key, debtor) -> {
          if (settled.contains(debtor.member().circle()) && isSmall(debtor)) {
            forgive(key);
          }
        });
  }

  private void forgive(String key) {
    votes.withdraw(key);
    book.getByTrack().remove(key);
  }

  @Override
  protected final Ruling rule(String key, double lastingSeconds) {
    Debtor debtor = debtors.get(key);
    if (debtor == null
        || votes.seconds(key) < lastingSeconds
        || !isAHabit(debtor.debt(), lastingSeconds)) {
      return Ruling.WAIT;
    }
    return debtor.debt().getLost() >= HALF * worstLost.getOrDefault(debtor.member().circle(), 0.0)
            && netShare(debtor) >= limit(debtor.debt())
        ? Ruling.CONFIRM
        : Ruling.WAIT;
  }

  @Override
  protected final Optional<Suspicion> describe(List<String> keys) {
    List<Debtor> worstFirst =
        keys.stream()
            .map(debtors::get)
            .filter(Objects::nonNull)
            .sorted(
                Comparator.comparing(
                        (Debtor debtor) -> -Math.round(10 * shareOfTheJob(debtor.debt().getLost())))
                    .thenComparing(debtor -> debtor.member().track().firstRank()))
            .toList();
    var culprits = new Culprits();
    worstFirst.forEach(debtor -> culprits.add(debtor.member().track()));
    // The job waits for all of them at once, so their costs do not add up.
    double coreHours = keys.stream().mapToDouble(votes::coreHoursLost).max().orElse(0);
    return worstFirst.stream().findFirst().map(worst -> blame(worst, culprits, coreHours));
  }

  /** Its votes leave out the time between its phases. */
  @Override
  protected final double secondsSinceOnset(List<String> keys) {
    return keys.stream()
        .map(debtors::get)
        .filter(Objects::nonNull)
        .mapToDouble(debtor -> debtor.debt().getWatched())
        .max()
        .orElse(0);
  }

  @Override
  protected final boolean holds(Finding open) {
    List<String> keys = votes.subjects(votes::isOpen);
    return !keys.isEmpty() && keys.stream().noneMatch(debtors::containsKey);
  }

  /** What held only of a young job's first seconds is no habit. */
  @Override
  protected final boolean disproves() {
    return diluted && votes.subjects(votes::isOpen).isEmpty();
  }

  private void fade(double seconds) {
    double left = Math.exp(-seconds / MEMORY_SECONDS);
    book.setSeconds(left * book.getSeconds() + seconds);
    for (Debt debt : book.getByTrack().values()) {
      debt.setLost(left * debt.getLost());
      debt.setCulprit(left * debt.getCulprit());
      debt.setWatched(left * debt.getWatched());
      debt.setWork(left * debt.getWork());
      debt.setTypicalWork(left * debt.getTypicalWork());
    }
  }

  private void follow(Member member) {
    Track track = member.track();
    String key = track.key();
    Debt debt = book.getByTrack().getOrDefault(key, new Debt());
    for (Step step : moment.newSteps(member)) {
      Stretch time = step.time();
      double lost = time.seconds() * lostShare(member, step);
      if (lost > 0) {
        votes.hit(
            key,
            track.activeSeconds(step),
            moment.coreHours(member.circle().ranks - track.ranks, lost));
        debt.setLost(debt.getLost() + lost);
        debt.setCulprit(debt.getCulprit() + time.seconds());
        debt.setWork(debt.getWork() + time.seconds() * track.busy(time));
        debt.setSpells(debt.getSpells() + 1);
      }
      if (votes.count(key) > 0) {
        debt.setWatched(debt.getWatched() + time.seconds());
        debt.setTypicalWork(
            debt.getTypicalWork() + time.seconds() * member.circle().typical(time, Track::busy));
      }
    }
    if (debt.getWatched() > 0) {
      debt.setSevere(votes.isOpen(key) ? debt.getSevere() : isSevere(debt));
      book.getByTrack().put(key, debt);
      if (debt.getLost() > 0) {
        debtors.put(key, new Debtor(member, debt));
      }
    }
  }

  /** The job could be done in two thirds of the time. */
  private boolean isSevere(Debt debt) {
    return shareOfTheJob(debt.getLost()) >= HALF * debt.getTypicalWork() / debt.getWatched();
  }

  private double typicalLost(Group circle) {
    return circle.typical(
        track -> book.getByTrack().getOrDefault(track.key(), new Debt()).getLost());
  }

  /** Time that the ranks lose to each other in turn has no culprit. */
  private double netShare(Debtor debtor) {
    return shareOfTheJob(
        debtor.debt().getLost() - typicalLost.getOrDefault(debtor.member().circle(), 0.0));
  }

  /** One that is no longer tracked on its own is like its neighbours again. */
  private boolean hasFaded(String key) {
    Debt debt = requireNonNull(book.getByTrack().get(key));
    Debtor debtor = debtors.get(key);
    return debtor == null
        ? shareOfTheJob(debt.getLost()) < HALF * limit(debt)
        : votes.isOpen(key) && isSmall(debtor);
  }

  private boolean isSmall(Debtor debtor) {
    return netShare(debtor) < HALF * limit(debtor.debt());
  }
}
