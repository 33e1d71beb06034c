package org.laggard.analysis.detect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.laggard.analysis.config.Threshold;
import org.laggard.analysis.run.Suspicion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Locality;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.RunWatchMemory;
import org.laggard.schemas.state.SlowLink;
import org.laggard.schemas.state.Tally;
import org.laggard.schemas.state.TransferFigures;
import org.laggard.schemas.state.TransferWatch;

/**
 * Transfers of one size take longer than they did, in this run or in earlier ones.
 *
 * <p>A late rank leaves its own transfers quick, and a slow network leaves none, so the quickest
 * transfers decide. One slow link among many leaves some quick too; then the mean decides, if a
 * node's own evidence points at a link. Neither counts when messages grew, or when the ranks' extra
 * computing accounts for the extra waiting.
 */
final class SlowTransfers {
  private static final int MOST_SERIES = 64;
  private static final long FORGET_MILLIS = 600_000;
  private static final double LEARNING_WEIGHT = 0.1;
  private static final double MEAN_RATIO = 1.5;
  private static final double SEVERAL_TIME_SLICES_SECONDS = 0.02;
  private static final double LEAST_PART_OF_ONE_SERIES = 0.1;

  /** Of the time added to the mean. Quick transfers that stay far below it show lateness. */
  private static final double LEAST_PART_OF_THE_EXTRA = 0.1;

  private final Moment moment;
  private final Map<String, TransferWatch> watches;
  private final RunWatchMemory memory;
  private final Links links;
  private Optional<SlowLink> slowLink = Optional.empty();

  SlowTransfers(Moment moment, RunWatchMemory memory) {
    this.moment = moment;
    this.memory = memory;
    this.watches = memory.getTransfers();
    this.links = new Links(moment, memory);
  }

  /** {@code mayLearn} is false while any finding is open. */
  void vote(boolean mayLearn) {
    links.vote();
    slowLink = links.slowest();
    if (slowLink.isEmpty() && !moment.seesEveryRank()) {
      return; // A rank out of sight could be late for all of them.
    }
    var windows = new TransferWindows(moment);
    for (int series : windows.activeSeries()) {
      if (watches.size() < MOST_SERIES) {
        watches.computeIfAbsent(Integer.toString(series), key -> begin(Series.unpack(series)));
      }
    }
    watches.forEach(
        (key, watch) -> {
          TransferFigures figures = windows.extend(Integer.parseInt(key), watch);
          if (figures != null) {
            judge(Series.unpack(Integer.parseInt(key)), watch, figures, mayLearn);
            TransferWindows.empty(watch);
          } else if (hasCeased(watch)) {
            Votes.cast(watch.getTally(), false, moment.seconds);
          }
          if (Votes.isSpent(watch.getTally())) {
            watch.setTally(Votes.newTally());
          }
        });
    watches
        .values()
        .removeIf(watch -> moment.view.nowMillis() - watch.getHeardMillis() > FORGET_MILLIS);
  }

  boolean isBrewing() {
    return isCostly(matching(Votes::isBrewing));
  }

  /** Whether even the quickest transfers take longer than waiting for a core could make them. */
  boolean areBeyondTimeSlices() {
    return matching(Votes::isBrewing).stream()
        .anyMatch(watch -> watch.getSlow().getQuickSeconds() >= SEVERAL_TIME_SLICES_SECONDS);
  }

  Optional<Suspicion> confirm(double lastingSeconds) {
    List<TransferWatch> ripe =
        matching(tally -> tally.getOpen() || Votes.hasLasted(tally, lastingSeconds));
    double extraWait = ripe.stream().mapToDouble(this::extraWait).sum();
    boolean costly = isCostly(ripe);
    for (TransferWatch watch : ripe) {
      Tally tally = watch.getTally();
      if (tally.getOpen()) {
        continue;
      }
      if (isExplainedByComputing(watch, extraWait) && !isExplainedByTheLink(watch)) {
        watch.setTally(Votes.newTally());
      } else if (costly) {
        Votes.open(tally, tally.getSeconds() / tally.getVotes());
      }
    }
    if (matching(Tally::getOpen).isEmpty()) {
      memory.setBlamedLink(null);
    } else if (memory.getBlamedLink() == null || slowLink.filter(SlowLink::getProven).isPresent()) {
      memory.setBlamedLink(slowLink.orElse(null));
    }
    return watches.entrySet().stream()
        .filter(series -> series.getValue().getTally().getOpen())
        .max(Comparator.comparingDouble(series -> series.getValue().getTally().getCoreHoursLost()))
        .map(
            series ->
                describe(Series.unpack(Integer.parseInt(series.getKey())), series.getValue()));
  }

  /** The figures of the series that took the most time, for later runs. */
  static Map<String, Double> measures(RunWatchMemory memory) {
    Map<String, Double> measures = new TreeMap<>();
    memory.getTransfers().entrySet().stream()
        .filter(series -> series.getValue().getWindows() >= 2)
        .sorted(Comparator.comparingDouble(series -> -series.getValue().getLearntSeconds()))
        .limit(4)
        .forEach(
            series -> {
              String name = measure(Series.unpack(Integer.parseInt(series.getKey())));
              TransferFigures usual = series.getValue().getUsual();
              if (usual != null) {
                measures.put(name + "/quick", usual.getQuickSeconds());
                measures.put(name + "/mean", usual.getMeanSeconds());
                measures.put(name + "/rate", usual.getPerSecond());
                measures.put(name + "/busy", usual.getBusy());
                measures.put(name + "/bytes", usual.getMeanBytes());
              }
            });
    return measures;
  }

  private static String measure(Series series) {
    return "transfer/" + series.measure();
  }

  private TransferWatch begin(Series series) {
    TransferWatch watch = TransferWatch.newBuilder().build();
    String name = measure(series);
    if (Earlier.median(moment.view, name + "/rate") > 0) {
      watch.setFromEarlierRuns(true);
      watch.setUsual(
          new TransferFigures(
              Earlier.median(moment.view, name + "/quick"),
              Earlier.median(moment.view, name + "/mean"),
              Earlier.median(moment.view, name + "/rate"),
              Earlier.median(moment.view, name + "/busy"),
              Earlier.median(moment.view, name + "/bytes")));
    }
    return watch;
  }

  private void judge(Series series, TransferWatch watch, TransferFigures now, boolean mayLearn) {
    TransferFigures usual = watch.getUsual();
    Tally tally = watch.getTally();
    double seconds = Math.min(watch.getWindowSeconds(), 5 * moment.seconds);
    boolean hit = usual != null && isSlow(series, now, usual, watch);
    Votes.cast(tally, hit, seconds);
    // The window in which a fault begins still holds quick transfers, and must not become usual.
    boolean odd = usual != null && now.getMeanSeconds() >= MEAN_RATIO * usual.getMeanSeconds();
    boolean mayBeOnset = odd && !watch.getWasOdd();
    watch.setWasOdd(odd);
    if (usual != null && hit) {
      blend(watch.getSlow(), now, Math.max(0.15, seconds / tally.getTotalSeconds()));
      Votes.charge(tally, moment.coreHours(seconds * extraWait(now, usual)));
    } else if (mayLearn && !mayBeOnset && Votes.isSpent(tally)) {
      learn(watch, now);
    }
  }

  private boolean isSlow(
      Series series, TransferFigures now, TransferFigures usual, TransferWatch watch) {
    double share = moment.threshold(Threshold.SLOW_TRANSFER_SHARE) * LEAST_PART_OF_ONE_SERIES;
    if (now.getMeanSeconds() < MEAN_RATIO * usual.getMeanSeconds()
        || extraWait(now, usual) < share
        || now.getMeanBytes() > 1.8 * usual.getMeanBytes()) {
      return false;
    }
    double ratio = moment.threshold(Threshold.SLOW_TRANSFER_RATIO);
    boolean noneQuick =
        now.getQuickSeconds() >= ratio * usual.getQuickSeconds()
            && now.getQuickSeconds()
                >= LEAST_PART_OF_THE_EXTRA * (now.getMeanSeconds() - usual.getMeanSeconds());
    boolean onALink =
        series.locality() != Locality.WITHIN_NODE
            && slowLink.filter(link -> link.getProven() || fits(link, now, usual)).isPresent();
    double halfWay = Math.sqrt(usual.getMeanSeconds() * watch.getSlow().getMeanSeconds());
    return watch.getTally().getOpen() ? now.getMeanSeconds() >= halfWay : noneQuick || onALink;
  }

  /** Delayed acknowledgements lengthen round trips too, but neither by much nor slowing the job. */
  private static boolean fits(SlowLink link, TransferFigures now, TransferFigures usual) {
    return link.getEvidence().getValue() >= (now.getMeanSeconds() - usual.getMeanSeconds()) / 4
        && now.getPerSecond() < 0.9 * usual.getPerSecond();
  }

  private List<TransferWatch> matching(Predicate<Tally> condition) {
    return watches.values().stream().filter(watch -> condition.test(watch.getTally())).toList();
  }

  /** A slow network spreads its cost over every series that the job uses. */
  private boolean isCostly(List<TransferWatch> slow) {
    return slow.stream().mapToDouble(this::extraWait).sum()
        >= moment.threshold(Threshold.SLOW_TRANSFER_SHARE);
  }

  private double extraWait(TransferWatch watch) {
    return extraWait(watch.getSlow(), usual(watch));
  }

  /** Of a series that has had a vote, which it cannot without one. */
  private static TransferFigures usual(TransferWatch watch) {
    return Objects.requireNonNull(watch.getUsual());
  }

  /** The share of the average rank's time by which these transfers have grown. */
  private double extraWait(TransferFigures now, TransferFigures usual) {
    double extraSeconds = now.getMeanSeconds() - usual.getMeanSeconds();
    return Math.min(1, extraSeconds * now.getPerSecond() / Math.max(1, moment.running));
  }

  private static boolean isExplainedByComputing(TransferWatch watch, double extraWait) {
    TransferFigures slow = watch.getSlow();
    TransferFigures usual = usual(watch);
    double expectedBusy = usual.getBusy() * slow.getPerSecond() / usual.getPerSecond();
    return slow.getBusy() > 1.03 * expectedBusy && slow.getBusy() - expectedBusy >= extraWait / 2;
  }

  /** The first stages of a pipeline compute on while the link holds the rest back. */
  private boolean isExplainedByTheLink(TransferWatch watch) {
    return slowLink
        .filter(link -> !link.getProven())
        .filter(link -> link.getEvidence().getValue() >= watch.getSlow().getMeanSeconds())
        .isPresent();
  }

  /** The job goes on, but without these transfers. */
  private boolean hasCeased(TransferWatch watch) {
    long silentMillis = moment.view.nowMillis() - watch.getHeardMillis();
    return moment.isProgressing() && silentMillis > 5_000 + 2_000 * moment.seconds;
  }

  /** The first window holds the set-up of connections, so the second replaces it. */
  private static void learn(TransferWatch watch, TransferFigures now) {
    TransferFigures usual = watch.getUsual();
    watch.setWindows(watch.getWindows() + 1);
    watch.setLearntSeconds(watch.getLearntSeconds() + watch.getTransferSeconds());
    if (usual == null) {
      watch.setUsual(now);
    } else if (watch.getWindows() > 1) {
      blend(usual, now, Math.max(LEARNING_WEIGHT, 1.0 / (watch.getWindows() - 1)));
      watch.setFromEarlierRuns(false);
    }
  }

  private static void blend(TransferFigures mean, TransferFigures now, double weight) {
    double quick = weight >= 1 ? 1 : mean.getQuickSeconds();
    mean.setQuickSeconds(quick * Math.pow(now.getQuickSeconds() / quick, weight));
    // Weighted by their number, or one window of a few slow transfers would swamp the rest.
    double transferShare =
        Votes.blend(
            mean.getMeanSeconds() * mean.getPerSecond(),
            now.getMeanSeconds() * now.getPerSecond(),
            weight);
    mean.setPerSecond(Votes.blend(mean.getPerSecond(), now.getPerSecond(), weight));
    mean.setMeanSeconds(transferShare / mean.getPerSecond());
    mean.setBusy(Votes.blend(mean.getBusy(), now.getBusy(), weight));
    mean.setMeanBytes(Votes.blend(mean.getMeanBytes(), now.getMeanBytes(), weight));
  }

  private Suspicion describe(Series series, TransferWatch watch) {
    TransferFigures slow = watch.getSlow();
    TransferFigures usual = usual(watch);
    SlowLink link = memory.getBlamedLink();
    List<Evidence> evidence = new ArrayList<>();
    evidence.add(
        new Evidence("time per transfer", slow.getMeanSeconds(), usual.getMeanSeconds(), "s"));
    evidence.add(
        new Evidence("quickest transfers", slow.getQuickSeconds(), usual.getQuickSeconds(), "s"));
    var culprits = new Culprits();
    String cause = "no node's own evidence says which link is at fault";
    String advice =
        Advice.fallbackToTcp(moment.family()) + " " + Advice.eagerThreshold(moment.family());
    if (link != null) {
      culprits.addHost(link.getHost());
      evidence.add(link.getEvidence());
      cause = "the link of " + link.getHost() + " is at fault";
      advice = link.getProven() ? Advice.degradedPort() : Advice.slowTcpLink();
    }
    String summary =
        "%s take %s each, against %s %s; %s."
            .formatted(
                series.inWords(),
                Units.seconds(slow.getMeanSeconds()),
                Units.seconds(usual.getMeanSeconds()),
                watch.getFromEarlierRuns() ? "in earlier runs" : "before",
                moment.view.nodes().size() > 1 ? cause : "no rank is late for them");
    return culprits
        .blame(
            FindingKind.SLOW_TRANSFER,
            link != null && link.getProven() ? Severity.CRITICAL : Severity.WARNING,
            summary,
            evidence,
            advice,
            matching(Tally::getOpen).stream()
                .mapToDouble(open -> open.getTally().getCoreHoursLost())
                .sum())
        .againstHosts(link != null);
  }
}
