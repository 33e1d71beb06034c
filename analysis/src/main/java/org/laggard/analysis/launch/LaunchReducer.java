package org.laggard.analysis.launch;

import static java.util.Comparator.comparing;
import static java.util.Comparator.nullsFirst;
import static java.util.Comparator.reverseOrder;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.model.Copies;
import org.laggard.schemas.HostLaunch;
import org.laggard.schemas.InitEntry;
import org.laggard.schemas.LaunchPart;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.TaskStart;

/** Reduces one host's sample to a summary of its start-up that does not grow with its ranks. */
public final class LaunchReducer {
  /** Bounds the digest. A finding names only the first few late ranks. */
  private static final int LAST_RANKS_KEPT = 16;

  private LaunchReducer() {}

  /** The sample's body must be a {@link RunSample}. */
  public static HostLaunch reduce(Sample sample) {
    RunSample run = (RunSample) sample.getBody();
    LaunchPart part =
        Objects.requireNonNullElseGet(run.getLaunch(), () -> LaunchPart.newBuilder().build());
    List<RankSample> ranks = run.getRanks();
    var starts = new LongSummaryStatistics();
    List<TaskStart> rankless = countProcesses(part.getTasks(), ranks, starts);
    Long unseenNanos = starts.getCount() == 0 ? part.getUnseenStartedNanos() : null;
    if (unseenNanos != null) {
      starts.accept(unseenNanos);
    }
    var programs = new LongSummaryStatistics();
    var exits = new LongSummaryStatistics();
    long[] entries = new long[ranks.size()];
    for (int i = 0; i < entries.length; i++) {
      RankSample rank = ranks.get(i);
      programs.accept(rank.getStartedNanos());
      entries[i] = rank.getInitEnteredNanos();
      if (rank.getInitLeftNanos() != null) {
        exits.accept(rank.getInitLeftNanos());
      }
    }
    Arrays.sort(entries);
    var launch = new HostLaunch();
    launch.setNowNanos(lastSignNanos(sample, run));
    launch.setPart(withoutTasks(part));
    launch.setProcesses(unseenNanos != null ? part.getUnseenTasks() : (int) starts.getCount());
    launch.setFirstProcessNanos(first(starts));
    launch.setLastProcessNanos(last(starts));
    launch.setFirstProgramNanos(first(programs));
    launch.setEnteredInit(entries.length);
    launch.setLeftInit((int) exits.getCount());
    launch.setFirstInitEnteredNanos(at(entries, 0));
    launch.setMedianInitEnteredNanos(at(entries, (entries.length - 1) / 2));
    launch.setLastInitEnteredNanos(at(entries, entries.length - 1));
    launch.setLastInitLeftNanos(last(exits));
    launch.setLastIntoInit(lastIntoInit(rankless, ranks, entries));
    return launch;
  }

  /** The sample's own time, unless the run had left the host before an agent came to read it. */
  public static long lastSignNanos(Sample sample, RunSample run) {
    Long aliveNanos = run.getLaunch() == null ? null : run.getLaunch().getLastAliveNanos();
    if (!run.getLast() || aliveNanos == null) {
      return sample.getMonotonicNanos();
    }
    return run.getRanks().stream()
        .mapToLong(RankSample::getInitEnteredNanos)
        .reduce(aliveNanos, Math::max);
  }

  private static LaunchPart withoutTasks(LaunchPart part) {
    LaunchPart copy = Copies.shallow(part, LaunchPart::new);
    copy.setTasks(List.of());
    return copy;
  }

  /**
   * Adds each rank's start, or its task's if that is earlier, and returns the tasks that are no
   * rank yet, or never will be.
   */
  private static List<TaskStart> countProcesses(
      List<TaskStart> tasks, List<RankSample> ranks, LongSummaryStatistics starts) {
    int[] numbers = new int[ranks.size()];
    long[] startedNanos = new long[numbers.length];
    for (int i = 0; i < numbers.length; i++) {
      RankSample rank = ranks.get(i);
      numbers[i] = rank.getRank();
      startedNanos[i] = rank.getStartedNanos();
    }
    List<TaskStart> rankless = new ArrayList<>();
    Map<Integer, Long> ranklessStarts = new HashMap<>();
    for (TaskStart task : tasks) {
      int i = Arrays.binarySearch(numbers, task.getRank());
      if (i >= 0) {
        startedNanos[i] = Math.min(startedNanos[i], task.getStartedNanos());
      } else {
        rankless.add(task);
        ranklessStarts.merge(task.getRank(), task.getStartedNanos(), Math::min);
      }
    }
    for (long nanos : startedNanos) {
      starts.accept(nanos);
    }
    ranklessStarts.values().forEach(starts::accept);
    return rankless;
  }

  private static List<InitEntry> lastIntoInit(
      List<TaskStart> rankless, List<RankSample> ranks, long[] sortedEntries) {
    List<InitEntry> entries = new ArrayList<>();
    for (RankSample rank : ranks) {
      long earliestKept = sortedEntries[Math.max(0, sortedEntries.length - LAST_RANKS_KEPT)];
      if (rank.getInitEnteredNanos() >= earliestKept) {
        entries.add(new InitEntry(rank.getRank(), rank.getInitEnteredNanos()));
      }
    }
    Set<Integer> awaited = new HashSet<>();
    for (TaskStart task : rankless) {
      if (!task.getEnded() && awaited.add(task.getRank())) {
        entries.add(new InitEntry(task.getRank(), null));
      }
    }
    entries.sort(comparing(InitEntry::getEnteredNanos, nullsFirst(reverseOrder())));
    return List.copyOf(entries.subList(0, Math.min(entries.size(), LAST_RANKS_KEPT)));
  }

  private static @Nullable Long first(LongSummaryStatistics nanos) {
    return nanos.getCount() == 0 ? null : nanos.getMin();
  }

  private static @Nullable Long last(LongSummaryStatistics nanos) {
    return nanos.getCount() == 0 ? null : nanos.getMax();
  }

  private static @Nullable Long at(long[] nanos, int index) {
    return nanos.length == 0 ? null : nanos[index];
  }
}
