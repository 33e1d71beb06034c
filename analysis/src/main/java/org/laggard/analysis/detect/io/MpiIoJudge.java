package org.laggard.analysis.detect.io;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Moment.Measured;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Lesson;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.NodeSignals;

/** Votes on each direction and size of MPI-IO, whenever the job has finished a round of it. */
final class MpiIoJudge extends Judge {
  /** Beyond this growth of compute time, ranks reach a collective later than they did. */
  private static final double COMPUTING_MORE = 1.15;

  private final SlowIoMemory memory;
  private final List<Measured<FileSpell>> spells = new ArrayList<>();

  MpiIoJudge(Moment moment, Votes votes, SlowIoMemory memory, List<Measured<FileSignal>> nodes) {
    super(moment, votes);
    this.memory = memory;
    for (Measured<FileSignal> one : nodes) {
      FileSpell spell = one.signal().getMpiIo();
      if (spell != null) {
        spells.add(new Measured<>(one.node(), spell));
      }
    }
  }

  @Override
  protected void vote() {
    votes.subjects(memory.getFiles()::containsKey).stream()
        .filter(
            measure ->
                moment.view.nowMillis() - watch(measure).getHeardMillis() > 1000 * MEMORY_SECONDS)
        .forEach(votes::withdraw);
    long stamp = spells.stream().mapToLong(one -> one.signal().getEndedNanos()).sum();
    boolean inFirstRound =
        moment.sum(NodeSignals::getInFiles)
            > spells.stream().mapToInt(one -> one.node().getSignals().getInFiles()).sum();
    if (spells.isEmpty() || inFirstRound || stamp == memory.getFileStamp()) {
      return;
    }
    memory.setFileStamp(stamp);
    // A round that some nodes had yet to tell of lacked the slowest rank, and is no norm.
    if (memory.getFileNodes() > 0 && spells.size() > memory.getFileNodes()) {
      memory.getFiles().keySet().removeIf(measure -> votes.count(measure) == 0);
    }
    memory.setFileNodes(Math.max(memory.getFileNodes(), spells.size()));
    FileRound round = FileRound.of(spells);
    FileWatch watch = memory.getFiles().computeIfAbsent(round.measure(), this::begin);
    if (round.slowestSeconds() > 0 && round.slowestEndedMillis() > watch.getJudgedMillis()) {
      judge(watch, round);
    }
  }

  /**
   * A job that writes seldom cannot wait for several votes, so the time that it lost counts too.
   */
  @Override
  protected Ruling rule(String measure, double lastingSeconds) {
    FileWatch watch = watch(measure);
    boolean costly =
        watch.getLostSeconds() >= moment.threshold(SlowIoDetector.SHARE) * votes.seconds(measure);
    double enoughLost =
        lastingSeconds
            / (moment.ending && watch.getFromEarlierRuns() ? 5 : Math.min(2, votes.count(measure)));
    boolean lasted =
        votes.haveLasted(measure, lastingSeconds) || watch.getLostSeconds() >= enoughLost;
    return costly && lasted ? Ruling.CONFIRM : Ruling.WAIT;
  }

  @Override
  protected Optional<Suspicion> describe(List<String> measures) {
    return measures.stream()
        .max(Comparator.comparingDouble(measure -> watch(measure).getLostSeconds()))
        .map(this::blame);
  }

  @Override
  protected List<Lesson> lessons() {
    return memory.getFiles().entrySet().stream()
        .filter(size -> size.getValue().getSpells() > 0)
        .map(size -> moment.view.lesson(size.getKey(), size.getValue().getUsualBytesPerSecond()))
        .toList();
  }

  private FileWatch watch(String measure) {
    return Objects.requireNonNull(memory.getFiles().get(measure));
  }

  private FileWatch begin(String measure) {
    FileWatch watch = FileWatch.newBuilder().build();
    watch.setUsualBytesPerSecond(moment.view.usual(measure));
    watch.setFromEarlierRuns(watch.getUsualBytesPerSecond() > 0);
    return watch;
  }

  private void judge(FileWatch watch, FileRound round) {
    String measure = round.measure();
    double usual = watch.getUsualBytesPerSecond();
    long sinceMillis =
        watch.getHeardMillis() == 0 ? 0 : moment.view.nowMillis() - watch.getHeardMillis();
    double seconds = Math.max(sinceMillis / 1000.0, round.slowestSeconds() * round.rounds());
    watch.setHeardMillis(moment.view.nowMillis());
    watch.setJudgedMillis(round.slowestEndedMillis());
    if (votes.count(measure) == 0) {
      watch.setLostSeconds(0);
      watch.setLead(0);
    }
    double ratio = moment.threshold(SlowIoDetector.RATIO);
    boolean slow = usual >= ratio * round.bytesPerSecond();
    // A rank that is late to a collective write holds the others in it, which is not slow I/O.
    boolean mayBeLateness =
        round.collective() && round.fastestSeconds() < ratio * round.bytes() / Math.max(1, usual);
    if (slow && !(mayBeLateness && moment.company().costGrowth(moment.seconds) > COMPUTING_MORE)) {
      double lostSeconds = round.rounds() * (round.slowestSeconds() - round.bytes() / usual);
      votes.hit(measure, seconds, moment.coreHours(lostSeconds));
      watch.setMayBeLateness(mayBeLateness);
      note(watch, round, lostSeconds);
    } else {
      votes.miss(measure);
      if (moment.mayLearn && !slow && votes.count(measure) == 0) {
        learn(watch, round);
      }
    }
  }

  private void note(FileWatch watch, FileRound round, double lostSeconds) {
    boolean first = watch.getLostSeconds() == 0;
    // In a collective, the slowest rank is the one that writes for the others.
    boolean singledOut =
        !round.collective()
            && round.slowestSeconds()
                >= moment.threshold(SlowIoDetector.RATIO) * round.medianSeconds();
    int lead =
        watch.getLead()
            + (singledOut && Objects.equals(watch.getRank(), round.slowestRank()) ? 1 : -1);
    if (lead <= 0 && singledOut) {
      watch.setRank(round.slowestRank());
      watch.setHost(round.slowestHost());
    }
    watch.setLead(Math.min(3, Math.max(singledOut ? 1 : 0, lead)));
    watch.setLostSeconds(watch.getLostSeconds() + lostSeconds);
    watch.setBytes(Votes.blend(watch.getBytes(), round.bytes(), first ? 1 : 0.3));
    watch.setSlowestSeconds(
        Votes.blend(watch.getSlowestSeconds(), round.slowestSeconds(), first ? 1 : 0.3));
    watch.setFastestSeconds(
        Votes.blend(watch.getFastestSeconds(), round.fastestSeconds(), first ? 1 : 0.3));
  }

  private static void learn(FileWatch watch, FileRound round) {
    watch.setSpells(watch.getSpells() + 1);
    double weight = Math.max(0.1, 1.0 / watch.getSpells());
    double usual = watch.getSpells() == 1 ? 1 : watch.getUsualBytesPerSecond();
    watch.setUsualBytesPerSecond(usual * Math.pow(round.bytesPerSecond() / usual, weight));
    watch.setFromEarlierRuns(false);
  }

  private Suspicion blame(String measure) {
    FileWatch watch = watch(measure);
    double megabytesPerSecond = watch.getBytes() / watch.getSlowestSeconds() / 1e6;
    double usual = watch.getUsualBytesPerSecond() / 1e6;
    String comparedWith = watch.getFromEarlierRuns() ? "in earlier runs" : "before";
    String summary =
        "%s %s takes the slowest rank %s, which is %s MB/s against %s MB/s %s."
            .formatted(
                measure.contains("write") ? "Writing" : "Reading",
                Units.bytes(watch.getBytes()),
                Units.seconds(watch.getSlowestSeconds()),
                Units.number(megabytesPerSecond),
                Units.number(usual),
                comparedWith);
    var culprits = new Culprits();
    Integer rank = watch.getRank();
    String host = watch.getHost();
    if (watch.getLead() >= 2 && rank != null && host != null) {
      culprits.add(host, rank);
      summary += " " + culprits.with("is", "are") + " far slower than the rest.";
    }
    return culprits
        .blame(
            FindingKind.SLOW_IO,
            Severity.WARNING,
            summary,
            List.of(
                new Evidence(
                    "throughput by the slowest rank",
                    megabytesPerSecond,
                    usual,
                    "MB/s",
                    comparedWith),
                new Evidence(
                    "time of the slowest rank", watch.getSlowestSeconds(), null, "s", null),
                new Evidence(
                    "time of the fastest rank", watch.getFastestSeconds(), null, "s", null)),
            IoAdvice.slowFileSystem(moment.family()),
            votes.coreHoursLost(measure))
        .conclusive(!watch.getMayBeLateness());
  }
}
