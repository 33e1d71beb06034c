package org.laggard.analysis.detect;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.laggard.analysis.detect.Detector.Course;
import org.laggard.analysis.launch.TimedLaunch;
import org.laggard.analysis.measure.NodeInterval;
import org.laggard.analysis.measure.NodeMeter;
import org.laggard.analysis.model.RunView;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.model.Threshold;
import org.laggard.analysis.model.Thresholds;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Lesson;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.RunState;
import org.laggard.schemas.state.NodeSignals;
import org.laggard.schemas.state.NodeWatchMemory;
import org.laggard.schemas.state.RunnerMemory;

/**
 * Runs the detectors, on each node and then on the run. It alone decides when a sign has lasted,
 * which effect waits for which cause, and what is dropped.
 */
public final class Runner {
  public static final Threshold LASTING = new Threshold("verdict.lasting_seconds", 10, 3, 86_400);

  /**
   * What holds now.
   *
   * @param held the kinds that could not be judged, whose open findings stay as they are
   * @param disproved the kinds whose open findings have proved to be none
   */
  public record Outcome(
      List<Suspicion> suspicions,
      Set<FindingKind> held,
      Set<FindingKind> disproved,
      Map<FindingKind, Double> secondsSinceOnset) {}

  private final List<Detector> detectors;

  public Runner(List<Detector> detectors) {
    this.detectors = detectors;
  }

  public NodeSignals measure(
      NodeWatchMemory node, RunSample run, long nowNanos, Thresholds thresholds) {
    if (run.getRanks().isEmpty()) {
      return NodeSignals.newBuilder().build();
    }
    NodeInterval interval = NodeMeter.measure(node, run, nowNanos, thresholds);
    if (interval.isFirst()) {
      node.setByDetector(new HashMap<>());
    }
    Map<String, ByteBuffer> measured = new HashMap<>();
    for (Detector detector : detectors) {
      var memory = new Memory(node.getByDetector(), detector.kind);
      SpecificRecord signal = detector.measure(interval, memory);
      memory.save();
      if (signal != null) {
        measured.put(detector.kind.name(), Stored.encode(signal));
      }
    }
    interval.signals().setByDetector(measured);
    return interval.signals();
  }

  public Outcome assess(RunnerMemory memory, RunView view, TimedLaunch start) {
    double intervalSeconds = view.intervalMillis() / 1000.0;
    double sinceSeconds = (view.nowMillis() - memory.getAssessedMillis()) / 1000.0;
    double longestSeconds = memory.getAssessedMillis() == 0 ? intervalSeconds : 2 * intervalSeconds;
    double seconds = Math.min(sinceSeconds, longestSeconds);
    var moment = new Moment(view, start, seconds, memory.getJudgedUntil(), mayLearn(view));
    boolean news =
        moment.nodes.stream()
            .anyMatch(
                node ->
                    moment.ending
                        ? !memory.getConcluded()
                        : node.getAppendMillis() > memory.getAssessedMillis());
    memory.setConcluded(moment.ending && (memory.getConcluded() || view.state() != RunState.LOST));
    if (news) {
      memory.setAssessedMillis(view.nowMillis());
      memory.setJudgedUntil(Math.max(memory.getJudgedUntil(), moment.company().knownUntil));
    }
    var outcome =
        new Outcome(
            new ArrayList<>(),
            EnumSet.noneOf(FindingKind.class),
            EnumSet.noneOf(FindingKind.class),
            new EnumMap<>(FindingKind.class));
    var hearings = new ArrayList<Hearing>();
    for (Detector detector : detectors) {
      if (news || detector.course == Course.START_UP) {
        hearings.add(new Hearing(detector, moment, memory));
      } else {
        outcome.held().add(detector.kind); // No news is not good news.
      }
    }
    hearings.forEach(hearing -> hearing.judge.vote());
    arbitrate(hearings, moment, outcome);
    return outcome;
  }

  public List<Lesson> lessons(RunnerMemory memory, RunView view, TimedLaunch start) {
    var moment = new Moment(view, start, 0, memory.getJudgedUntil(), false);
    return detectors.stream()
        .flatMap(detector -> new Hearing(detector, moment, memory).judge.lessons().stream())
        .toList();
  }

  private static void arbitrate(List<Hearing> hearings, Moment moment, Outcome outcome) {
    double lastingSeconds = moment.threshold(LASTING);
    var possibleCauses = new Arbiter();
    Map<Hearing, Suspicion> gathering = new LinkedHashMap<>();
    for (Hearing hearing : hearings) {
      hearing.gathering().ifPresent(sign -> gathering.put(hearing, sign));
    }
    gathering.forEach((hearing, sign) -> possibleCauses.add(hearing.detector, sign));
    var causes = new Arbiter();
    var confirmed = new ArrayList<Suspicion>();
    for (Hearing hearing : hearings) {
      // A sign that may be a mere effect waits while a possible cause is gathering votes.
      boolean waits =
          hearing
              .ripe(lastingSeconds)
              .filter(effect -> !effect.conclusive())
              .filter(possibleCauses::accountsFor)
              .isPresent();
      Optional<Suspicion> stands =
          hearing.confirm(waits ? 2 * lastingSeconds + moment.seconds : lastingSeconds);
      Optional<Finding> open = hearing.openFinding();
      if (open.isPresent() && hearing.judge.disproves()) {
        outcome.disproved().add(hearing.detector.kind);
      } else if (open.filter(hearing.judge::holds).isPresent()) {
        outcome.held().add(hearing.detector.kind);
        causes.addHeld(hearing.detector);
      } else if (stands.isPresent()) {
        confirmed.add(stands.get());
        outcome.secondsSinceOnset().put(hearing.detector.kind, hearing.secondsSinceOnset());
        causes.add(hearing.detector, stands.get());
      }
    }
    // An effect starts afresh, or it would surface for a moment as its cause resolves.
    gathering.forEach(
        (hearing, suspicion) -> {
          if (causes.accountsFor(suspicion)) {
            hearing.startAfresh();
          }
        });
    confirmed.forEach(suspicion -> causes.leftOf(suspicion).ifPresent(outcome.suspicions()::add));
  }

  private boolean mayLearn(RunView view) {
    return view.findings().stream()
        .filter(finding -> finding.getResolvedAt() == null)
        .noneMatch(
            finding ->
                detectors.stream()
                    .anyMatch(
                        detector ->
                            detector.kind == finding.getKind()
                                && detector.course == Course.PASSING));
  }
}
