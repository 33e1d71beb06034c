package org.laggard.agent.run;

import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.node.Processes;
import org.laggard.schemas.Neighbour;

/** Finds out who is in the way, while some of a run's ranks wait for a core. */
final class NeighbourWatch {
  /** Well below what becomes a finding, so that the names are there by then. */
  static final double CROWDED_SHARE = 0.15;

  /** A passing burst is not worth reading every process for. */
  private static final int SECONDS_OF_PATIENCE = 3;

  private static final int MOST_NAMED = 3;
  private static final int MOST_RANKS_FOLLOWED = 8;

  /** Three records at the default interval. */
  private static final long FINDING_CLOSES_NANOS = Duration.ofSeconds(30).toNanos();

  private int crowdedSeconds;
  private long notedNanos;
  private List<Neighbour> latest = List.of();

  /** Call it each second. {@code jobOf} names the run that a process is a rank of. */
  void step(
      Readers readers,
      long uid,
      List<Integer> delayedPids,
      IntPredicate isOwn,
      IntFunction<@Nullable String> jobOf) {
    crowdedSeconds = delayedPids.isEmpty() ? 0 : crowdedSeconds + 1;
    if (crowdedSeconds == 0 || crowdedSeconds % SECONDS_OF_PATIENCE != 0) {
      return;
    }
    var cpus = new BitSet();
    delayedPids.stream()
        .limit(MOST_RANKS_FOLLOWED)
        .forEach(pid -> cpus.or(readers.everyProcess.cpusOf(pid)));
    List<Neighbour> found =
        readers.everyProcess.busy(readers.nowNanos()).stream()
            .filter(process -> !isOwn.test(process.pid()) && process.cpus().intersects(cpus))
            .limit(MOST_NAMED)
            .map(process -> describe(process, uid, readers, jobOf.apply(process.pid())))
            .toList();
    note(found, readers.nowNanos());
  }

  /** What is left when the culprit has ended must not be blamed for the wait that it caused. */
  void note(List<Neighbour> found, long nowNanos) {
    boolean leftOver =
        cores(found) < cores(latest) / 2 && nowNanos - notedNanos < FINDING_CLOSES_NANOS;
    if (!found.isEmpty() && !leftOver) {
      latest = found;
      notedNanos = nowNanos;
    }
  }

  private static double cores(List<Neighbour> neighbours) {
    return neighbours.stream().mapToDouble(Neighbour::getCores).sum();
  }

  List<Neighbour> latest() {
    return latest;
  }

  private static Neighbour describe(
      Processes.Busy process, long uid, Readers readers, @Nullable String job) {
    readers.userNames.learn(process.uid(), Path.of("/proc/" + process.pid()));
    return new Neighbour(
        "",
        process.uid() != uid,
        (float) process.cores(),
        process.pid(),
        process.command(),
        Objects.requireNonNullElse(readers.userNames.nameOf(process.uid()), "uid " + process.uid()),
        job != null ? job : process.slurmJob());
  }
}
