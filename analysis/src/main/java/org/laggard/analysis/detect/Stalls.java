package org.laggard.analysis.detect;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.laggard.analysis.config.Threshold;
import org.laggard.analysis.detect.WaitGraph.Waiter;
import org.laggard.analysis.run.Suspension;
import org.laggard.analysis.run.Suspicion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.NodeSignals;
import org.laggard.schemas.state.RunWatchMemory;
import org.laggard.schemas.state.Standstill;

/**
 * The job stands still. A stopped or dead process and a deadlock can be proven, and are named
 * within seconds. A rank that stays away from MPI may be in a serial section, and ranks that all
 * wait may be in one long transfer, so those come later. Only a hung file system is the machine's
 * fault.
 */
final class Stalls {
  /** Well above what the agent and an idle node send. */
  private static final double MOVING_BYTES_PER_SECOND = 50_000;

  private static final int PATIENCE_WITH_WRITERS = 5;

  private final Moment moment;
  private final RunWatchMemory memory;
  private final double provenSeconds;
  private final double suspectedSeconds;

  Stalls(Moment moment, RunWatchMemory memory) {
    this.moment = moment;
    this.memory = memory;
    provenSeconds = moment.threshold(Threshold.STALL_PROVEN);
    suspectedSeconds = moment.threshold(Threshold.STALL_SUSPECTED);
  }

  Optional<Suspicion> assess() {
    if (Suspension.holds(moment.nodes)) {
      memory.setSuspendedMillis(moment.view.nowMillis());
      memory.setStoppedSeconds(0);
      return Optional.empty();
    }
    Culprits stopped = culprits(Standstill::getStopped);
    Culprits died = culprits(Standstill::getDied);
    boolean seenBefore = memory.getStoppedSeconds() > 0;
    double sinceLastLook =
        seenBefore ? moment.seconds : Math.max(1e-3, longest(Standstill::getStoppedSeconds));
    memory.setStoppedSeconds(stopped.isEmpty() ? 0 : memory.getStoppedSeconds() + sinceLastLook);
    boolean othersWait = moment.sum(node -> node.getStandstill().getWaiting()) > 0;
    memory.setDiedSeconds(
        died.isEmpty() || !othersWait ? 0 : memory.getDiedSeconds() + moment.seconds);
    // At the first look, other nodes may have yet to show that the whole job is suspended.
    double stoppedSeconds = memory.getStoppedSeconds();
    if (seenBefore && stoppedSeconds >= 0.95 * provenSeconds) {
      String summary = stopped.with("has", "have") + " been stopped by a signal or a debugger";
      return stall(stopped, summary, stoppedSeconds, Advice.stopped());
    }
    // Launchers take a few seconds to end a job whose rank has died.
    if (memory.getDiedSeconds() - moment.seconds >= provenSeconds && !moment.isProgressing()) {
      String summary = died.with("has", "have") + " died, and the others have been waiting";
      return stall(died, summary, memory.getDiedSeconds(), Advice.died());
    }
    if (!stopped.isEmpty() || !died.isEmpty()) {
      return Optional.empty();
    }
    var graph = new WaitGraph(moment.nodes);
    return cycle(graph).or(this::blocked).or(() -> standstill(graph));
  }

  /** Holds even while other ranks carry on. */
  private Optional<Suspicion> cycle(WaitGraph graph) {
    List<Waiter> cycle = graph.cycle();
    if (cycle.isEmpty()) {
      return Optional.empty();
    }
    String call = cycle.get(0).waits().getCall();
    boolean oneCall = cycle.stream().allMatch(waiter -> waiter.waits().getCall().equals(call));
    // A send and its receive, or exchanges posted together, could be one long transfer.
    boolean noMatchPossible =
        oneCall
            && !call.startsWith("MPI_Wait")
            && !call.startsWith("MPI_Test")
            && cycle.stream().allMatch(waiter -> waiter.waits().getNothingElsePending());
    double seconds = Math.min(WaitGraph.togetherSeconds(cycle), sinceSuspension());
    if (seconds < provenSeconds || (!noMatchPossible && isDataMoving())) {
      return Optional.empty();
    }
    Culprits culprits = culprits(cycle);
    String summary =
        "%s deadlocked, each waiting%s for %s"
            .formatted(
                culprits.with("is", "are"),
                oneCall ? " in " + call : "",
                cycle.size() == 1 ? "itself" : cycle.size() == 2 ? "the other" : "the next");
    boolean sends = oneCall && call.endsWith("end");
    return stall(culprits, summary + ",", seconds, Advice.deadlock(sends, moment.family()));
  }

  /** Holds inside MPI and outside it, and however many ranks it is. */
  private Optional<Suspicion> blocked() {
    double seconds =
        Math.min(
            longest(Standstill::getBlockedSeconds), Math.min(quietSeconds(), sinceSuspension()));
    if (seconds < suspectedSeconds) {
      return Optional.empty();
    }
    Culprits blocked =
        culprits(
            still -> still.getBlockedSeconds() >= seconds / 2 ? still.getBlocked() : List.of());
    String summary = blocked.with("has", "have") + " been blocked on a disk or file system";
    boolean hung = seconds >= PATIENCE_WITH_WRITERS * suspectedSeconds;
    return stall(blocked, summary, seconds, Advice.absent(true))
        .map(
            stall ->
                stall.withSeverity(hung ? Severity.CRITICAL : Severity.WARNING).againstHosts(hung));
  }

  private Optional<Suspicion> standstill(WaitGraph graph) {
    // Nothing completes while all ranks compute either, so that time is left out.
    double waited = Math.max(graph.longestSeconds(), longest(Standstill::getWaitingSeconds));
    double seconds = Math.min(Math.min(quietSeconds(), waited), sinceSuspension());
    if (seconds < provenSeconds || !moment.seesEveryRank()) {
      return Optional.empty();
    }
    int alive = moment.running + graph.inFinalize();
    double absent = moment.sum(node -> node.getStandstill().getAbsentCount());
    if (absent > 0) {
      return 2 * absent <= alive ? absence(seconds, 1 - absent / alive) : Optional.empty();
    }
    boolean allWaiting = moment.sum(node -> node.getStandstill().getWaiting()) >= moment.running;
    return allWaiting && alive > 0 ? allWaiting(graph, seconds) : Optional.empty();
  }

  /** The absent ranks may well be working, so only the others' time is lost. */
  private Optional<Suspicion> absence(double seconds, double waitingShare) {
    int patience = any(Standstill::getAbsentWriting) ? PATIENCE_WITH_WRITERS : 1;
    Culprits absent = culprits(Standstill::getAbsent);
    if (seconds < patience * suspectedSeconds || absent.isEmpty()) {
      return Optional.empty();
    }
    String summary =
        absent.with("is", "are") + " making no MPI calls, and the others have been waiting";
    return stall(absent, summary, seconds, Advice.absent(false), waitingShare * seconds);
  }

  private Optional<Suspicion> allWaiting(WaitGraph graph, double seconds) {
    if (graph.anyInFiles()) {
      String summary = "Nothing has completed, with ranks held in MPI-IO,";
      return seconds < PATIENCE_WITH_WRITERS * suspectedSeconds
          ? Optional.empty()
          : stall(new Culprits(), summary, seconds, Advice.absent(true));
    }
    if (isDataMoving() && seconds < suspectedSeconds) {
      return Optional.empty();
    }
    String advice = Advice.deadlock(false, moment.family());
    Culprits early = culprits(graph.leftEarly());
    if (!early.isEmpty()) {
      String summary = early.with("is", "are") + " in MPI_Finalize, and others have been waiting";
      return stall(early, summary, seconds, advice);
    }
    Culprits loner = culprits(graph.loner());
    if (!loner.isEmpty()) {
      String summary =
          "%s alone in %s, and the others have been waiting"
              .formatted(loner.with("is", "are"), graph.meetingCall());
      return stall(loner, summary, seconds, advice);
    }
    List<Waiter> strays = graph.strays();
    if (!strays.isEmpty()) {
      Culprits culprits = culprits(strays);
      String summary =
          "%s in %s and never reached the %s in which the others have been waiting"
              .formatted(
                  culprits.with("is", "are"), strays.get(0).waits().getCall(), graph.meetingCall());
      return stall(culprits, summary, seconds, advice);
    }
    // With everybody in one collective, nothing says that it will not end.
    if (graph.meetingCall() != null && seconds < suspectedSeconds / 2) {
      return Optional.empty();
    }
    String summary =
        "Every rank is waiting in %s, and nothing has completed"
            .formatted(moment.running == 0 ? StandstillMeter.FINALIZE : "MPI");
    return stall(new Culprits(), summary, seconds, Advice.allWaiting(moment.family()));
  }

  /** The culprits' own time is lost, and the others' since they last completed anything. */
  private Optional<Suspicion> stall(
      Culprits culprits, String summary, double seconds, String advice) {
    double ranks = moment.sum(NodeSignals::getRanks);
    double dead = moment.sum(node -> node.getStandstill().getDied().size());
    double own = Math.max(0, culprits.ranks() - dead) / ranks;
    double others = Math.max(0, 1 - own - dead / ranks);
    double othersSeconds =
        moment.isProgressing() ? 0 : Math.min(seconds, quietSeconds() + moment.seconds);
    return stall(culprits, summary, seconds, advice, own * seconds + others * othersSeconds);
  }

  private Optional<Suspicion> stall(
      Culprits culprits, String summary, double seconds, String advice, double lostSeconds) {
    return Optional.of(
        culprits.blame(
            FindingKind.STALL,
            Severity.WARNING,
            summary + " for " + Units.seconds((double) Math.round(seconds)) + ".",
            List.of(new Evidence("time without progress", seconds, null, "s")),
            advice,
            moment.coreHours(lostSeconds)));
  }

  private double quietSeconds() {
    return moment.nodes.stream()
        .mapToDouble(node -> standstill(node).getQuietSeconds())
        .min()
        .orElse(0);
  }

  private double longest(ToDoubleFunction<Standstill> seconds) {
    return moment.nodes.stream().map(Stalls::standstill).mapToDouble(seconds).max().orElse(0);
  }

  private double sinceSuspension() {
    return (moment.view.nowMillis() - memory.getSuspendedMillis()) / 1000.0;
  }

  private boolean isDataMoving() {
    return moment.nodes.size() > 1
        && moment.nodes.stream()
            .anyMatch(
                node ->
                    node.getSignals().getLink().getSentBytesPerSecond() > MOVING_BYTES_PER_SECOND);
  }

  private boolean any(Predicate<Standstill> sign) {
    return moment.nodes.stream().map(Stalls::standstill).anyMatch(sign);
  }

  private Culprits culprits(Function<Standstill, List<Integer>> ranks) {
    var culprits = new Culprits();
    moment.nodes.forEach(node -> culprits.add(node.getHost(), ranks.apply(standstill(node))));
    return culprits;
  }

  private static Culprits culprits(List<Waiter> waiters) {
    var culprits = new Culprits();
    waiters.forEach(waiter -> culprits.add(waiter.host(), waiter.rank()));
    return culprits;
  }

  private static Standstill standstill(NodeDigest node) {
    return node.getSignals().getStandstill();
  }
}
