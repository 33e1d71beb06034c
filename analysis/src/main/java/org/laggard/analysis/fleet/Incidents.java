package org.laggard.analysis.fleet;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.model.FindingIds;
import org.laggard.analysis.model.Threshold;
import org.laggard.analysis.model.Thresholds;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.FleetSnapshot;
import org.laggard.schemas.Severity;
import org.laggard.schemas.Units;
import org.laggard.schemas.state.FleetMemory;
import org.laggard.schemas.state.Testimony;

/**
 * When transfers or file I/O slow down within minutes in more jobs or on more hosts than chance
 * explains, the cause is something they share, and one finding stands for them all. It names the
 * switch that they share, where Slurm knows the topology.
 */
final class Incidents {
  static final Threshold SLOW_JOBS = new Threshold("fleet.slow_jobs", 3, 2, 10_000);

  /** Jobs meet one fault at different points of their steps. */
  private static final Duration AT_ONCE = Duration.ofMinutes(3);

  /** A run that has been silent this long says nothing of the present. */
  private static final Duration FORGET_AFTER = Duration.ofMinutes(15);

  private static final List<FindingKind> KINDS =
      List.of(FindingKind.SLOW_TRANSFER, FindingKind.SLOW_IO);

  private static final String FABRIC_ADVICE =
      """
      Look at what these jobs share before draining any node: switches, their uplinks and the \
      subnet manager. Under /sys/class/infiniband, check whether ports have gone down or lost \
      rate, and whether traffic has fallen back to TCP.""";
  private static final String FILE_SYSTEM_ADVICE =
      """
      Look at the shared file system before draining any node: its servers' load, a target that is \
      full or rebuilding, and any one job that floods it.""";

  private final FleetMemory memory;
  private final Thresholds thresholds;
  private final Chance chance;

  Incidents(FleetMemory memory, Thresholds thresholds) {
    this.memory = memory;
    this.thresholds = thresholds;
    chance = new Chance(memory);
  }

  /** Returns whether an incident already accounts for this finding. */
  boolean hear(Testimony testimony) {
    boolean usesFabric =
        testimony.getKind() == FindingKind.SLOW_TRANSFER && testimony.getNodes() > 1;
    if (!usesFabric && testimony.getKind() != FindingKind.SLOW_IO) {
      return false;
    }
    boolean isNew = memory.getSlowdowns().put(testimony.getFindingId(), testimony) == null;
    boolean explained = memory.getExplained().containsKey(testimony.getFindingId());
    if (isNew && testimony.getOpen() && !explained) {
      chance.countSlowdown(testimony, 1);
    }
    return explained;
  }

  void judge(long nowMillis, FleetSnapshot snapshot, BadNodes badNodes) {
    long forgottenMillis = nowMillis - FORGET_AFTER.toMillis();
    memory
        .getSlowdowns()
        .values()
        .removeIf(testimony -> testimony.getHeardMillis() < forgottenMillis);
    memory
        .getExplained()
        .values()
        .removeIf(millis -> millis < nowMillis - BadNodes.STRIKES_EXPIRE_AFTER.toMillis());
    for (FindingKind kind : KINDS) {
      List<Testimony> open =
          memory.getSlowdowns().values().stream()
              .filter(testimony -> testimony.getKind() == kind && testimony.getOpen())
              .filter(testimony -> !badNodes.explains(testimony))
              .toList();
      Long sinceMillis = since(kind, open, nowMillis);
      if (sinceMillis == null) {
        memory.getIncidentSinceMillis().remove(kind.name());
        continue;
      }
      memory.getIncidentSinceMillis().put(kind.name(), sinceMillis);
      List<Testimony> together = openedAfter(open, sinceMillis - AT_ONCE.toMillis());
      SharedSwitch shared = SharedSwitch.among(together);
      var witnesses = new Witnesses(shared.names().isEmpty() ? together : shared.sharing());
      for (Testimony testimony : witnesses.all()) {
        badNodes.acquit(testimony);
        if (memory.getExplained().put(testimony.getFindingId(), nowMillis) == null) {
          chance.countSlowdown(testimony, -1);
        }
      }
      witnesses.explainBy(finding(kind, witnesses, shared, sinceMillis), snapshot);
    }
  }

  /** An incident lasts while two of its places are still slow. Null when there is none. */
  private @Nullable Long since(FindingKind kind, List<Testimony> open, long nowMillis) {
    Long known = memory.getIncidentSinceMillis().get(kind.name());
    long sinceMillis = known == null ? nowMillis : known;
    List<Testimony> together = openedAfter(open, sinceMillis - AT_ONCE.toMillis());
    double needed = known == null ? thresholds.get(SLOW_JOBS) : 2;
    long places = places(together);
    boolean holds =
        places >= needed
            && new Witnesses(together).runs() > 1
            && (known != null || !chance.explainsSlowdowns(kind, together, places, AT_ONCE));
    List<Testimony> located = SharedSwitch.among(together).located();
    boolean shown = places(located) > 1 && new Witnesses(located).runs() > 1;
    return holds || shown ? Long.valueOf(sinceMillis) : null;
  }

  private static List<Testimony> openedAfter(List<Testimony> open, long millis) {
    return open.stream().filter(testimony -> testimony.getOpenedMillis() >= millis).toList();
  }

  /** Jobs that all blame one host are one place; a job that blames none is a place of its own. */
  private static long places(List<Testimony> testimonies) {
    return testimonies.stream()
        .flatMap(
            one -> one.getHosts().isEmpty() ? Stream.of(one.getRunId()) : one.getHosts().stream())
        .distinct()
        .count();
  }

  private static Finding finding(
      FindingKind kind, Witnesses witnesses, SharedSwitch shared, long sinceMillis) {
    boolean fabric = kind == FindingKind.SLOW_TRANSFER;
    String place = shared.names().isEmpty() ? "the fabric" : shared.inWords();
    String summary =
        "%s slowed down in %s at once (%s), which points at %s and not at one node."
            .formatted(
                fabric ? "Transfers" : "File I/O",
                Units.count(witnesses.runs(), "job"),
                Units.list(witnesses.jobNames()),
                fabric ? place : "a shared file system");
    return new Finding(
        FindingIds.of("fleet", kind, List.of(), List.of()),
        kind,
        witnesses.unrelatedJobs() > 1 ? Severity.CRITICAL : Severity.WARNING,
        List.of(),
        List.of(),
        summary,
        List.of(
            new Evidence("jobs slowed at once", (double) witnesses.runs(), null, "jobs", null),
            new Evidence("users affected", (double) witnesses.users(), null, "users", null)),
        List.of(),
        fabric ? FABRIC_ADVICE : FILE_SYSTEM_ADVICE,
        witnesses.coreHoursLost(),
        null,
        Instant.ofEpochMilli(sinceMillis),
        null,
        shared.names());
  }
}
