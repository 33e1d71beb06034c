package org.laggard.explain.model;

import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.laggard.schemas.Units;

/**
 * One time for each rank, as a program printed it.
 *
 * @param label the program's words for it
 * @param inSeconds false where no unit was printed
 * @param elided some lines are marked as left out
 */
@JsonIncludeProperties("perRank")
public record RankTimes(
    String label,
    Activity activity,
    boolean inSeconds,
    SortedMap<Integer, Double> times,
    boolean elided)
    implements Measurements {

  /** What the words around the times say was timed. */
  public enum Activity {
    WORK,
    WAITING,
    FILE_IO,
    UNKNOWN
  }

  public String unit() {
    return inSeconds ? "s" : "";
  }

  /** One of these times, with its unit if it has one. */
  public String format(double time) {
    return inSeconds ? Units.preciseSeconds(time) : Units.precise(time);
  }

  @Override
  public Stream<?> facts() {
    return times.entrySet().stream().map(time -> List.of(label, time));
  }

  @JsonProperty
  List<?> perRank() {
    String field = inSeconds ? "seconds" : "time";
    return times.entrySet().stream()
        .map(t -> new TreeMap<>(Map.of("rank", t.getKey(), field, t.getValue())))
        .toList();
  }
}
