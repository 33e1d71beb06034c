package org.laggard.explain.model;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Units;

/**
 * Figures by message size, in the file's order.
 *
 * @param skipped sizes that the tool gave up on
 */
public record SizeTable(
    String title,
    @Nullable Integer ranks,
    @JsonIgnore Kind kind,
    @JsonInclude List<SizeRow> rows,
    List<Skipped> skipped,
    @JsonIgnore Scene scene) {

  /** What was timed. */
  public enum Kind {
    /** One message between two ranks, so its time is the link's latency and bandwidth. */
    POINT_TO_POINT,
    /** Many messages in flight at once. */
    STREAM,
    COLLECTIVE,
    /** Transfers completed by a loop of tests. */
    POLLED,
    /** A profiler's sums over a whole run, which hold waiting as well as transfer. */
    TOTALS,
    UNKNOWN
  }

  /** A size, and the tool's word for why it has no figure. */
  public record Skipped(long bytes, String reason) {}

  public static SizeTable of(String title, @Nullable Integer ranks, Kind kind, List<SizeRow> rows) {
    return new SizeTable(title, ranks, kind, rows, List.of(), Scene.of(""));
  }

  public SizeTable withRows(UnaryOperator<SizeRow> change) {
    return new SizeTable(title, ranks, kind, rows.stream().map(change).toList(), skipped, scene);
  }

  /** By which a repeat is known, whole or in part. */
  public Stream<?> facts() {
    return Stream.concat(
        Stream.ofNullable(ranks),
        Stream.concat(skipped.stream(), rows.stream()).map(row -> List.of(title, row)));
  }

  /** The title, with the number of ranks where that is known. */
  public String name() {
    return ranks == null ? title : title + " on " + Units.count(ranks, "rank");
  }
}
