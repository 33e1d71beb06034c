package org.laggard.report.content;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Job;
import org.laggard.schemas.CallRow;
import org.laggard.schemas.CodePlaces;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.codec.RecordJson;

/**
 * Two runs side by side, as figures. Differences are from {@code a} to {@code b}.
 *
 * @param time parts of each run's length, which add up to it
 * @param calls seconds per rank, largest change first
 * @param functions likewise, outside MPI
 * @param transfers largest change in seconds per rank first
 */
public record Comparison(
    Run a,
    Run b,
    double extraSeconds,
    List<Part> time,
    List<Part> calls,
    List<Part> functions,
    List<Transfer> transfers,
    List<SetUp.Change> changes) {

  public record Run(String runId, String job, String state, double wallSeconds, String verdict) {
    static Run of(JobReport report) {
      return new Run(
          report.getRunId(),
          report.getJob(),
          RecordJson.name(report.getState()),
          report.getWallSeconds(),
          Verdict.of(report).sentence());
    }
  }

  /** Null where a run did not record this. */
  public record Part(String name, @Nullable Double aSeconds, @Nullable Double bSeconds) {
    @Nullable Double change() {
      return aSeconds == null || bSeconds == null ? null : bSeconds - aSeconds;
    }
  }

  /** Transfers of one kind and size class. A side is null where that run had none. */
  public record Transfer(String name, @Nullable Side a, @Nullable Side b) {
    double change() {
      return (b == null ? 0 : b.secondsPerRank) - (a == null ? 0 : a.secondsPerRank);
    }
  }

  public record Side(long count, String completion, double secondsEach, double secondsPerRank) {}

  public static Comparison of(Job a, Job b) {
    JobReport first = a.report();
    JobReport second = b.report();
    return new Comparison(
        Run.of(first),
        Run.of(second),
        second.getWallSeconds() - first.getWallSeconds(),
        time(first, second),
        changes(secondsByCall(first), secondsByCall(second)),
        changes(secondsByFunction(first), secondsByFunction(second)),
        transfers(first, second),
        SetUp.changes(a, b));
  }

  private static List<Part> time(JobReport a, JobReport b) {
    List<Part> parts = new ArrayList<>();
    parts.add(
        new Part("Launch", a.getStartup().getLaunchSeconds(), b.getStartup().getLaunchSeconds()));
    parts.add(
        new Part("MPI_Init", a.getStartup().getInitSeconds(), b.getStartup().getInitSeconds()));
    for (TimeSpent part : TimeSpent.values()) {
      if (part != TimeSpent.STARTUP) {
        parts.add(new Part(part.label(), part.secondsPerCore(a), part.secondsPerCore(b)));
      }
    }
    double aKnown = parts.stream().mapToDouble(part -> orZero(part.aSeconds)).sum();
    double bKnown = parts.stream().mapToDouble(part -> orZero(part.bSeconds)).sum();
    parts.add(
        new Part(
            "Other",
            Math.max(0, a.getWallSeconds() - aKnown),
            Math.max(0, b.getWallSeconds() - bKnown)));
    parts.removeIf(part -> orZero(part.aSeconds) == 0 && orZero(part.bSeconds) == 0);
    return parts;
  }

  /** A run that recorded some, but not this one, spent no time in it. */
  private static List<Part> changes(Map<String, Double> a, Map<String, Double> b) {
    Comparator<Part> byChange = Comparator.comparingDouble(part -> Math.abs(orZero(part.change())));
    return Stream.concat(a.keySet().stream(), b.keySet().stream())
        .distinct()
        .sorted()
        .map(
            name ->
                new Part(
                    name,
                    a.isEmpty() ? null : a.getOrDefault(name, 0.0),
                    b.isEmpty() ? null : b.getOrDefault(name, 0.0)))
        .sorted(byChange.reversed())
        .toList();
  }

  private static Map<String, Double> secondsByCall(JobReport run) {
    return run.getCalls().stream()
        .collect(Collectors.toMap(CallRow::getCall, CallRow::getSecondsPerRank, Double::sum));
  }

  /** By name alone, as a function's line moves when its file is edited. */
  private static Map<String, Double> secondsByFunction(JobReport run) {
    double seconds = Verdict.secondsAfterStartup(run);
    return run.getFunctions().stream()
        .collect(
            Collectors.toMap(
                function -> CodePlaces.name(CodePlaces.of(function)),
                function -> function.getShare() * seconds,
                Double::sum));
  }

  private static List<Transfer> transfers(JobReport a, JobReport b) {
    var first = Transfers.grouped(a.getTransfers(), Transfers::kindAndSize);
    var second = Transfers.grouped(b.getTransfers(), Transfers::kindAndSize);
    Set<List<Object>> keys = new LinkedHashSet<>(first.keySet());
    keys.addAll(second.keySet());
    List<Transfer> transfers = new ArrayList<>();
    for (List<Object> key : keys) {
      Transfers either = Objects.requireNonNull(second.getOrDefault(key, first.get(key)));
      transfers.add(
          new Transfer(either.description(), side(first.get(key)), side(second.get(key))));
    }
    transfers.sort(Comparator.comparingDouble((Transfer one) -> Math.abs(one.change())).reversed());
    return transfers;
  }

  private static @Nullable Side side(@Nullable Transfers group) {
    return group == null
        ? null
        : new Side(group.count(), group.completions(), group.secondsEach(), group.secondsPerRank());
  }

  static double orZero(@Nullable Double seconds) {
    return Objects.requireNonNullElse(seconds, 0.0);
  }
}
