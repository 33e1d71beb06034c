package org.laggard.analysis.detect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.laggard.analysis.config.Threshold;
import org.laggard.analysis.run.Suspicion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.FileWatch;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.RunWatchMemory;
import org.laggard.schemas.state.Tally;

/**
 * MPI-IO of one size moves fewer bytes a second than it did, in this run or in earlier ones. A
 * write ends with its slowest rank, so that rank's time is the one that counts, however uneven the
 * rest.
 */
final class SlowIo {
  private static final long CEASED_MILLIS = 900_000;
  private static final double SINGLED_OUT_RATIO = 1.8;

  private final Moment moment;
  private final RunWatchMemory memory;

  SlowIo(Moment moment, RunWatchMemory memory) {
    this.moment = moment;
    this.memory = memory;
  }

  /** A rank that is late to a collective write holds the others in it, which is not slow I/O. */
  void vote(boolean mayLearn, boolean someRankIsLate) {
    memory.getFiles().values().stream()
        .filter(watch -> moment.view.nowMillis() - watch.getHeardMillis() > CEASED_MILLIS)
        .forEach(SlowIo::close);
    var withFiles = new ArrayList<NodeDigest>();
    long stamp = 0;
    for (NodeDigest node : moment.nodes) {
      var spell = node.getSignals().getFile();
      if (spell != null) {
        withFiles.add(node);
        stamp += spell.getEndedNanos();
      } else if (node.getSignals().getInFiles() > 0) {
        return; // The first round is not over.
      }
    }
    if (withFiles.isEmpty() || stamp == memory.getFileStamp()) {
      return;
    }
    memory.setFileStamp(stamp);
    FileRound round = FileRound.of(withFiles);
    FileWatch watch = memory.getFiles().computeIfAbsent(round.measure(), this::begin);
    if (round.slowestSeconds() > 0 && round.slowestEndedMillis() > watch.getJudgedMillis()) {
      judge(watch, round, mayLearn, someRankIsLate);
    }
  }

  boolean isBrewing() {
    return memory.getFiles().values().stream().anyMatch(watch -> Votes.isBrewing(watch.getTally()));
  }

  Optional<Suspicion> confirm(double lastingSeconds, boolean ending) {
    for (FileWatch watch : memory.getFiles().values()) {
      Tally tally = watch.getTally();
      boolean costly =
          watch.getLostSeconds() >= moment.threshold(Threshold.SLOW_IO_SHARE) * tally.getSeconds();
      // A job that writes seldom cannot wait for three votes.
      double enoughLost =
          lastingSeconds
              / (ending && watch.getFromEarlierRuns()
                  ? 5
                  : Math.max(1, Math.min(2, tally.getVotes())));
      if (!tally.getOpen()
          && costly
          && (Votes.hasLasted(tally, 0.8 * lastingSeconds)
              || watch.getLostSeconds() >= enoughLost)) {
        Votes.open(tally, tally.getSeconds() / Math.max(1, tally.getVotes()));
      }
    }
    return memory.getFiles().entrySet().stream()
        .filter(size -> size.getValue().getTally().getOpen())
        .max(Comparator.comparingDouble(size -> size.getValue().getLostSeconds()))
        .map(size -> describe(size.getKey().contains("write"), size.getValue()));
  }

  static Map<String, Double> measures(RunWatchMemory memory) {
    Map<String, Double> measures = new TreeMap<>();
    memory
        .getFiles()
        .forEach(
            (measure, watch) -> {
              if (watch.getSpells() > 0) {
                measures.put(measure, watch.getUsualBytesPerSecond());
              }
            });
    return measures;
  }

  private FileWatch begin(String measure) {
    FileWatch watch = FileWatch.newBuilder().build();
    watch.setUsualBytesPerSecond(Earlier.median(moment.view, measure));
    watch.setFromEarlierRuns(watch.getUsualBytesPerSecond() > 0);
    return watch;
  }

  private void judge(FileWatch watch, FileRound round, boolean mayLearn, boolean someRankIsLate) {
    double usual = watch.getUsualBytesPerSecond();
    long sinceMillis =
        watch.getHeardMillis() == 0 ? 0 : moment.view.nowMillis() - watch.getHeardMillis();
    double seconds = Math.max(sinceMillis / 1000.0, round.slowestSeconds() * round.rounds());
    watch.setHeardMillis(moment.view.nowMillis());
    watch.setJudgedMillis(round.slowestEndedMillis());
    double ratio = moment.threshold(Threshold.SLOW_IO_RATIO);
    boolean slow = usual >= ratio * round.bytesPerSecond();
    boolean lateness =
        round.collective()
            && someRankIsLate
            && round.fastestSeconds() < ratio * round.bytes() / Math.max(1, usual);
    Tally tally = watch.getTally();
    Votes.cast(tally, slow && !lateness, seconds);
    if (slow && !lateness) {
      note(watch, round, round.rounds() * (round.slowestSeconds() - round.bytes() / usual));
    } else if (Votes.isSpent(tally)) {
      close(watch);
      if (mayLearn && !slow) {
        learn(watch, round);
      }
    }
  }

  private void note(FileWatch watch, FileRound round, double lostSeconds) {
    boolean first = watch.getLostSeconds() == 0;
    // In a collective, the slowest rank is the one that writes for the others.
    boolean singledOut =
        !round.collective() && round.slowestSeconds() >= SINGLED_OUT_RATIO * round.medianSeconds();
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
    Votes.charge(watch.getTally(), moment.coreHours(lostSeconds));
  }

  private static void learn(FileWatch watch, FileRound round) {
    watch.setSpells(watch.getSpells() + 1);
    double weight = Math.max(0.1, 1.0 / watch.getSpells());
    double usual = watch.getSpells() == 1 ? 1 : watch.getUsualBytesPerSecond();
    watch.setUsualBytesPerSecond(usual * Math.pow(round.bytesPerSecond() / usual, weight));
    watch.setFromEarlierRuns(false);
  }

  static void close(FileWatch watch) {
    watch.setTally(Votes.newTally());
    watch.setLostSeconds(0);
    watch.setLead(0);
  }

  private Suspicion describe(boolean write, FileWatch watch) {
    double megabytesPerSecond = watch.getBytes() / watch.getSlowestSeconds() / 1e6;
    double usual = watch.getUsualBytesPerSecond() / 1e6;
    String summary =
        "%s %s takes the slowest rank %s, which is %s MB/s against %s MB/s %s."
            .formatted(
                write ? "Writing" : "Reading",
                Units.bytes(watch.getBytes()),
                Units.seconds(watch.getSlowestSeconds()),
                Units.number(megabytesPerSecond),
                Units.number(usual),
                watch.getFromEarlierRuns() ? "in earlier runs" : "before");
    var culprits = new Culprits();
    Integer rank = watch.getRank();
    String host = watch.getHost();
    if (watch.getLead() >= 2 && rank != null && host != null) {
      culprits.add(host, rank);
      summary += " " + culprits.with("is", "are") + " far slower than the rest.";
    }
    return culprits.blame(
        FindingKind.SLOW_IO,
        Severity.WARNING,
        summary,
        List.of(
            new Evidence("throughput by the slowest rank", megabytesPerSecond, usual, "MB/s"),
            new Evidence("time of the slowest rank", watch.getSlowestSeconds(), null, "s"),
            new Evidence("time of the fastest rank", watch.getFastestSeconds(), null, "s")),
        Advice.slowFileSystem(moment.family()),
        watch.getTally().getCoreHoursLost());
  }
}
