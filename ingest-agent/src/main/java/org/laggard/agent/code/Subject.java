package org.laggard.agent.code;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Activity;
import org.laggard.schemas.CodePlace;

/**
 * One rank of a run whose code is watched: how it stands among the others, and where it was seen.
 */
final class Subject {
  /** A quick mean follows a change within seconds, and a slow one holds a phase that recurs. */
  private static final double QUICK_WEIGHT = 0.4;

  private static final double SLOW_WEIGHT = 0.01;

  /** A long recording of py-spy has ended by then. */
  private static final long PYTHON_PATIENCE_NANOS = Duration.ofSeconds(45).toNanos();

  private static final int NEW_SECONDS = 15;
  private static final int MOST_FRAMES = 8;
  private static final int MOST_PYTHON_STACKS = 256;

  /** {@code fromNanos} is when the samples that showed it began. */
  record Sighting(
      Activity activity,
      List<CodePlace> frames,
      boolean interpreted,
      long fromNanos,
      long atNanos) {}

  final int rank;
  int pid;
  double quickBusy;
  double slowBusy;
  double quickOperations;
  double slowOperations;
  long operatedNanos;

  /** Until when it is watched on its own, and closely. */
  long singledOutUntilNanos;

  long closeUntilNanos;
  int periodMicros;
  long lookedNanos;
  @Nullable Sighting inMpi;
  @Nullable Sighting outsideMpi;
  @Nullable ProfileHistory history;
  private int seconds;
  private Tallies pending = new Tallies();
  private final List<Readout.PythonStack> pendingPython = new ArrayList<>();

  /** In an interpreter, and not yet given to its functions. */
  private final Map<Activity, Double> interpretedNanos = new EnumMap<>(Activity.class);

  private long pendingSinceNanos;
  private Activity interpreterActivity = Activity.COMPUTING;

  Subject(int rank) {
    this.rank = rank;
  }

  void follow(RankState state, long nowNanos) {
    pid = state.pid();
    double first = 1.0 / ++seconds;
    quickBusy += Math.max(first, QUICK_WEIGHT) * (state.busy() - quickBusy);
    slowBusy += Math.max(first, SLOW_WEIGHT) * (state.busy() - slowBusy);
    quickOperations += Math.max(first, QUICK_WEIGHT) * (state.operations() - quickOperations);
    slowOperations += Math.max(first, SLOW_WEIGHT) * (state.operations() - slowOperations);
    operatedNanos = state.operations() > 0 || seconds == 1 ? nowNanos : operatedNanos;
  }

  boolean isNew() {
    return seconds < NEW_SECONDS;
  }

  /** Whether it has been seen since it last started an operation. */
  boolean isPlaced() {
    return Stream.of(inMpi, outsideMpi)
        .anyMatch(seen -> seen != null && seen.fromNanos() >= operatedNanos);
  }

  /**
   * Returns the tallies that are now complete. Those of Python wait for py-spy, unless that is
   * missing or the rank has ended.
   */
  @Nullable Tallies take(
      Readout.Seen seen, OutputRoutines output, boolean hasPySpy, long nowNanos) {
    pendingSinceNanos = pending.watchedNanos > 0 ? pendingSinceNanos : nowNanos - seen.watchedNanos;
    pending.watchedNanos += (double) seen.watchedNanos;
    var glimpses = new ArrayList<Glimpse>();
    for (Readout.Stack stack : seen.stacks) {
      Glimpse glimpse = Glimpse.of(stack);
      tally(stack, glimpse, output);
      if (stack.thread() == 0) {
        glimpses.add(glimpse);
      }
    }
    Map<Boolean, List<Glimpse>> byKind =
        glimpses.stream().collect(Collectors.partitioningBy(Glimpse::interpreted));
    commonest(byKind.getOrDefault(true, List.of()), false)
        .ifPresent(glimpse -> interpreterActivity = glimpse.activity());
    see(byKind.getOrDefault(false, List.of()), nowNanos - seen.watchedNanos, nowNanos);
    seen.python.stream()
        .sorted(Comparator.comparingInt(Readout.PythonStack::count))
        .forEach(
            stack ->
                note(
                    new Glimpse(
                        stack.inMpi() ? Activity.MPI : interpreterActivity, stack.spots(), true),
                    pendingSinceNanos,
                    nowNanos));
    seen.python.stream()
        .limit(MOST_PYTHON_STACKS - pendingPython.size())
        .forEach(pendingPython::add);
    // A recording that was cut short must not speak for all the time since the one before.
    double pythonSamples = pendingPython.stream().mapToDouble(Readout.PythonStack::count).sum();
    boolean awaitsPython =
        !interpretedNanos.isEmpty()
            && hasPySpy
            && pid > 0
            && pythonSamples < pending.samples / 2
            && nowNanos - pendingSinceNanos < PYTHON_PATIENCE_NANOS;
    if (pending.watchedNanos == 0 || awaitsPython) {
      return null;
    }
    dealOutInterpretedTime();
    Tallies complete = pending;
    pending = new Tallies();
    return complete;
  }

  private void tally(Readout.Stack stack, Glimpse glimpse, OutputRoutines output) {
    double nanos = (double) stack.nanos();
    boolean first = stack.thread() == 0;
    pending.samples += first ? 1 : 0;
    if (glimpse.activity() == Activity.STOPPED) {
      return;
    }
    if (first && output.holdUp(stack, glimpse)) {
      pending.outputNanos += nanos;
      pending.formattingNanos += glimpse.activity() == Activity.COMPUTING ? nanos : 0;
    }
    if (glimpse.activity() != Activity.MPI) {
      if (first && glimpse.interpreted() && nanos > 0) {
        interpretedNanos.merge(glimpse.activity(), nanos, Double::sum);
      }
      pending.add(stack.thread(), glimpse.activity(), glimpse.own(), nanos);
    }
  }

  /** py-spy does not say what the kernel does, so each function gets the mix of the whole. */
  private void dealOutInterpretedTime() {
    pendingPython.removeIf(Readout.PythonStack::inMpi);
    double outside = pendingPython.stream().mapToDouble(Readout.PythonStack::count).sum();
    for (Readout.PythonStack stack : pendingPython) {
      interpretedNanos.forEach(
          (activity, nanos) ->
              pending.add(0, activity, stack.spots(), nanos * stack.count() / outside));
    }
    interpretedNanos.clear();
    pendingPython.clear();
  }

  private void see(List<Glimpse> glimpses, long fromNanos, long nowNanos) {
    commonest(glimpses, true).ifPresent(glimpse -> note(glimpse, fromNanos, nowNanos));
    commonest(glimpses, false).ifPresent(glimpse -> note(glimpse, fromNanos, nowNanos));
  }

  /** The latest of those with the commonest functions. */
  private static Optional<Glimpse> commonest(List<Glimpse> glimpses, boolean inMpi) {
    Map<List<Object>, List<Glimpse>> alike =
        glimpses.stream()
            .filter(glimpse -> (glimpse.activity() == Activity.MPI) == inMpi)
            .collect(
                Collectors.groupingBy(
                    glimpse ->
                        List.of(
                            glimpse.activity(),
                            glimpse.own().stream().map(Spot::function).toList())));
    return alike.values().stream()
        .max(Comparator.comparingInt(List::size))
        .map(those -> those.get(those.size() - 1));
  }

  private void note(Glimpse glimpse, long fromNanos, long nowNanos) {
    var frames =
        new ArrayList<>(glimpse.own().stream().limit(MOST_FRAMES).map(Spot::place).toList());
    // Ranks that compute in one function of a stripped file are one group.
    if (glimpse.activity() == Activity.COMPUTING
        && !frames.isEmpty()
        && frames.get(0).getFunction() == null) {
      frames.set(0, glimpse.own().get(0).function());
    }
    var sighting =
        new Sighting(glimpse.activity(), frames, glimpse.interpreted(), fromNanos, nowNanos);
    if (glimpse.activity() == Activity.MPI) {
      inMpi = sighting;
    } else {
      outsideMpi = sighting;
    }
  }
}
