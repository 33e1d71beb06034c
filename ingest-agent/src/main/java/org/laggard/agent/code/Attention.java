package org.laggard.agent.code;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Chooses which of a run's ranks to sample, and how often. A few at a time stand for all. One that
 * stands out is watched on its own, and closely for a while. When the node stands still, all are
 * looked at in turn. What that costs is paid from an allowance, so no program can make it dear.
 */
public final class Attention {
  // None is near a multiple of a round number of milliseconds, which a program's steps may be.
  static final int SPARSE_MICROS = 247_300;
  public static final int ALERT_MICROS = 109_700;
  public static final int CLOSE_MICROS = 41_370;

  private static final int MOST_SINGLED_OUT = 4;
  private static final int USUALLY_WATCHED = 8;
  private static final int WATCHED_IN_A_SWEEP = 24;
  private static final long TURN_NANOS = Duration.ofSeconds(10).toNanos();

  /** As long as a finding takes to open and to be named. */
  private static final long CLOSE_NANOS = Duration.ofSeconds(20).toNanos();

  private static final long SINGLED_OUT_NANOS = Duration.ofMinutes(1).toNanos();
  private static final long STILL_NANOS = Duration.ofSeconds(3).toNanos();
  private static final double STANDS_OUT = 1.12;

  /** Shares of the time that are both below this say little by their ratio. */
  private static final double SMALL_SHARE = 0.1;

  /** Of one core, for each rank. */
  private static final double ALLOWANCE = 0.0006;

  /** Pays for loading the symbols of a large program. */
  private static final double MOST_SAVED_NANOS = 2e9;

  private double savedNanos = MOST_SAVED_NANOS;
  private long paidNanos;
  private long alertUntilNanos;
  private long turnNanos;

  /** The run's pace on this node has changed. */
  void hurry(long nowNanos) {
    alertUntilNanos = nowNanos + CLOSE_NANOS;
  }

  void pay(long cpuNanos) {
    savedNanos -= (double) Math.max(0, cpuNanos);
  }

  /** The period for each rank that is to be sampled. */
  Map<Subject, Integer> choose(List<Subject> live, long nowNanos) {
    savedNanos =
        Math.min(MOST_SAVED_NANOS, savedNanos + ALLOWANCE * live.size() * (nowNanos - paidNanos));
    paidNanos = nowNanos;
    singleOut(live, nowNanos);
    Map<Subject, Integer> periods = new LinkedHashMap<>();
    boolean still =
        live.stream().allMatch(subject -> nowNanos - subject.operatedNanos >= STILL_NANOS);
    if (still && (savedNanos > 0 || nowNanos - live.get(0).operatedNanos > CLOSE_NANOS)) {
      byLongestUnseen(
              live.stream()
                  .filter(
                      subject ->
                          !subject.isPlaced()
                              && subject.lookedNanos < subject.operatedNanos + CLOSE_NANOS))
          .limit(WATCHED_IN_A_SWEEP - USUALLY_WATCHED)
          .forEach(subject -> periods.put(subject, CLOSE_MICROS));
    }
    if (savedNanos > 0) {
      boolean affordable = savedNanos > MOST_SAVED_NANOS / 4;
      for (Subject subject : usual(live, nowNanos)) {
        int wanted =
            nowNanos < subject.closeUntilNanos
                ? CLOSE_MICROS
                : nowNanos < alertUntilNanos ? ALERT_MICROS : SPARSE_MICROS;
        periods.putIfAbsent(subject, affordable ? wanted : SPARSE_MICROS);
      }
    }
    periods.keySet().forEach(subject -> subject.lookedNanos = nowNanos);
    return periods;
  }

  private List<Subject> usual(List<Subject> live, long nowNanos) {
    boolean turns = nowNanos - turnNanos >= TURN_NANOS;
    turnNanos = turns ? nowNanos : turnNanos;
    return Stream.of(
            live.stream().filter(subject -> nowNanos < subject.singledOutUntilNanos),
            live.stream().filter(subject -> !turns && subject.periodMicros > 0),
            byLongestUnseen(live.stream()))
        .flatMap(those -> those)
        .distinct()
        .limit(USUALLY_WATCHED)
        .toList();
  }

  private static Stream<Subject> byLongestUnseen(Stream<Subject> subjects) {
    return subjects.sorted(Comparator.comparingLong(subject -> subject.lookedNanos));
  }

  private static void singleOut(List<Subject> live, long nowNanos) {
    double quick = median(live, subject -> subject.quickBusy) + SMALL_SHARE;
    double slow = median(live, subject -> subject.slowBusy) + SMALL_SHARE;
    double pace = median(live, Attention::pace);
    // A slow rank that nobody waits for shows only in its operations.
    ToDoubleFunction<Subject> sudden =
        subject ->
            Math.max(
                (subject.quickBusy + SMALL_SHARE) / quick,
                subject.quickBusy > 1 - SMALL_SHARE ? pace / pace(subject) : 0);
    ToDoubleFunction<Subject> steady = subject -> (subject.slowBusy + SMALL_SHARE) / slow;
    // Having been singled out counts a little, so that ranks that lead alike do not take turns.
    ToDoubleFunction<Subject> lead =
        subject ->
            Math.max(sudden.applyAsDouble(subject), steady.applyAsDouble(subject))
                * (nowNanos < subject.singledOutUntilNanos ? STANDS_OUT : 1);
    List<Subject> leading =
        live.stream().sorted(Comparator.comparingDouble(lead).reversed()).toList();
    for (int i = 0; i < leading.size(); i++) {
      Subject subject = leading.get(i);
      double suddenLead = sudden.applyAsDouble(subject);
      double steadyLead = steady.applyAsDouble(subject);
      if (i >= MOST_SINGLED_OUT) {
        subject.singledOutUntilNanos = 0;
      } else if (live.size() <= MOST_SINGLED_OUT
          || Math.max(suddenLead, steadyLead) >= STANDS_OUT) {
        subject.singledOutUntilNanos = nowNanos + SINGLED_OUT_NANOS;
      }
      // Later a steady lead has had samples enough.
      double usualLead = subject.isNew() ? 1 : Math.max(1, steadyLead);
      if (suddenLead >= STANDS_OUT * usualLead) {
        subject.closeUntilNanos = nowNanos + CLOSE_NANOS / 4;
      }
    }
  }

  private static double pace(Subject subject) {
    return (subject.quickOperations + 1) / (subject.slowOperations + 1);
  }

  private static double median(List<Subject> subjects, ToDoubleFunction<Subject> figure) {
    return subjects.stream()
        .mapToDouble(figure)
        .sorted()
        .skip((subjects.size() - 1) / 2)
        .findFirst()
        .orElse(0);
  }
}
