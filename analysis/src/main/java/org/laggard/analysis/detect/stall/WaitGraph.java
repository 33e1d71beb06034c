package org.laggard.analysis.detect.stall;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.detect.Moment.Measured;
import org.laggard.analysis.model.FileTimes;
import org.laggard.schemas.Team;

/** Who waits for whom, among the ranks that have long been in one call. */
final class WaitGraph {
  /** The instants are the broker's. */
  record Waiter(int rank, String host, WaitGroup waits, long sinceMillis, long seenMillis) {}

  /** A collective call, or MPI_Finalize, that ranks have gathered in. */
  private record Meeting(String call, @Nullable Long communicator, @Nullable Long sequence) {
    /** The key of its members; 0 if they are the whole job. */
    int team() {
      return communicator == null ? 0 : (int) (communicator >>> Integer.SIZE);
    }
  }

  private static final Pattern RECEIVES =
      Pattern.compile("MPI_(Recv|I?m?probe)(_c)?", Pattern.CASE_INSENSITIVE);

  private final Map<Integer, Waiter> byRank = new TreeMap<>();
  private final Map<Meeting, Integer> attendance = new LinkedHashMap<>();

  private WaitGraph(Stream<Waiter> waiters) {
    waiters.forEach(
        waiter -> {
          byRank.put(waiter.rank(), waiter);
          if (isMeeting(waiter.waits())) {
            attendance.merge(meeting(waiter.waits()), 1, Integer::sum);
          }
        });
  }

  static WaitGraph of(List<Measured<Standstill>> nodes) {
    var waiters = new ArrayList<Waiter>();
    for (Measured<Standstill> measured : nodes) {
      long seen = measured.node().getSampledMillis();
      for (WaitGroup group : measured.signal().getWaits()) {
        long since = seen - (long) (1000 * group.getSeconds());
        group
            .getRanks()
            .forEach(
                rank ->
                    waiters.add(new Waiter(rank, measured.node().getHost(), group, since, seen)));
      }
    }
    return new WaitGraph(waiters.stream());
  }

  /**
   * The waiting members of each team, short of the whole job, in whose collective some rank waits.
   */
  Map<Team, WaitGraph> byTeam() {
    Set<Integer> keys =
        attendance.keySet().stream().map(Meeting::team).filter(key -> key != 0).collect(toSet());
    Map<Team, List<Waiter>> members = new LinkedHashMap<>();
    for (Waiter waiter : byRank.values()) {
      for (Team team : Objects.requireNonNullElse(waiter.waits().getTeams(), List.<Team>of())) {
        if (keys.contains(team.getKey())) {
          members.computeIfAbsent(team, key -> new ArrayList<>()).add(waiter);
        }
      }
    }
    Map<Team, WaitGraph> graphs = new LinkedHashMap<>();
    members.forEach((team, waiters) -> graphs.put(team, new WaitGraph(waiters.stream())));
    return graphs;
  }

  List<Waiter> waiters() {
    return List.copyOf(byRank.values());
  }

  /** Those in one of this team's collectives. */
  List<Waiter> gathered(Team team) {
    return byRank.values().stream()
        .filter(waiter -> meeting(waiter.waits()).team() == team.getKey())
        .toList();
  }

  /**
   * Whether all of the team wait, not all in one place, and for nobody who could still release
   * them.
   */
  boolean isDeadlocked(Team team) {
    return byRank.size() == team.getRanks()
        && byRank.values().stream().map(waiter -> meeting(waiter.waits())).distinct().count() > 1
        && byRank.values().stream()
            .allMatch(
                waiter ->
                    awaited(waiter) != null
                        || waiter.waits().getCall().equals(StandstillMeter.FINALIZE)
                        || meeting(waiter.waits()).team() == team.getKey());
  }

  /** Whether ranks wait for whatever work may come, and none waits for anything else. */
  boolean isIdle() {
    return byRank.values().stream().anyMatch(WaitGraph::awaitsAnybody)
        && byRank.values().stream()
            .allMatch(
                waiter ->
                    awaitsAnybody(waiter)
                        || awaited(waiter) != null
                        || waiter.waits().getCall().equals(StandstillMeter.FINALIZE));
  }

  /** For how long all of them are known to have waited at the same time. */
  static double togetherSeconds(List<Waiter> waiters) {
    long from = waiters.stream().mapToLong(Waiter::sinceMillis).max().orElse(0);
    long to = waiters.stream().mapToLong(Waiter::seenMillis).min().orElse(0);
    return (to - from) / 1000.0;
  }

  double longestSeconds() {
    return byRank.values().stream()
        .mapToDouble(waiter -> waiter.waits().getSeconds())
        .max()
        .orElse(0);
  }

  int inFinalize() {
    return attendance.getOrDefault(new Meeting(StandstillMeter.FINALIZE, null, null), 0);
  }

  boolean anyInFiles() {
    return byRank.values().stream().anyMatch(w -> FileTimes.isFileCall(w.waits().getCall()));
  }

  /** Ranks that each wait for the next, the last for the first; empty if there are none. */
  List<Waiter> cycle() {
    Set<Integer> visited = new HashSet<>();
    for (Waiter start : byRank.values()) {
      var path = new ArrayList<Waiter>();
      Waiter at = start;
      while (at != null && visited.add(at.rank())) {
        path.add(at);
        at = awaited(at);
      }
      if (at != null && path.contains(at)) {
        return path.subList(path.indexOf(at), path.size());
      }
    }
    return List.of();
  }

  /** The call in which most ranks have gathered. */
  @Nullable String meetingCall() {
    Meeting main = mainMeeting();
    return main == null ? null : main.call();
  }

  /**
   * The members that the largest gathering waits for, leaving out those that only wait for one of
   * these. Empty when there is no gathering, or everybody is in it.
   */
  List<Waiter> strays() {
    Meeting main = mainMeeting();
    if (main == null) {
      return List.of();
    }
    List<Waiter> outside =
        byRank.values().stream()
            .filter(waiter -> !meeting(waiter.waits()).equals(main) && mayBelong(waiter, main))
            .toList();
    List<Waiter> alone = outside.stream().filter(waiter -> isRoot(waiter, main)).toList();
    if (!alone.isEmpty()) {
      return alone;
    }
    // Collectives of other communicators are victims too, unless nothing else is left.
    List<Waiter> mismatched =
        outside.stream()
            .filter(waiter -> isMeeting(waiter.waits()))
            .filter(
                waiter ->
                    waiter.waits().getCommunicator() == null
                        || Objects.equals(waiter.waits().getCommunicator(), main.communicator()))
            .toList();
    return mismatched.isEmpty() && main.communicator() == null ? outside : mismatched;
  }

  /** The one rank in a collective while several others all wait for messages; else empty. */
  List<Waiter> loner() {
    List<Waiter> meeting = byRank.values().stream().filter(w -> isMeeting(w.waits())).toList();
    return meeting.size() == 1 && byRank.size() > 2 ? meeting : List.of();
  }

  /** Ranks in MPI_Finalize that others wait for: by name, in a collective, or as the only one. */
  List<Waiter> leftEarly() {
    Stream<Waiter> named = byRank.values().stream().map(this::awaited).filter(Objects::nonNull);
    return Stream.of(named, loner().stream(), strays().stream())
        .flatMap(waiters -> waiters)
        .filter(waiter -> waiter.waits().getCall().equals(StandstillMeter.FINALIZE))
        .distinct()
        .toList();
  }

  /** Where all ranks but these wait. */
  String whereOthersWait(List<Waiter> culprits) {
    Set<Integer> blamed = culprits.stream().map(Waiter::rank).collect(toSet());
    return where(
        byRank.values().stream().filter(waiter -> !blamed.contains(waiter.rank())).toList());
  }

  /** " in MPI_Recv or MPI_Barrier", the commonest calls first; empty of nobody. */
  static String where(List<Waiter> waiters) {
    Map<String, Integer> ranksByCall = new TreeMap<>();
    waiters.forEach(waiter -> ranksByCall.merge(waiter.waits().getCall(), 1, Integer::sum));
    return waiters.isEmpty()
        ? ""
        : ranksByCall.entrySet().stream()
            .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
            .limit(3)
            .map(Map.Entry::getKey)
            .collect(joining(" or ", " in ", ""));
  }

  private static boolean mayBelong(Waiter waiter, Meeting meeting) {
    List<Team> teams = waiter.waits().getTeams();
    return teams == null || teams.stream().anyMatch(team -> team.getKey() == meeting.team());
  }

  private static boolean awaitsAnybody(Waiter waiter) {
    return waiter.waits().getPeer() == null && RECEIVES.matcher(waiter.waits().getCall()).matches();
  }

  private boolean isRoot(Waiter waiter, Meeting main) {
    if (isMeeting(waiter.waits())) {
      return false;
    }
    Waiter awaited = awaited(waiter);
    return awaited == null || meeting(awaited.waits()).equals(main);
  }

  private @Nullable Meeting mainMeeting() {
    return attendance.entrySet().stream()
        .max(
            Map.Entry.<Meeting, Integer>comparingByValue()
                .thenComparing(
                    Comparator.comparing(entry -> entry.getKey().communicator() != null)))
        .map(Map.Entry::getKey)
        .orElse(null);
  }

  private @Nullable Waiter awaited(Waiter waiter) {
    Integer peer = waiter.waits().getPeer();
    return peer == null || isMeeting(waiter.waits()) ? null : byRank.get(peer);
  }

  private static boolean isMeeting(WaitGroup group) {
    return group.getCommunicator() != null || group.getCall().equals(StandstillMeter.FINALIZE);
  }

  private static Meeting meeting(WaitGroup group) {
    return new Meeting(group.getCall(), group.getCommunicator(), group.getCollectiveSequence());
  }
}
