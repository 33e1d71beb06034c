package org.laggard.analysis.detect.io;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Moment.Measured;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Lesson;
import org.laggard.schemas.state.NodeSignals;

/**
 * Votes on ordinary reads, writes and syncs, by the slowest rank of each spell. Only time asleep is
 * lost to storage: a copy into the page cache varies in speed too, but on the processor.
 */
final class OrdinaryIoJudge extends Judge {
  /** Bounds a run's state. So many slow ranks are no longer a few to look at. */
  private static final int MOST_NAMED = 256;

  /** What a spell is slow against, and by how many times it must be. */
  private record Yardstick(Norm norm, FileWork work, double ratio) {}

  private final Map<String, OrdinaryWatch> watches;
  private final List<Measured<FileSignal>> nodes;
  private final double ratio;
  private final double share;

  OrdinaryIoJudge(
      Moment moment,
      Votes votes,
      Map<String, OrdinaryWatch> watches,
      List<Measured<FileSignal>> nodes) {
    super(moment, votes);
    this.watches = watches;
    this.nodes = nodes;
    ratio = moment.threshold(SlowIoDetector.RATIO);
    share = moment.threshold(SlowIoDetector.SHARE);
  }

  boolean judges(String subject) {
    return watches.containsKey(subject);
  }

  @Override
  protected void vote() {
    for (FileCall kind : FileCall.values()) {
      String subject = subject(kind);
      OrdinaryRound.of(nodes, kind).ifPresent(round -> judge(subject, round));
      if (votes.count(subject) > 0 && moment.view.nowMillis() > slow(subject).getFadesMillis()) {
        votes.withdraw(subject);
      }
    }
  }

  /**
   * A job that writes seldom cannot wait for several votes, so the time that it lost counts too.
   */
  @Override
  protected Ruling rule(String subject, double lastingSeconds) {
    SlowSpells slow = slow(subject);
    boolean lasted =
        votes.haveLasted(subject, lastingSeconds) || lostSeconds(slow) >= lastingSeconds;
    // Ranks that take turns at being the slowest merely share the storage.
    boolean shown = slow.getNorm() != Norm.OTHER_RANKS || !culprits(slow).isEmpty();
    return lasted && shown ? Ruling.CONFIRM : Ruling.WAIT;
  }

  @Override
  protected Optional<Suspicion> describe(List<String> subjects) {
    return Arrays.stream(FileCall.values())
        .filter(kind -> subjects.contains(subject(kind)))
        .findFirst()
        .map(
            kind ->
                OrdinaryIoText.blame(
                    kind,
                    slow(subject(kind)),
                    culprits(slow(subject(kind))),
                    votes.coreHoursLost(subject(kind))));
  }

  @Override
  protected List<Lesson> lessons() {
    var lessons = new ArrayList<Lesson>();
    watches.forEach(
        (subject, watch) -> {
          FileWork past = watch.getPast();
          if (past.getSeconds() > 0) {
            lessons.add(moment.view.lesson(subject + "/bytes", past.getBytes()));
            lessons.add(moment.view.lesson(subject + "/call", past.getSeconds() / past.getCalls()));
            lessons.add(moment.view.lesson(subject + "/rate", past.getBytes() / past.getSeconds()));
          }
        });
    return lessons;
  }

  private static String subject(FileCall kind) {
    return "ordinary/" + kind.name().toLowerCase(Locale.ROOT);
  }

  private SlowSpells slow(String subject) {
    return Objects.requireNonNull(Objects.requireNonNull(watches.get(subject)).getSlow());
  }

  private void judge(String subject, OrdinaryRound round) {
    OrdinaryWatch watch =
        watches.computeIfAbsent(subject, key -> new OrdinaryWatch(0L, new FileWork(), null));
    if (round.endedMillis() <= watch.getJudgedMillis()) {
      return;
    }
    watch.setJudgedMillis(round.endedMillis());
    if (votes.count(subject) == 0) {
      watch.setSlow(null);
    }
    RankWork slowest = round.slowest();
    Yardstick against = slowAgainst(subject, watch, round);
    double seconds = Math.max(round.seconds(), slowest.getStandsForSeconds());
    if (against != null && lostSeconds(slowest, against) >= share * seconds) {
      double lostBefore = watch.getSlow() == null ? 0 : lostSeconds(slow(subject));
      note(watch, round, against);
      votes.hit(subject, seconds, moment.coreHours(lostSeconds(slow(subject)) - lostBefore));
    } else if (round.isOver()) {
      // A few lines of a log between two slow checkpoints do not speak against them.
      if (ratio * slowest.getStandsForSeconds() >= round.seconds()) {
        votes.miss(subject);
      }
      if (against == null && moment.mayLearn && votes.count(subject) == 0) {
        watch.setPast(Work.plus(watch.getPast(), slowest.getWork()));
      }
    }
  }

  /** Null if the slowest rank is not slow. Much less work than its own, as a log's, is no norm. */
  private @Nullable Yardstick slowAgainst(
      String subject, OrdinaryWatch watch, OrdinaryRound round) {
    FileWork work = round.slowest().getWork();
    Optional<Yardstick> past =
        Stream.of(
                new Yardstick(Norm.BEFORE, watch.getPast(), ratio),
                new Yardstick(Norm.EARLIER_RUNS, earlierRuns(subject), ratio))
            .filter(one -> isEnough(one.work(), work))
            .findFirst();
    // Of two ranks in one queue the second takes twice as long, so peers must differ by more.
    Optional<Yardstick> peers =
        Optional.of(new Yardstick(Norm.OTHER_RANKS, round.ofQuickerRanks(ratio), ratio * ratio))
            .filter(one -> isEnough(one.work(), work));
    return Stream.concat(past.stream(), peers.stream())
        .filter(one -> isSlow(work, one))
        .findFirst()
        .orElse(null);
  }

  private boolean isEnough(FileWork norm, FileWork work) {
    return norm.getCalls() > 0 && ratio * norm.getBytes() >= work.getBytes();
  }

  private FileWork earlierRuns(String subject) {
    double bytes = moment.view.usual(subject + "/bytes");
    double callSeconds = moment.view.usual(subject + "/call");
    double bytesPerSecond = moment.view.usual(subject + "/rate");
    double seconds = bytesPerSecond > 0 ? bytes / bytesPerSecond : callSeconds;
    return new FileWork(callSeconds > 0 ? seconds / callSeconds : 0, bytes, seconds);
  }

  private static boolean isSlow(FileWork work, Yardstick against) {
    return work.getSeconds() >= against.ratio() * Work.expectedSeconds(work, against.work());
  }

  private static double lostSeconds(RankWork rank, Yardstick against) {
    FileWork work = rank.getWork();
    double excess = work.getSeconds() - Work.expectedSeconds(work, against.work());
    return isSlow(work, against) ? Math.min(excess, rank.getAsleepSeconds()) : 0;
  }

  /** The job loses what the rank that has lost the most does. */
  private static double lostSeconds(SlowSpells slow) {
    return slow.getSharedSeconds()
        + slow.getLosses().stream().mapToDouble(RankLoss::getSeconds).max().orElse(0);
  }

  private void note(OrdinaryWatch watch, OrdinaryRound round, Yardstick against) {
    SlowSpells slow = watch.getSlow();
    if (slow == null) {
      slow = new SlowSpells(against.norm(), new FileWork(), 0.0, 0.0, List.of(), 0L);
      watch.setSlow(slow);
    }
    FileWork work = round.slowest().getWork();
    if (against.norm() == slow.getNorm()) {
      slow.setWork(Work.plus(slow.getWork(), work));
      slow.setExpectedSeconds(
          slow.getExpectedSeconds() + Work.expectedSeconds(work, against.work()));
    }
    double lost = lostSeconds(round.slowest(), against);
    long nowMillis = moment.view.nowMillis();
    long fadesMillis = Math.max(nowMillis, slow.getFadesMillis()) + (long) (1000 * lost / share);
    slow.setFadesMillis(Math.min(fadesMillis, nowMillis + 1000 * MEMORY_SECONDS));
    List<RankLoss> losses = round.losses(rank -> lostSeconds(rank, against));
    if (areMany(losses)) {
      slow.setSharedSeconds(slow.getSharedSeconds() + lost);
    } else {
      slow.setLosses(merged(slow.getLosses(), losses));
    }
  }

  private boolean areMany(List<RankLoss> ranks) {
    return ranks.size() > Math.min(MOST_NAMED, moment.sum(NodeSignals::getRanks) / 2);
  }

  /** The greatest first. */
  private static List<RankLoss> merged(List<RankLoss> some, List<RankLoss> more) {
    Map<Integer, RankLoss> byRank = new HashMap<>();
    Stream.concat(some.stream(), more.stream())
        .forEach(
            loss ->
                byRank.merge(
                    loss.getRank(),
                    loss,
                    (a, b) ->
                        new RankLoss(a.getRank(), a.getHost(), a.getSeconds() + b.getSeconds())));
    return byRank.values().stream()
        .sorted(Comparator.comparingDouble(loss -> -loss.getSeconds()))
        .limit(MOST_NAMED + 1)
        .toList();
  }

  /** The ranks that lost about as much as the worst, unless most did. */
  private Culprits culprits(SlowSpells slow) {
    double least = lostSeconds(slow) / ratio - slow.getSharedSeconds();
    List<RankLoss> worst =
        slow.getLosses().stream().filter(loss -> loss.getSeconds() >= least).toList();
    var culprits = new Culprits();
    if (least > 0 && !areMany(worst)) {
      worst.forEach(loss -> culprits.add(loss.getHost(), loss.getRank()));
    }
    return culprits;
  }
}
