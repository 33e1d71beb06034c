package org.laggard.bench.scoreboard;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.FindingKind;

/** One job of the scoreboard: what runs, what is done to it, and what should be said of it. */
final class Scenario {
  /** What is done to the job from outside, between the onset and the lift. */
  enum Interference {
    NONE,
    SLOW_CULPRITS,
    STOP_CULPRITS,
    SUSPEND_JOB,
    SILENCE_AGENT,
    THROTTLE_LINK,
    SLOW_SSH,
    PIN_CULPRITS_TO_ONE_CORE,
    STRAY_PROCESS
  }

  /** Where it runs. */
  enum Place {
    /** Its ranks sleep, on nodes that other jobs use meanwhile. */
    SHARED_NODES,
    /** Other jobs on its nodes would disturb it, or be disturbed. */
    OWN_NODES,
    /** Its last node is slow in every job that it gets. */
    BAD_NODE,
    /** Its ranks use the processor. */
    WHOLE_MACHINE
  }

  private static final double NEVER = 1e6;

  final String title;

  /** The workload's arguments, or what fills the blanks in an application's input. */
  final Map<String, String> options = new LinkedHashMap<>();

  final List<String> launcherOptions = new ArrayList<>();
  Program program = Program.WORKLOAD;
  Place place = Place.SHARED_NODES;
  int nodes = 4;
  int ranksPerNode = 1;

  /** Each rank has the core of its number. */
  boolean bound;

  /** Null for the one who records. */
  @Nullable String user;

  /** Like the other instants, it counts from MPI_Init. */
  double onsetSeconds;

  /** Past the end for a fault that is never lifted. */
  double liftSeconds;

  double seconds;
  Interference interference = Interference.NONE;

  /** The node whose link, ssh or agent is interfered with. */
  int node;

  int linkKilobitsPerSecond;

  /** Null for a healthy job or a look-alike. */
  @Nullable FindingKind expected;

  List<Integer> culprits = List.of();

  /** A regular expression that the final report's words must hold. */
  @Nullable String words;

  /** The same program runs healthily first, to give it a baseline. */
  boolean afterHealthyRun;

  Scenario(String title) {
    this.title = title;
  }

  int ranks() {
    return nodes * ranksPerNode;
  }

  boolean isLifted() {
    return liftSeconds < seconds;
  }

  String option(String name) {
    return Objects.requireNonNull(options.get(name), name);
  }

  List<String> arguments() {
    return options.entrySet().stream().map(one -> one.getKey() + "=" + one.getValue()).toList();
  }

  Scenario with(String option, Object value) {
    options.put(option, value.toString());
    return this;
  }

  Scenario expect(FindingKind kind, List<Integer> ranks) {
    expected = kind;
    culprits = ranks;
    return this;
  }

  Scenario saying(String pattern) {
    words = pattern;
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

  Scenario in(Place where) {
    place = where;
    return this;
  }

  /** Whatever is planted is there from its start to its end. */
  Scenario throughout(double wholeSeconds) {
    onsetSeconds = 0;
    liftSeconds = NEVER;
    seconds = wholeSeconds;
    return this;
  }

  Scenario timed(double beforeSeconds, double heldSeconds, double afterSeconds) {
    onsetSeconds = beforeSeconds;
    liftSeconds = onsetSeconds + heldSeconds;
    seconds = liftSeconds + afterSeconds;
    return afterSeconds > 0 ? this : neverLifted();
  }

  Scenario neverLifted() {
    seconds = liftSeconds;
    liftSeconds = NEVER;
    return this;
  }

  /** A short run of the same program with nothing planted. */
  Scenario healthyTwin() {
    var twin = new Scenario("healthy, before a " + title).on(nodes, ranksPerNode);
    twin.options.putAll(options);
    return twin.throughout(seconds / 2);
  }
}
