package org.laggard.agent.code;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.laggard.schemas.Activity;
import org.laggard.schemas.CodeLack;

/**
 * One answer of {@code laggard-stacks}, as {@code src/main/c/stacks/protocol.h} has it. The job's
 * owner can forge it.
 */
final class Readout {
  private static final int MOST_SPOTS = 128;
  private static final long LONGEST_NANOS = Duration.ofHours(1).toNanos();

  /** Thread 0 is the process's first. */
  record Stack(int thread, Activity state, boolean inKernel, long nanos, List<Spot> spots) {}

  record PythonStack(int count, boolean inMpi, List<Spot> spots) {}

  /** What was seen of one process. */
  static final class Seen {
    long watchedNanos;
    final List<Stack> stacks = new ArrayList<>();
    final List<PythonStack> python = new ArrayList<>();
    final Map<Long, List<Spot>> sites = new HashMap<>();
  }

  final Map<Integer, Seen> byPid = new HashMap<>();
  final Set<CodeLack> lacks = EnumSet.noneOf(CodeLack.class);
  long cpuNanos;
  private final Map<String, List<Spot>> places = new HashMap<>();

  private Readout() {}

  /** Throws an unchecked exception if it is malformed. */
  static Readout parse(String answer) {
    var readout = new Readout();
    answer.lines().forEach(line -> readout.add(line.split("\t", -1)));
    return readout;
  }

  private void add(String[] fields) {
    switch (fields[0]) {
      case "place" -> places.put(fields[1], place(fields));
      case "watched" -> seen(fields).watchedNanos += nanos(fields[2]);
      case "stack" ->
          seen(fields)
              .stacks
              .add(
                  new Stack(
                      Integer.parseInt(fields[2]) & 3,
                      state(fields[3]),
                      fields[3].equals("kernel"),
                      nanos(fields[4]),
                      spots(fields, 5)));
      case "site" ->
          seen(fields).sites.put(Long.parseUnsignedLong(fields[2], 16), spots(fields, 3));
      case "python" ->
          seen(fields)
              .python
              .add(
                  new PythonStack(
                      Math.max(1, Integer.parseInt(fields[2])),
                      fields[3].equals("1"),
                      named(
                          Spot.Owner.APPLICATION, "python", fields, 4, FunctionNames::shortened)));
      case "lacks" -> lacks.add(CodeLack.valueOf(fields[1].toUpperCase(Locale.ROOT)));
      case "end" -> cpuNanos = Long.parseLong(fields[1]);
      default -> throw new IllegalArgumentException("An unknown line");
    }
  }

  private Seen seen(String[] fields) {
    return byPid.computeIfAbsent(Integer.valueOf(fields[1]), pid -> new Seen());
  }

  private static List<Spot> place(String[] fields) {
    var owner = Spot.Owner.valueOf(fields[2].toUpperCase(Locale.ROOT));
    List<Spot> named = named(owner, fields[3], fields, 6, FunctionNames::of);
    return named.isEmpty()
        ? List.of(
            Spot.unnamed(
                owner,
                fields[3],
                Long.parseUnsignedLong(fields[4], 16),
                Long.parseUnsignedLong(fields[5], 16)))
        : named;
  }

  private static List<Spot> named(
      Spot.Owner owner, String library, String[] fields, int from, UnaryOperator<String> spelling) {
    var spots = new ArrayList<Spot>();
    for (int at = from; at + 2 < fields.length && spots.size() < MOST_SPOTS; at += 3) {
      if (!fields[at].isEmpty()) {
        int line = fields[at + 2].isEmpty() ? 0 : Integer.parseInt(fields[at + 2]);
        spots.add(Spot.named(owner, library, spelling.apply(fields[at]), fields[at + 1], line));
      }
    }
    return spots;
  }

  private List<Spot> spots(String[] fields, int from) {
    var spots = new ArrayList<Spot>();
    for (int at = from; at < fields.length && spots.size() < MOST_SPOTS; at++) {
      spots.addAll(Objects.requireNonNull(places.get(fields[at])));
    }
    return spots;
  }

  private static long nanos(String field) {
    return Math.max(0, Math.min(LONGEST_NANOS, Long.parseLong(field)));
  }

  private static Activity state(String field) {
    return field.equals("running") || field.equals("kernel")
        ? Activity.COMPUTING
        : Activity.valueOf(field.toUpperCase(Locale.ROOT));
  }
}
