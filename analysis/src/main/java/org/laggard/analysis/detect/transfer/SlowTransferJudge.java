package org.laggard.analysis.detect.transfer;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Moment.Measured;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.model.Freshness;
import org.laggard.analysis.model.Series;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Completion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Lesson;
import org.laggard.schemas.Locality;
import org.laggard.schemas.Severity;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.Units;

/** Votes on each series of like transfers, window by window. */
final class SlowTransferJudge extends Judge {
  // These two bound the state of a run.
  private static final int MOST_SERIES = 64;

  /** Sizes in one series differ up to twice, so its mean can move this much with no fault. */
  private static final double GROWN = 1.5;

  /** No wait for a core makes even the quickest transfers take this long. */
  private static final double SEVERAL_TIME_SLICES_SECONDS = 0.02;

  /** A part below this is lost in the scatter from one window to the next. */
  private static final double NOTICEABLE = 0.1;

  /** Compute time is summed over all ranks, so its mere noise would outweigh a large job's wait. */
  private static final double COMPUTING_MORE = 1.03;

  /** A rendezvous transfer takes two round trips, and a step often waits for two in a row. */
  private static final double ROUND_TRIPS_PER_TRANSFER = 4;

  private final SlowTransferMemory memory;
  private final Map<String, TransferWatch> watches;
  private Optional<SlowLink> slowLink = Optional.empty();

  SlowTransferJudge(Moment moment, Votes votes, SlowTransferMemory memory) {
    super(moment, votes);
    this.memory = memory;
    this.watches = memory.getTransfers();
  }

  @Override
  protected void vote() {
    if (moment.running == 0) {
      return;
    }
    List<Measured<NodeTransfers>> nodes =
        moment.measured(FindingKind.SLOW_TRANSFER, NodeTransfers.class);
    slowLink = new SlowLinks(nodes, memory, moment.view.switches()).follow();
    // Without a link's evidence, a rank out of sight could be late for all the transfers.
    if (slowLink.isPresent() || moment.seesEveryRank()) {
      voteOn(new TransferWindows(moment, nodes));
    }
    if (votes.subjects(votes::isOpen).isEmpty()
        || memory.getBlamedLink() == null
        || slowLink.filter(link -> link.getProven() || link.getHost() == null).isPresent()) {
      memory.setBlamedLink(slowLink.orElse(null));
    }
  }

  @Override
  protected Ruling rule(String series, double lastingSeconds) {
    if (!votes.haveLasted(series, lastingSeconds)) {
      return Ruling.WAIT;
    }
    double extraWait =
        extraWait(
            votes.subjects(any -> votes.isOpen(any) || votes.haveLasted(any, lastingSeconds)));
    if (isExplainedByComputing(watch(series), extraWait) && !isExplainedByTheLink(watch(series))) {
      return Ruling.DISMISS;
    }
    return extraWait >= moment.threshold(SlowTransferDetector.SHARE) ? Ruling.CONFIRM : Ruling.WAIT;
  }

  @Override
  protected Optional<Suspicion> describe(List<String> slow) {
    boolean costly =
        slow.stream().anyMatch(votes::isOpen)
            || extraWait(slow) >= moment.threshold(SlowTransferDetector.SHARE);
    boolean beyondTimeSlices =
        slow.stream()
            .anyMatch(
                series -> watch(series).getSlow().getQuickSeconds() >= SEVERAL_TIME_SLICES_SECONDS);
    double coreHoursLost = slow.stream().mapToDouble(votes::coreHoursLost).sum();
    return slow.stream()
        .filter(series -> costly)
        .max(Comparator.comparingDouble(votes::coreHoursLost))
        .map(
            worst ->
                blame(unpack(worst), watch(worst), coreHoursLost)
                    .conclusive(beyondTimeSlices || memory.getBlamedLink() != null));
  }

  @Override
  protected List<Lesson> lessons() {
    return UsualTransfers.lessons(moment.view, memory);
  }

  private void voteOn(TransferWindows windows) {
    for (int series : windows.activeSeries()) {
      if (watches.size() < MOST_SERIES) {
        watches.computeIfAbsent(
            Integer.toString(series), key -> UsualTransfers.begin(moment.view, unpack(key)));
      }
    }
    watches.forEach(
        (series, watch) -> {
          TransferFigures figures = windows.extend(Integer.parseInt(series), watch);
          if (figures != null) {
            judge(series, watch, figures);
            TransferWindows.empty(watch);
          } else if (hasCeased(watch)) {
            votes.miss(series);
          }
        });
    watches
        .values()
        .removeIf(
            watch -> moment.view.nowMillis() - watch.getHeardMillis() > 1000 * MEMORY_SECONDS);
    votes.subjects(series -> !watches.containsKey(series)).forEach(votes::withdraw);
  }

  static Series unpack(String series) {
    return Series.unpack(Integer.parseInt(series));
  }

  private TransferWatch watch(String series) {
    return Objects.requireNonNull(watches.get(series));
  }

  private void judge(String series, TransferWatch watch, TransferFigures now) {
    TransferFigures usual = watch.getUsual();
    double seconds = watch.getWindowSeconds();
    double newest = UsualTransfers.leastWeight(moment.view, seconds);
    boolean odd = usual != null && now.getMeanSeconds() >= GROWN * usual.getMeanSeconds();
    // Quick transfers from before a fault stay in the windows until every node has sent again, and
    // those windows must not become usual.
    boolean mayBeOnset = odd && 1000 * watch.getOddSeconds() < moment.view.intervalMillis();
    watch.setOddSeconds(odd ? watch.getOddSeconds() + seconds : 0);
    if (usual != null && isSlow(series, now, usual)) {
      votes.hit(series, seconds, moment.coreHours(seconds * extraWait(now, usual)));
      UsualTransfers.blend(watch.getSlow(), now, votes.weight(series, seconds, newest));
    } else {
      votes.miss(series);
      if (moment.mayLearn && !mayBeOnset && votes.count(series) == 0) {
        UsualTransfers.learn(watch, now, newest);
      }
    }
  }

  private boolean isSlow(String series, TransferFigures now, TransferFigures usual) {
    double share = NOTICEABLE * moment.threshold(SlowTransferDetector.SHARE);
    if (now.getMeanSeconds() < GROWN * usual.getMeanSeconds()
        || extraWait(now, usual) < share
        || now.getMeanBytes() > GROWN * usual.getMeanBytes()) {
      return false;
    }
    double ratio = moment.threshold(SlowTransferDetector.RATIO);
    // Quick transfers that stay far below the time added to the mean show lateness. A polled send
    // lasts until its receiver is ready and its sender looks, so its quickest say nothing.
    Series like = unpack(series);
    boolean noneQuick =
        !(like.kind() == TransferKind.SEND && like.completion() == Completion.POLL)
            && now.getQuickSeconds() >= ratio * usual.getQuickSeconds()
            && now.getQuickSeconds()
                >= NOTICEABLE * (now.getMeanSeconds() - usual.getMeanSeconds());
    boolean onALink =
        like.locality() != Locality.WITHIN_NODE
            && slowLink.filter(link -> link.getProven() || fits(link, now, usual)).isPresent();
    double halfWay = Math.sqrt(usual.getMeanSeconds() * watch(series).getSlow().getMeanSeconds());
    return votes.isOpen(series) ? now.getMeanSeconds() >= halfWay : noneQuick || onALink;
  }

  /** Delayed acknowledgements lengthen round trips too, but neither by much nor slowing the job. */
  private static boolean fits(SlowLink link, TransferFigures now, TransferFigures usual) {
    double extraSeconds = now.getMeanSeconds() - usual.getMeanSeconds();
    return ROUND_TRIPS_PER_TRANSFER * link.getEvidence().getValue() >= extraSeconds
        && now.getPerSecond() < (1 - NOTICEABLE) * usual.getPerSecond();
  }

  /** A slow network spreads its cost over every series that the job uses. */
  private double extraWait(List<String> slow) {
    return slow.stream()
        .map(this::watch)
        .mapToDouble(watch -> extraWait(watch.getSlow(), usual(watch)))
        .sum();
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

  /** Added computing accounts for the greater part of the added wait. */
  private static boolean isExplainedByComputing(TransferWatch watch, double extraWait) {
    TransferFigures slow = watch.getSlow();
    TransferFigures usual = usual(watch);
    double expectedBusy = usual.getBusy() * slow.getPerSecond() / usual.getPerSecond();
    return slow.getBusy() > COMPUTING_MORE * expectedBusy
        && slow.getBusy() - expectedBusy >= extraWait / 2;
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
    return moment.isProgressing() && !Freshness.isFresh(silentMillis, moment.view.intervalMillis());
  }

  /** The histogram knows them only within a factor of two, which can put them above the mean. */
  private static double quickest(TransferFigures figures) {
    return Math.min(figures.getQuickSeconds(), figures.getMeanSeconds());
  }

  private Suspicion blame(Series series, TransferWatch watch, double coreHoursLost) {
    TransferFigures slow = watch.getSlow();
    TransferFigures usual = usual(watch);
    SlowLink link = memory.getBlamedLink();
    String when = watch.getFromEarlierRuns() ? "in earlier runs" : "before";
    List<Evidence> evidence = new ArrayList<>();
    evidence.add(
        new Evidence(
            "time per transfer", slow.getMeanSeconds(), usual.getMeanSeconds(), "s", when));
    evidence.add(new Evidence("quickest transfers", quickest(slow), quickest(usual), "s", when));
    // Those errors may be years old, so they never open a finding.
    List<String> uncounted =
        moment.measured(FindingKind.SLOW_TRANSFER, NodeTransfers.class).stream()
            .filter(host -> host.signal().getLink().getErrorCounterFull())
            .map(host -> host.node().getHost())
            .toList();
    var culprits = new Culprits();
    String cause = "no node's counters show which link is at fault";
    String advice =
        TransferAdvice.fallbackToTcp(moment.family())
            + " "
            + TransferAdvice.eagerThreshold(moment.family());
    if (link != null) {
      Optional.ofNullable(link.getHost()).ifPresent(culprits::addHost);
      evidence.add(link.getEvidence());
      cause = SlowLinks.inWords(link) + " is at fault";
      advice = TransferAdvice.of(link);
    } else if (uncounted.size() == 1) {
      culprits.addHost(uncounted.get(0));
      cause =
          "the link of %s is suspect, as it has had more errors than it can count"
              .formatted(uncounted.get(0));
      advice = TransferAdvice.FULL_COUNTER;
    }
    String summary =
        "%s take %s each, against %s %s; %s."
            .formatted(
                series.inWords(),
                Units.seconds(slow.getMeanSeconds()),
                Units.seconds(usual.getMeanSeconds()),
                when,
                moment.view.nodes().size() > 1 ? cause : "no late rank explains it");
    return culprits
        .blame(
            FindingKind.SLOW_TRANSFER,
            link != null && link.getProven() ? Severity.CRITICAL : Severity.WARNING,
            summary,
            evidence,
            advice,
            coreHoursLost)
        .againstHosts(link != null && !culprits.isEmpty())
        .atSwitches(link == null ? List.of() : link.getSwitches());
  }
}
