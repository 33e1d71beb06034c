package org.laggard.analysis.detect;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.state.CrowdingEpisode;
import org.laggard.schemas.state.FileWatch;
import org.laggard.schemas.state.PaceEpisode;
import org.laggard.schemas.state.RunWatchMemory;
import org.laggard.schemas.state.RunnerMemory;
import org.laggard.schemas.state.Tally;
import org.laggard.schemas.state.TransferWatch;

/** Takes apart the one record in which release 0.1.0 kept what all its detectors knew of a run. */
public final class Upgrade {
  private Upgrade() {}

  public static RunnerMemory of(RunWatchMemory old) {
    var memory =
        new RunnerMemory(
            old.getAssessedMillis(),
            old.getAssessedMillis() / 1000.0,
            old.getConcluded(),
            new HashMap<>(),
            new HashMap<>());
    Map.of(
            FindingKind.STRAGGLER, openByTrack(old.getStragglers()),
            FindingKind.IMBALANCE, openByTrack(old.getImbalances()),
            FindingKind.CPU_CONTENTION, tallies(old.getCrowding(), CrowdingEpisode::getTally),
            FindingKind.POLLING, tallies(Map.of("job", old), RunWatchMemory::getPolling),
            FindingKind.SLOW_TRANSFER, tallies(old.getTransfers(), TransferWatch::getTally),
            FindingKind.SLOW_IO, tallies(old.getFiles(), FileWatch::getTally),
            FindingKind.STALL, new HashMap<String, Tally>())
        .forEach(
            (kind, tallies) -> {
              memory.getTallies().put(kind.name(), tallies);
              // Each detector's record reads its own fields from this.
              memory.getByDetector().put(kind.name(), Stored.encode(old));
            });
    return memory;
  }

  /** Its keys were HOST/PROGRAM/RANK. What had not opened yet is seen again within seconds. */
  private static Map<String, Tally> openByTrack(Map<String, PaceEpisode> episodes) {
    var tallies = new HashMap<String, Tally>();
    episodes.forEach(
        (key, episode) -> tallies.put(key.replaceFirst("/[^/]*/", "/"), episode.getTally()));
    tallies.values().removeIf(tally -> !tally.getOpen());
    return tallies;
  }

  private static <T> Map<String, Tally> tallies(
      Map<String, T> bySubject, Function<T, Tally> tally) {
    var tallies = new HashMap<String, Tally>();
    bySubject.forEach((subject, state) -> tallies.put(subject, tally.apply(state)));
    tallies.values().removeIf(spent -> spent.getVotes() == 0);
    return tallies;
  }
}
