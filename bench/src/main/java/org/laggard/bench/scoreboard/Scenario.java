package org.laggard.bench.scoreboard;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.FindingKind;

/** One job of the scoreboard: what runs, what is done to it, and what should be said of it. */
final class Scenario {
  enum Program {
    WORKLOAD,
    /** The workload under two names, the second with less work. */
    TWO_WORKLOADS,
    LAMMPS,
    HPCC
  }

  /** What is done to the job from outside, between the onset and the lift. */
  enum Interference {
    NONE,
    STOP_CULPRITS,
    SUSPEND_JOB,
    SILENCE_AGENT,
    THROTTLE_LINK,
    PIN_CULPRITS_TO_ONE_CORE,
    STRAY_PROCESS
  }

  final String title;
  final List<String> options = new ArrayList<>();
  Program program = Program.WORKLOAD;
  int nodes = 4;
  int ranksPerNode = 1;
  double onsetSeconds;

  /** Past the end for a fault that is never lifted. */
  double liftSeconds;

  double seconds;
  Interference interference = Interference.NONE;

  /** The node whose link or agent is interfered with. */
  int node;

  int linkKilobitsPerSecond;

  /** Null for a healthy job or a look-alike. */
  @Nullable FindingKind expected;

  List<Integer> culprits = List.of();

  /** Its ranks use the processor, so it must have the machine to itself. */
  boolean spins;

  /** Other jobs on its nodes would disturb it, or be disturbed. */
  boolean needsOwnNodes;

  /** The same program runs healthily first, to give it a baseline. */
  boolean afterHealthyRun;

  Scenario(String title) {
    this.title = title;
  }

  int ranks() {
    return nodes * ranksPerNode;
  }

  Scenario with(String option, Object value) {
    options.add(option + "=" + value);
    return this;
  }

  Scenario expect(FindingKind kind, List<Integer> ranks) {
    expected = kind;
    culprits = ranks;
    return this;
  }

  Scenario suffer(Interference what) {
    interference = what;
    return this;
  }

  Scenario on(int nodeCount, int ranksOnEach) {
    nodes = nodeCount;
    ranksPerNode = ranksOnEach;
    return this;
  }

  Scenario onOwnNodes() {
    needsOwnNodes = true;
    return this;
  }

  Scenario fromTheStart() {
    onsetSeconds = 0;
    liftSeconds = 1e6;
    seconds = 45;
    return this;
  }

  /** A short run of the same program with nothing planted. */
  Scenario healthyTwin() {
    var twin = new Scenario("healthy, before a " + title).on(nodes, ranksPerNode).fromTheStart();
    twin.options.addAll(options);
    twin.seconds = seconds / 3;
    return twin;
  }

  /** Adds this much time before the fault, during it and after it. */
  void linger(double moreSeconds) {
    onsetSeconds += onsetSeconds > 0 ? moreSeconds : 0;
    liftSeconds += 2 * moreSeconds;
    seconds += (liftSeconds < seconds + 2 * moreSeconds ? 3 : 2) * moreSeconds;
  }

  Scenario neverLifted() {
    seconds = liftSeconds;
    liftSeconds = 1e6;
    return this;
  }
}
