package org.laggard.analysis.detect;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.laggard.analysis.detect.Judge.Ruling;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Finding;
import org.laggard.schemas.state.RunnerMemory;

/** One detector in one look at a run: its votes, and the suspicions that they amount to. */
final class Hearing {
  final Detector detector;
  final Judge judge;

  private final Moment moment;
  private final Votes votes;
  private final Memory memory;

  Hearing(Detector detector, Moment moment, RunnerMemory run) {
    this.detector = detector;
    this.moment = moment;
    votes =
        new Votes(run.getTallies().computeIfAbsent(detector.kind.name(), kind -> new HashMap<>()));
    memory = new Memory(run.getByDetector(), detector.kind);
    judge = detector.judge(moment, votes, memory);
  }

  /** What may yet become a finding, or is one. */
  Optional<Suspicion> gathering() {
    return judge.describe(votes.subjects(votes::isGathering));
  }

  /** What would stand if every sign that has lasted this long were confirmed. */
  Optional<Suspicion> ripe(double lastingSeconds) {
    return judge.describe(
        votes.subjects(subject -> rule(subject, lastingSeconds) == Ruling.CONFIRM));
  }

  /** Confirms or dismisses the signs that have lasted this long, and returns what stands. */
  Optional<Suspicion> confirm(double lastingSeconds) {
    Map<String, Ruling> rulings = new HashMap<>();
    votes
        .subjects(subject -> !votes.isOpen(subject))
        .forEach(subject -> rulings.put(subject, rule(subject, lastingSeconds)));
    rulings.forEach(
        (subject, ruling) -> {
          switch (ruling) {
            case CONFIRM -> votes.open(subject);
            case DISMISS -> votes.withdraw(subject);
            case WAIT -> {}
          }
        });
    memory.save();
    return judge.describe(votes.subjects(votes::isOpen));
  }

  /** Of what stands. */
  double secondsSinceOnset() {
    return judge.secondsSinceOnset(votes.subjects(votes::isOpen));
  }

  Optional<Finding> openFinding() {
    return moment.view.findings().stream()
        .filter(finding -> finding.getKind() == detector.kind && finding.getResolvedAt() == null)
        .findFirst();
  }

  void startAfresh() {
    votes.clear();
  }

  private Ruling rule(String subject, double lastingSeconds) {
    if (votes.isOpen(subject)) {
      return Ruling.CONFIRM;
    }
    boolean lastChance = moment.ending && detector.course == Detector.Course.HABIT;
    return judge.rule(
        subject, lastChance ? Math.min(lastingSeconds, moment.wallSeconds() / 2) : lastingSeconds);
  }
}
