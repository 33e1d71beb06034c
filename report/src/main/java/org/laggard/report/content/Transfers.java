package org.laggard.report.content;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Completion;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferRow;
import org.laggard.schemas.Units;

/** Rows of a report's transfer table, added together. Never empty. */
record Transfers(List<TransferRow> rows) {

  static final Comparator<Transfers> BY_SIZE =
      Comparator.comparingLong((Transfers group) -> group.first().getMinBytes())
          .thenComparing(group -> group.first().getKind())
          .thenComparing(group -> group.first().getCompletion())
          .thenComparing(group -> group.first().getLocality());

  private static final long SMALLEST_RATED_BYTES = 1024;
  private static final long LARGEST_EXACT_BYTES = 9_999_999;

  static <K> Map<K, Transfers> grouped(Collection<TransferRow> rows, Function<TransferRow, K> key) {
    Map<K, Transfers> groups = new LinkedHashMap<>();
    rows.stream()
        .filter(row -> row.getCount() > 0)
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
        .forEach((shared, alike) -> groups.put(shared, new Transfers(alike)));
    return groups;
  }

  static List<Transfers> mostTimeFirst(List<TransferRow> rows, Function<TransferRow, ?> key) {
    return grouped(rows, key).values().stream()
        .sorted(Comparator.comparingDouble(Transfers::secondsPerRank).reversed())
        .toList();
  }

  /** The key of transfers that differ at most in where they went and how they completed. */
  static List<Object> kindAndSize(TransferRow row) {
    return List.of(row.getKind(), row.getMinBytes());
  }

  static boolean isPointToPoint(TransferRow row) {
    return row.getKind() == TransferKind.SEND || row.getKind() == TransferKind.RECEIVE;
  }

  static String completion(Completion completion) {
    return switch (completion) {
      case BLOCKING -> "blocking";
      case WAIT -> "wait";
      case POLL -> "polling";
      case UNKNOWN -> Cell.UNKNOWN;
    };
  }

  TransferRow first() {
    return rows.get(0);
  }

  long count() {
    return rows.stream().mapToLong(TransferRow::getCount).sum();
  }

  double bytes() {
    return rows.stream().mapToDouble(TransferRow::getBytes).sum();
  }

  double secondsSummed() {
    return rows.stream().mapToDouble(TransferRow::getSecondsSummed).sum();
  }

  double secondsPerRank() {
    return rows.stream().mapToDouble(TransferRow::getSecondsPerRank).sum();
  }

  double secondsEach() {
    return secondsSummed() / count();
  }

  /** The mean size, which is the exact one where the application uses one size in this class. */
  String size() {
    long mean = Math.round(bytes() / count());
    return mean > LARGEST_EXACT_BYTES ? Units.bytes(mean) : Units.count(mean) + " B";
  }

  /** Null for messages so small that their time is all latency. */
  @Nullable String rate() {
    return bytes() / count() < SMALLEST_RATED_BYTES
        ? null
        : Cell.rate(bytes(), secondsSummed()).text();
  }

  String kind() {
    return first().getKind() == TransferKind.ONE_SIDED
        ? "one-sided call"
        : Wording.words(first().getKind());
  }

  /** "receives of 16,384 B". */
  String description() {
    return bytes() > 0 ? kind() + "s of " + size() : "empty " + kind() + "s";
  }

  String completions() {
    return String.join(
        ", ", rows.stream().map(row -> completion(row.getCompletion())).distinct().toList());
  }
}
