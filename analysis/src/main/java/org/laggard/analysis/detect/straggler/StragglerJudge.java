package org.laggard.analysis.detect.straggler;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Runner;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.measure.History;
import org.laggard.analysis.model.Medians;
import org.laggard.analysis.model.Suspicion;
import org.laggard.analysis.peers.Member;
import org.laggard.analysis.peers.Stretch;
import org.laggard.analysis.peers.Track;
import org.laggard.analysis.peers.Track.Step;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.NodeDigest;

/** Finds the ranks that have become slow, and follows them step by step until they recover. */
final class StragglerJudge extends Judge {
  /** What comes and goes this often is a phase of the application, and so imbalance. */
  private static final int SPELLS_OF_A_HABIT = 3;

  private final StragglerMemory memory;
  private final Map<String, Member> members = new HashMap<>();
  private final double least;
  private final Wander wander;

  StragglerJudge(Moment moment, Votes votes, StragglerMemory memory) {
    super(moment, votes);
    this.memory = memory;
    least = Math.log(moment.threshold(StragglerDetector.RATIO));
    wander = new Wander(memory, least);
  }

  @Override
  protected void vote() {
    memory.getSlowdowns().keySet().removeIf(key -> votes.count(key) == 0);
    memory.getRecoveredMillis().keySet().removeIf(key -> recoveries(key).isEmpty());
    for (Member member : moment.company().members) {
      String key = member.track().key();
      members.put(key, member);
      // Once its onset is half way out of sight, a slowdown is followed and no longer sought.
      if (votes.isOpen(key) || 2 * votes.count(key) >= History.KEPT) {
        follow(member, moment.newSteps(member));
      } else {
        seek(member);
      }
    }
    if (moment.mayLearn) {
      wander.learn(
          moment.company().members.stream().filter(this::isSound).toList(),
          moment.newSeconds(),
          MEMORY_SECONDS);
    }
    Set<String> heard =
        moment.nodes.stream()
            .filter(node -> node.getSignals().getTracks() != null)
            .map(NodeDigest::getHost)
            .collect(toSet());
    votes
        .subjects(key -> !members.containsKey(key) && heard.contains(Track.hostOf(key)))
        .forEach(votes::miss);
  }

  @Override
  protected Optional<Suspicion> describe(List<String> keys) {
    List<String> worstFirst =
        keys.stream()
            .filter(key -> members.containsKey(key) && memory.getSlowdowns().containsKey(key))
            .sorted(
                Comparator.comparing((String key) -> -Math.round(10 * slowdown(key).getBusy()))
                    .thenComparing(key -> member(key).track().firstRank()))
            .toList();
    var culprits = new Culprits();
    worstFirst.forEach(key -> culprits.add(member(key).track()));
    // The job waits for all of them at once, so their costs do not add up.
    double coreHours = keys.stream().mapToDouble(votes::coreHoursLost).max().orElse(0);
    return worstFirst.stream()
        .findFirst()
        .map(worst -> blame(slowdown(worst), culprits, coreHours));
  }

  @Override
  protected boolean holds(Finding open) {
    List<String> keys = votes.subjects(votes::isOpen);
    return !keys.isEmpty() && describe(keys).isEmpty();
  }

  private boolean isSound(Member member) {
    String key = member.track().key();
    return votes.count(key) == 0 && !memory.getRecoveredMillis().containsKey(key);
  }

  private void seek(Member member) {
    String key = member.track().key();
    Optional<Onset> found =
        Onset.of(member, wander.least(member))
            .filter(
                onset ->
                    recoveries(key).size() + 1 < SPELLS_OF_A_HABIT || isHot(member.track().node));
    // One that has shown for a few steps may vary too much to be found anew.
    if (found.isEmpty() && votes.count(key) >= Shift.NEARBY) {
      follow(member, moment.newSteps(member));
      return;
    }
    votes.withdraw(key);
    memory.getSlowdowns().remove(key);
    found.ifPresent(
        onset -> {
          memory
              .getSlowdowns()
              .put(
                  key,
                  Slowdown.newBuilder()
                      .setSymptom(onset.symptom())
                      .setUsual(onset.usual())
                      .build());
          // A checkpoint among them makes it last no longer.
          double seconds =
              Medians.lower(
                  onset.since().stream().mapToDouble(step -> step.time().seconds()).toArray());
          onset.since().forEach(step -> hit(member, step, seconds));
        });
  }

  private void follow(Member member, List<Step> steps) {
    String key = member.track().key();
    for (Step step : steps) {
      if (votes.count(key) > 0) {
        Slowdown slowdown =
            memory.getSlowdowns().computeIfAbsent(key, unknown -> Slowdown.newBuilder().build());
        if (Onset.goesOn(slowdown, member, step, least)) {
          hit(member, step, step.time().seconds());
        } else {
          boolean open = votes.isOpen(key);
          votes.miss(key);
          if (open && votes.count(key) == 0) {
            memory
                .getRecoveredMillis()
                .put(
                    key,
                    Stream.concat(recoveries(key).stream(), Stream.of(moment.view.nowMillis()))
                        .toList());
          }
        }
      }
    }
  }

  private void hit(Member member, Step step, double seconds) {
    Stretch time = step.time();
    Track track = member.track();
    Slowdown slowdown = slowdown(track.key());
    double level = Onset.measure(slowdown.getSymptom(), member, step);
    double busy = track.busy(time);
    // Those that wait lose it, or where nobody does, the rank itself.
    int losers =
        slowdown.getSymptom() == Symptom.LEAD ? member.circle().ranks - track.ranks : track.ranks;
    votes.hit(
        track.key(),
        seconds,
        moment.coreHours(
            losers, time.seconds() * Onset.lostShare(busy, level - slowdown.getUsual())));
    double weight =
        votes.weight(track.key(), seconds, Math.min(1, seconds / moment.threshold(Runner.LASTING)));
    slowdown.setLevel(Votes.blend(slowdown.getLevel(), level, weight));
    slowdown.setBusy(Votes.blend(slowdown.getBusy(), busy, weight));
    slowdown.setPeersBusy(
        Votes.blend(slowdown.getPeersBusy(), member.peers().typical(time, Track::busy), weight));
    slowdown.setHot(slowdown.getHot() || isHot(track.node));
  }

  /** Some processors touch their limit under any full load, so most other hosts must not. */
  private boolean isHot(NodeDigest node) {
    return node.getSignals().getThermalThrottles() > 0
        && 2 * (moment.sum(other -> other.getThermalThrottles() > 0 ? 1 : 0) - 1)
            < Math.max(1, moment.nodes.size() - 1);
  }

  private List<Long> recoveries(String key) {
    return memory.getRecoveredMillis().getOrDefault(key, List.of()).stream()
        .filter(millis -> moment.view.nowMillis() - millis < 1000 * MEMORY_SECONDS)
        .toList();
  }

  private Member member(String key) {
    return requireNonNull(members.get(key));
  }

  private Slowdown slowdown(String key) {
    return requireNonNull(memory.getSlowdowns().get(key));
  }

  private Suspicion blame(Slowdown worst, Culprits culprits, double coreHoursLost) {
    String summary =
        "%s %s times as long to compute as before, while %s peers have not slowed down."
            .formatted(
                culprits.with("now takes", "now take"),
                Units.number(Math.round(10 * Math.exp(worst.getLevel() - worst.getUsual())) / 10.0),
                culprits.their());
    boolean leads = worst.getSymptom() == Symptom.LEAD;
    var evidence = new ArrayList<Evidence>();
    if (leads) {
      evidence.add(
          new Evidence(
              "time outside MPI",
              worst.getBusy(),
              worst.getPeersBusy(),
              "s/s",
              "for the other ranks"));
    }
    evidence.add(
        new Evidence(
            leads
                ? "its computing, as a multiple of the other ranks'"
                : "the other ranks' operations, as a multiple of its own",
            Math.exp(worst.getLevel()),
            Math.exp(worst.getUsual()),
            "",
            "before"));
    return culprits
        .blame(
            FindingKind.STRAGGLER,
            worst.getHot() ? Severity.CRITICAL : Severity.WARNING,
            summary,
            evidence,
            worst.getHot()
                ? hotHostAdvice()
                : advice(culprits.coverAWholeHost(moment.view.nodes())),
            coreHoursLost)
        .againstHosts(worst.getHot() || culprits.fillTheirHosts(moment.view.nodes()));
  }

  private static String advice(boolean wholeHost) {
    return wholeHost
        ? "Check the host's cooling, clock speed and memory errors against a good one, and see"
            + " whether `laggard nodes` names it in other jobs. Until then, leave it out (Slurm:"
            + " --exclude=HOST)."
        : "See whether the application has given this rank more work or output to do. If not, check"
            + " its host, and see whether `laggard nodes` names it in other jobs.";
  }

  private static String hotHostAdvice() {
    return "The host's processors are being throttled for heat. Drain it (Slurm: scontrol update"
        + " nodename=HOST state=drain reason=thermal) and check its cooling.";
  }
}
