package org.laggard.analysis.detect.polling;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.model.DigestTables;
import org.laggard.analysis.model.RunView;
import org.laggard.analysis.model.Series;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Completion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Lesson;
import org.laggard.schemas.Severity;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.ContentionCause;
import org.laggard.schemas.state.Crowding;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.NodeSignals;

/** Votes on the job as a whole, and compares polled messages with those that were waited for. */
final class PollingJudge extends Judge {
  private static final String JOB = "job";

  /** The mean of fewer messages is chance. */
  private static final int FEWEST_TO_COMPARE = 10;

  // For each operation. HPC Challenge's RandomAccess makes 1,000 to 2,000 tests in up to 1 ms.
  private static final double LONG_LOOP_POLLS = 4096;
  private static final double LONG_LOOP_SECONDS = 0.002;

  /** Time in completing sends and receives, for each message received. */
  private record Messages(long count, double seconds) {
    Messages plus(Messages other) {
      return new Messages(count + other.count, seconds + other.seconds);
    }

    double secondsEach() {
      return seconds / count;
    }
  }

  private final PollingMemory memory;

  PollingJudge(Moment moment, Votes votes, PollingMemory memory) {
    super(moment, votes);
    this.memory = memory;
  }

  @Override
  protected void vote() {
    if (moment.running == 0 || !moment.isProgressing()) {
      return;
    }
    double share = moment.sum(PollingJudge::ownPolling) / moment.running;
    // An open finding stays down to half the share, or one at the limit would come and go.
    double limit = moment.threshold(PollingDetector.SHARE) * (votes.isOpen(JOB) ? 0.5 : 1);
    if (share >= limit && areLoopsLong()) {
      votes.hit(JOB, moment.seconds, moment.coreHours(share * moment.seconds));
      memory.setPollingShare(
          Votes.blend(memory.getPollingShare(), share, votes.weight(JOB, moment.seconds, 0.1)));
    } else {
      votes.miss(JOB);
    }
  }

  @Override
  protected Optional<Suspicion> describe(List<String> subjects) {
    return subjects.isEmpty() ? Optional.empty() : Optional.of(blame());
  }

  /** Seconds for each message that was waited for, of the sizes that took the most time. */
  @Override
  protected List<Lesson> lessons() {
    RunView view = moment.view;
    // A run's totals are usual only if nothing was found once it had started.
    boolean healthy =
        view.findings().stream()
            .map(Finding::getKind)
            .allMatch(kind -> kind == FindingKind.SLOW_LAUNCH || kind == FindingKind.SLOW_INIT);
    return bySize(view, false).entrySet().stream()
        .filter(size -> healthy)
        .sorted(Comparator.comparingDouble(size -> -size.getValue().seconds()))
        .limit(4)
        .map(size -> view.lesson(measure(size.getKey()), size.getValue().secondsEach()))
        .toList();
  }

  /** Work in tiny steps with a test after each looks like a loop too, but a short one. */
  private boolean areLoopsLong() {
    double operations = moment.sum(node -> node.getOperations() / node.getIntervalSeconds());
    double polls = moment.sum(node -> node.getFailedPolls() / node.getIntervalSeconds());
    double onTheCore = 1 - moment.sum(NodeSignals::getDelayed) / moment.running;
    return polls >= LONG_LOOP_POLLS * operations
        || moment.sum(NodeSignals::getPolling) * onTheCore >= LONG_LOOP_SECONDS * operations;
  }

  /** A loop lasts longer when something outside the job takes its core, which is not its fault. */
  private static double ownPolling(NodeSignals node) {
    Crowding crowding = node.getCrowding();
    boolean disturbed =
        crowding != null
            && (crowding.getCause() == ContentionCause.NEIGHBOUR
                || crowding.getCause() == ContentionCause.HYPERVISOR);
    return node.getPolling() * (disturbed ? 1 - node.getDelayed() / node.getRunning() : 1);
  }

  private Suspicion blame() {
    var evidence = new ArrayList<Evidence>();
    evidence.add(
        new Evidence("time in polling loops", memory.getPollingShare(), null, "s/s", null));
    String summary =
        "The ranks spend %s of their time in loops of MPI_Test or MPI_Iprobe that find nothing"
            .formatted(Units.percent(memory.getPollingShare()));
    String comparison =
        bySize(moment.view, true).entrySet().stream()
            .max(Comparator.comparingDouble(size -> size.getValue().seconds()))
            .map(size -> compare(size.getKey(), size.getValue().secondsEach(), evidence))
            .orElse("");
    return new Culprits()
        .blame(
            FindingKind.POLLING,
            Severity.WARNING,
            summary + comparison + ".",
            evidence,
            PollingDetector.ADVICE,
            votes.coreHoursLost(JOB));
  }

  private String compare(int sizeClass, double polled, List<Evidence> evidence) {
    Messages own = bySize(moment.view, false).get(sizeClass);
    double waited = own != null ? own.secondsEach() : moment.view.usual(measure(sizeClass));
    boolean costsMore = waited > 0 && polled >= 1.1 * waited;
    evidence.add(
        new Evidence(
            "time per polled message",
            polled,
            costsMore ? waited : null,
            "s",
            costsMore ? "for one that was waited for" : null));
    if (!costsMore) {
      return "";
    }
    return "; a polled message of %s takes %s, which is %s (%s) more than one that was waited for%s"
        .formatted(
            Series.sizes(sizeClass),
            Units.seconds(polled),
            Units.seconds(polled - waited),
            polled < 3 * waited
                ? Units.percent(polled / waited - 1)
                : Units.number(polled / waited - 1) + " times",
            own != null ? "" : " in earlier runs");
  }

  private static String measure(int sizeClass) {
    return "waited/" + sizeClass;
  }

  private static Map<Integer, Messages> bySize(RunView view, boolean polled) {
    Map<Integer, Messages> bySize = new TreeMap<>();
    for (NodeDigest node : view.nodes()) {
      for (DigestTables.Transfers row : DigestTables.transfers(node)) {
        Series series = Series.unpack(row.series());
        boolean received = series.kind() == TransferKind.RECEIVE;
        if ((received || series.kind() == TransferKind.SEND)
            && (series.completion() == Completion.POLL) == polled) {
          var messages = new Messages(received ? row.count() : 0, row.nanos() / 1e9);
          bySize.merge(series.sizeClass(), messages, Messages::plus);
        }
      }
    }
    bySize.values().removeIf(messages -> messages.count() < FEWEST_TO_COMPARE);
    return bySize;
  }
}
