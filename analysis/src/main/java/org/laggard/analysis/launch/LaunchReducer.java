package org.laggard.analysis.launch;

import static java.util.Comparator.comparing;
import static java.util.Comparator.nullsFirst;
import static java.util.Comparator.reverseOrder;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.HostLaunch;
import org.laggard.schemas.InitEntry;
import org.laggard.schemas.LaunchPart;
import org.laggard.schemas.RankSample;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.TaskStart;

/** Reduces one host's sample to a summary of its start-up that does not grow with its ranks. */
public final class LaunchReducer {
  private static final int LAST_RANKS_KEPT = 16;

  private LaunchReducer() {}

  /** The sample's body must be a {@link RunSample}. */
  public static HostLaunch reduce(Sample sample) {
    RunSample run = (RunSample) sample.getBody();
    LaunchPart part =
        Objects.requireNonNullElseGet(run.getLaunch(), () -> LaunchPart.newBuilder().build());
    List<RankSample> ranks = run.getRanks();
    List<Long> starts = sorted(processStarts(part.getTasks(), ranks));
    List<Long> entries = sorted(ranks.stream().map(RankSample::getInitEnteredNanos));
    List<Long> exits =
        sorted(ranks.stream().map(RankSample::getInitLeftNanos).filter(Objects::nonNull));
    return HostLaunch.newBuilder()
        .setNowNanos(sample.getMonotonicNanos())
        .setPart(LaunchPart.newBuilder(part).setTasks(List.of()).build())
        .setProcesses(starts.size())
        .setFirstProcessNanos(at(starts, 0))
        .setLastProcessNanos(at(starts, starts.size() - 1))
        .setFirstProgramNanos(at(sorted(ranks.stream().map(RankSample::getStartedNanos)), 0))
        .setEnteredInit(entries.size())
        .setLeftInit(exits.size())
        .setFirstInitEnteredNanos(at(entries, 0))
        .setMedianInitEnteredNanos(at(entries, (entries.size() - 1) / 2))
        .setLastInitEnteredNanos(at(entries, entries.size() - 1))
        .setLastInitLeftNanos(at(exits, exits.size() - 1))
        .setLastIntoInit(lastIntoInit(part.getTasks(), ranks))
        .build();
  }

  private static Stream<Long> processStarts(List<TaskStart> tasks, List<RankSample> ranks) {
    Map<Integer, Long> byRank = new HashMap<>();
    tasks.forEach(task -> byRank.merge(task.getRank(), task.getStartedNanos(), Math::min));
    ranks.forEach(rank -> byRank.merge(rank.getRank(), rank.getStartedNanos(), Math::min));
    return byRank.values().stream();
  }

  private static List<InitEntry> lastIntoInit(List<TaskStart> tasks, List<RankSample> ranks) {
    Set<Integer> entered = ranks.stream().map(RankSample::getRank).collect(Collectors.toSet());
    List<InitEntry> entries = new ArrayList<>();
    for (TaskStart task : tasks) {
      if (!task.getEnded() && entered.add(task.getRank())) {
        entries.add(new InitEntry(task.getRank(), null));
      }
    }
    ranks.forEach(rank -> entries.add(new InitEntry(rank.getRank(), rank.getInitEnteredNanos())));
    return entries.stream()
        .sorted(comparing(InitEntry::getEnteredNanos, nullsFirst(reverseOrder())))
        .limit(LAST_RANKS_KEPT)
        .toList();
  }

  private static List<Long> sorted(Stream<Long> nanos) {
    return nanos.sorted().toList();
  }

  private static @Nullable Long at(List<Long> nanos, int index) {
    return nanos.isEmpty() ? null : nanos.get(index);
  }
}
