package org.laggard.analysis.detect.stall;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Judge;
import org.laggard.analysis.detect.Moment;
import org.laggard.analysis.detect.Moment.Measured;
import org.laggard.analysis.detect.Votes;
import org.laggard.analysis.detect.stall.WaitGraph.Waiter;
import org.laggard.analysis.model.Suspension;
import org.laggard.analysis.model.Suspicion;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Team;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.NodeSignals;

/** Tries each way in which a job can be stuck, the surest first. It needs no votes. */
final class StallJudge extends Judge {
  /** Well above what the agent and an idle node send. */
  private static final double MOVING_BYTES_PER_SECOND = 50_000;

  /** A large checkpoint takes minutes. */
  private static final int PATIENCE_WITH_WRITERS = 5;

  private final StallMemory memory;
  private final List<Measured<Standstill>> nodes;
  private final double provenSeconds;
  private final double suspectedSeconds;
  private Optional<Suspicion> found = Optional.empty();

  /** Of the stall that was last described. */
  private double stalledSeconds;

  StallJudge(Moment moment, Votes votes, StallMemory memory) {
    super(moment, votes);
    this.memory = memory;
    nodes = moment.measured(FindingKind.STALL, Standstill.class);
    provenSeconds = moment.threshold(StallDetector.PROVEN);
    suspectedSeconds = moment.threshold(StallDetector.SUSPECTED);
  }

  @Override
  protected void vote() {
    found = assess();
  }

  @Override
  protected Optional<Suspicion> describe(List<String> none) {
    return found;
  }

  /**
   * A stall keeps its verdict while a silent node hides whether it has ended, and while the job is
   * being killed, when the culprit may be the first to go.
   */
  @Override
  protected boolean holds(Finding open) {
    boolean ranksGone =
        moment.view.nodes().stream()
            .anyMatch(node -> node.getPhases().getFailed() + node.getPhases().getExited() > 0);
    boolean unclear =
        moment.awaitsANode() || ((ranksGone || !moment.seesEveryRank()) && !moment.isProgressing());
    return unclear && found.filter(stall -> stall.ranks().equals(open.getRanks())).isEmpty();
  }

  private Optional<Suspicion> assess() {
    if (Suspension.holds(moment.nodes)) {
      memory.setSuspendedMillis(moment.view.nowMillis());
      memory.setStoppedSeconds(0);
      return Optional.empty();
    }
    var graph = WaitGraph.of(nodes);
    Culprits stopped = culprits(Standstill::getStopped);
    Culprits died = culprits(Standstill::getDied);
    boolean goesOn =
        memory.getStoppedSeconds() > 0
            && nodes.stream().anyMatch(node -> node.signal().getStoppedThroughout());
    double sinceStop =
        goesOn
            ? memory.getStoppedSeconds() + moment.seconds
            : Math.max(1e-3, longest(Standstill::getStoppedSeconds));
    // After a suspension, a node that has yet to send again still seems stopped.
    memory.setStoppedSeconds(stopped.isEmpty() ? 0 : Math.min(sinceStop, sinceSuspension()));
    boolean othersWait = each(Standstill::getWaiting).sum() > 0;
    memory.setDiedSeconds(
        died.isEmpty() || !othersWait ? 0 : memory.getDiedSeconds() + moment.seconds);
    double stoppedSeconds = memory.getStoppedSeconds();
    if (stoppedSeconds >= provenSeconds && allHaveSentWithin(stoppedSeconds - provenSeconds / 4)) {
      String others = graph.whereOthersWait(List.of());
      String summary =
          "%s been stopped %s by a signal or a debugger%s"
              .formatted(
                  stopped.with("has", "have"),
                  whereStopped(),
                  others.isEmpty() ? "" : ", with the others waiting" + others + ",");
      return stall(stopped, summary, stoppedSeconds, StallAdvice.stopped());
    }
    // Launchers take a few seconds to end a job whose rank has died.
    if (memory.getDiedSeconds() - moment.seconds >= provenSeconds && !moment.isProgressing()) {
      String summary =
          died.with("has", "have")
              + " died, and the others have been waiting"
              + graph.whereOthersWait(List.of());
      return stall(died, summary, memory.getDiedSeconds(), StallAdvice.died());
    }
    if (!stopped.isEmpty() || !died.isEmpty()) {
      return Optional.empty();
    }
    Map<Team, WaitGraph> teams = graph.byTeam();
    return cycle(graph)
        .or(this::blocked)
        .or(() -> first(teams, this::deadlockWithin))
        .or(() -> standstill(graph))
        .or(() -> first(teams, this::absenceWithin));
  }

  /** Until they have, nodes may have yet to show that the whole job is suspended. */
  private boolean allHaveSentWithin(double seconds) {
    return moment.nodes.stream()
        .allMatch(node -> moment.view.nowMillis() - node.getSampledMillis() <= 1000 * seconds);
  }

  private String whereStopped() {
    return nodes.stream()
        .map(Measured::signal)
        .filter(still -> !still.getStopped().isEmpty())
        .findFirst()
        .map(Standstill::getStoppedIn)
        .map(call -> "in " + call)
        .orElse("outside MPI");
  }

  private static Optional<Suspicion> first(
      Map<Team, WaitGraph> teams, BiFunction<Team, WaitGraph, Optional<Suspicion>> stall) {
    return teams.entrySet().stream()
        .flatMap(team -> stall.apply(team.getKey(), team.getValue()).stream())
        .findFirst();
  }

  /** Holds even while the rest of the job carries on, as in an ensemble. */
  private Optional<Suspicion> deadlockWithin(Team team, WaitGraph members) {
    double seconds = Math.min(WaitGraph.togetherSeconds(members.waiters()), sinceSuspension());
    // Its collective may be one that not all members have to wait in, with a long transfer after
    // it.
    return members.isDeadlocked(team)
            && seconds >= (mayDataBeMoving() ? suspectedSeconds : provenSeconds)
            && !members.anyInFiles()
        ? mismatch(members, seconds)
        : Optional.empty();
  }

  /** Likewise. */
  private Optional<Suspicion> absenceWithin(Team team, WaitGraph members) {
    List<Waiter> gathered = members.gathered(team);
    double seconds = Math.min(WaitGraph.togetherSeconds(gathered), sinceSuspension());
    Predicate<Absentee> awaited =
        absentee -> absentee.getTeams() != null && absentee.getTeams().contains(team);
    return 2 * members.waiters().size() >= team.getRanks()
        ? absence(awaited, gathered, seconds, gathered.size() / moment.sum(NodeSignals::getRanks))
        : Optional.empty();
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
    if (seconds < provenSeconds || (!noMatchPossible && mayDataBeMoving())) {
      return Optional.empty();
    }
    Culprits culprits = culprits(cycle);
    String summary =
        "%s deadlocked, each waiting%s for %s"
            .formatted(
                culprits.with("is", "are"),
                WaitGraph.where(cycle),
                cycle.size() == 1 ? "itself" : cycle.size() == 2 ? "the other" : "the next");
    String others = graph.whereOthersWait(cycle);
    summary += others.isEmpty() ? "" : ", with other ranks held up" + others;
    boolean sends = oneCall && call.endsWith("end");
    return stall(culprits, summary + ",", seconds, StallAdvice.deadlock(sends));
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
    return stall(blocked, summary, seconds, StallAdvice.fileSystem("that host"))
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
    double absent = each(Standstill::getAbsentCount).sum();
    if (absent > 0) {
      return 2 * absent <= alive && !graph.isIdle()
          ? absence(absentee -> true, graph.waiters(), seconds, 1 - absent / alive)
          : Optional.empty();
    }
    boolean allWaiting = each(Standstill::getWaiting).sum() >= moment.running;
    return allWaiting && alive > 0 ? allWaiting(graph, seconds) : Optional.empty();
  }

  /** The absent ranks may well be working, so only the others' time is lost. */
  private Optional<Suspicion> absence(
      Predicate<Absentee> awaited,
      List<Waiter> waiters,
      double waitedSeconds,
      double waitingShare) {
    var absent = new Culprits();
    double seconds = 0;
    int patience = 1;
    for (Measured<Standstill> node : nodes) {
      for (Absentee absentee : node.signal().getAbsent().stream().filter(awaited).toList()) {
        absent.add(node.node().getHost(), absentee.getRank());
        seconds = Math.max(seconds, Math.min(waitedSeconds, absentee.getSeconds()));
        patience = absentee.getWriting() ? PATIENCE_WITH_WRITERS : patience;
      }
    }
    if (seconds < patience * suspectedSeconds) {
      return Optional.empty();
    }
    String summary =
        absent.with("is", "are")
            + " making no MPI calls, and the others have been waiting"
            + WaitGraph.where(waiters);
    return stall(absent, summary, seconds, StallAdvice.absent(), waitingShare * seconds);
  }

  private Optional<Suspicion> allWaiting(WaitGraph graph, double seconds) {
    if (graph.anyInFiles()) {
      String summary = "Nothing has completed, with ranks blocked in MPI-IO,";
      return seconds < PATIENCE_WITH_WRITERS * suspectedSeconds
          ? Optional.empty()
          : stall(new Culprits(), summary, seconds, StallAdvice.fileSystem("the job's hosts"));
    }
    if (mayDataBeMoving() && seconds < suspectedSeconds) {
      return Optional.empty();
    }
    return mismatch(graph, seconds).or(() -> noCulprit(graph, seconds));
  }

  /** Of ranks that all wait, those whose call shows them to be the cause. */
  private Optional<Suspicion> mismatch(WaitGraph graph, double seconds) {
    String advice = StallAdvice.deadlock(false);
    List<Waiter> leavers = graph.leftEarly();
    if (!leavers.isEmpty()) {
      Culprits early = culprits(leavers);
      String summary =
          early.with("has", "have")
              + " left early for MPI_Finalize, and the others have been waiting"
              + graph.whereOthersWait(leavers);
      return stall(early, summary, seconds, StallAdvice.leftEarly());
    }
    Culprits loner = culprits(graph.loner());
    if (!loner.isEmpty()) {
      String summary =
          "%s alone in %s, and the others have been waiting%s"
              .formatted(
                  loner.with("is", "are"),
                  graph.meetingCall(),
                  graph.whereOthersWait(graph.loner()));
      return stall(loner, summary, seconds, advice);
    }
    List<Waiter> strays = graph.strays();
    if (!strays.isEmpty()) {
      Culprits culprits = culprits(strays);
      String summary =
          "%s%s and never reached the %s in which the others have been waiting"
              .formatted(culprits.with("is", "are"), WaitGraph.where(strays), graph.meetingCall());
      return stall(culprits, summary, seconds, advice);
    }
    return Optional.empty();
  }

  private Optional<Suspicion> noCulprit(WaitGraph graph, double seconds) {
    // With everybody in one collective, nothing says that it will not end.
    if (graph.meetingCall() != null && seconds < suspectedSeconds / 2) {
      return Optional.empty();
    }
    boolean finalizing = moment.running == 0;
    String calls = WaitGraph.where(graph.waiters());
    String summary =
        "Every rank is waiting%s, and nothing has completed"
            .formatted(calls.isEmpty() ? " in MPI" : calls);
    return stall(
        new Culprits(),
        summary,
        seconds,
        finalizing ? StallAdvice.finalizing() : StallAdvice.allWaiting());
  }

  /** The culprits' own time is lost, and the others' since they last completed anything. */
  private Optional<Suspicion> stall(
      Culprits culprits, String summary, double seconds, String advice) {
    double ranks = moment.sum(NodeSignals::getRanks);
    double dead = each(still -> still.getDied().size()).sum();
    double own = Math.max(0, culprits.ranks() - dead) / ranks;
    double others = Math.max(0, 1 - own - dead / ranks);
    double othersSeconds =
        moment.isProgressing() ? 0 : Math.min(seconds, quietSeconds() + moment.seconds);
    return stall(culprits, summary, seconds, advice, own * seconds + others * othersSeconds);
  }

  private Optional<Suspicion> stall(
      Culprits culprits, String summary, double seconds, String advice, double lostSeconds) {
    stalledSeconds = seconds;
    return Optional.of(
        culprits.blame(
            FindingKind.STALL,
            Severity.WARNING,
            summary + " for " + Units.seconds((double) Math.round(seconds)) + ".",
            List.of(new Evidence("time without progress", seconds, null, "s", null)),
            advice,
            moment.coreHours(lostSeconds)));
  }

  @Override
  protected double secondsSinceOnset(List<String> subjects) {
    return stalledSeconds;
  }

  private double quietSeconds() {
    return moment.nodes.stream()
        .mapToDouble(node -> node.getSignals().getQuietSeconds())
        .min()
        .orElse(0);
  }

  private DoubleStream each(ToDoubleFunction<Standstill> figure) {
    return nodes.stream().map(Measured::signal).mapToDouble(figure);
  }

  private double longest(ToDoubleFunction<Standstill> seconds) {
    return each(seconds).max().orElse(0);
  }

  private double sinceSuspension() {
    return (moment.view.nowMillis() - memory.getSuspendedMillis()) / 1000.0;
  }

  private boolean mayDataBeMoving() {
    return moment.nodes.size() > 1
        && moment.nodes.stream()
            .map(node -> node.getSignals().getSentBytesPerSecond())
            .anyMatch(sent -> sent == null || sent > MOVING_BYTES_PER_SECOND);
  }

  private Culprits culprits(Function<Standstill, List<Integer>> ranks) {
    var culprits = new Culprits();
    nodes.forEach(one -> culprits.add(one.node().getHost(), ranks.apply(one.signal())));
    return culprits;
  }

  private static Culprits culprits(List<Waiter> waiters) {
    var culprits = new Culprits();
    waiters.forEach(waiter -> culprits.add(waiter.host(), waiter.rank()));
    return culprits;
  }
}
