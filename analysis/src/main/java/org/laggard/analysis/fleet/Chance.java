package org.laggard.analysis.fleet;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.function.ToLongFunction;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.state.FleetMemory;
import org.laggard.schemas.state.HourOfEvents;
import org.laggard.schemas.state.Testimony;

/**
 * Jobs have troubles of their own, and on a large cluster a few of them meet on one host or in one
 * minute every day. This counts the last day's, and tells whether a meeting is more than that.
 */
final class Chance {
  /** A false page in some months is one that on-call still answers. */
  private static final double FALSE_PAGES_PER_DAY = 0.01;

  /** Taken to slow down for reasons of their own, so that size counts before there is a history. */
  private static final double LEAST_SHARE_OF_RUNS = 0.02;

  /**
   * A few jobs do not show a rate, so a cluster counts as sound until about so many say otherwise.
   */
  private static final double SOUND_RUNS_ASSUMED = 1000;

  private static final long HOUR_MILLIS = Duration.ofHours(1).toMillis();
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
  private static final String STARTS = "starts";
  private static final String HOSTS_OF_SOUND_RUNS = "hosts";

  private final FleetMemory memory;

  Chance(FleetMemory memory) {
    this.memory = memory;
  }

  void countStart(long millis) {
    add(STARTS, millis, 1);
  }

  /** A run that could have cleared these hosts. */
  void countRunOn(int hosts, long millis) {
    add(HOSTS_OF_SOUND_RUNS, millis, hosts);
  }

  /** -1 takes back one that has turned out to be the machine's fault. */
  void countStrike(Testimony strike, int change) {
    add(strikes(strike.getKind()), strike.getOpenedMillis(), change);
  }

  void countSlowdown(Testimony slowdown, int change) {
    add(slowdowns(slowdown.getKind()), slowdown.getOpenedMillis(), change);
  }

  void forgetYesterday(long nowMillis) {
    // Copied, as Avro's own list cannot remove.
    var hours = new ArrayList<>(memory.getHours());
    hours.removeIf(hour -> hour.getStartMillis() <= nowMillis - DAY_MILLIS);
    memory.setHours(hours);
  }

  /**
   * Whether some healthy host would get such strikes, with this many healthy runs between them.
   *
   * @param suspected all strikes that may be the machine's fault, and so say nothing of chance
   */
  boolean explainsStrikes(
      Collection<Testimony> unrelated, int healthyBetween, Collection<Testimony> suspected) {
    double trials = count(HOSTS_OF_SOUND_RUNS) + suspected.size();
    double perDay = trials * DAY_MILLIS / countedMillis();
    double own = ownStrikesAsRareAs(unrelated, suspected);
    for (int seen = 0; seen < unrelated.size(); seen++) {
      double orders = seen == 0 ? 1 : (double) (seen + healthyBetween) / seen;
      perDay *= orders * own / (own + trials + SOUND_RUNS_ASSUMED);
    }
    return perDay > FALSE_PAGES_PER_DAY;
  }

  /**
   * Of the commonest of these kinds and every rarer one. Any mix of those would be as surprising,
   * and there are many mixes: each kind's own rate would understate chance tenfold.
   */
  private double ownStrikesAsRareAs(
      Collection<Testimony> strikes, Collection<Testimony> suspected) {
    ToLongFunction<FindingKind> own =
        kind -> Math.max(0, count(strikes(kind)) - counted(suspected, kind));
    long commonest = strikes.stream().map(Testimony::getKind).mapToLong(own).max().orElse(0);
    return Arrays.stream(FindingKind.values())
        .mapToLong(own)
        .filter(count -> count <= commonest)
        .sum();
  }

  /** Whether jobs that slow down independently would do so in this many places within a span. */
  boolean explainsSlowdowns(
      FindingKind kind, Collection<Testimony> together, long places, Duration span) {
    double own =
        Math.max(
            LEAST_SHARE_OF_RUNS * count(STARTS),
            (double) count(slowdowns(kind)) - counted(together, kind));
    double perMilli = own / countedMillis();
    double perDay = perMilli * DAY_MILLIS;
    for (int others = 1; others < places; others++) {
      perDay *= perMilli * span.toMillis() / others;
    }
    return perDay > FALSE_PAGES_PER_DAY;
  }

  private long counted(Collection<Testimony> testimonies, FindingKind kind) {
    long sinceMillis =
        memory.getHours().stream().mapToLong(HourOfEvents::getStartMillis).min().orElse(0);
    return testimonies.stream()
        .filter(one -> one.getKind() == kind && one.getOpenedMillis() >= sinceMillis)
        .count();
  }

  private long countedMillis() {
    var starts =
        memory.getHours().stream().mapToLong(HourOfEvents::getStartMillis).summaryStatistics();
    return memory.getHours().isEmpty()
        ? HOUR_MILLIS
        : starts.getMax() - starts.getMin() + HOUR_MILLIS;
  }

  private long count(String name) {
    return memory.getHours().stream()
        .mapToLong(hour -> hour.getCounts().getOrDefault(name, 0L))
        .sum();
  }

  private void add(String name, long millis, long change) {
    long startMillis = millis - Math.floorMod(millis, HOUR_MILLIS);
    HourOfEvents hour =
        memory.getHours().stream()
            .filter(each -> each.getStartMillis() == startMillis)
            .findAny()
            .orElse(null);
    if (hour == null) {
      hour = new HourOfEvents(startMillis, new HashMap<>());
      memory.getHours().add(hour);
    }
    hour.getCounts().put(name, Math.max(0, hour.getCounts().getOrDefault(name, 0L) + change));
  }

  private static String strikes(FindingKind kind) {
    return "strikes/" + kind;
  }

  private static String slowdowns(FindingKind kind) {
    return "slowdowns/" + kind;
  }
}
