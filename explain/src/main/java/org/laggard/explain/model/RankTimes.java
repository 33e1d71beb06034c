package org.laggard.explain.model;

import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.Units;

/**
 * One time for each rank, as a program printed it.
 *
 * @param label the program's words for it
 * @param inSeconds false where no unit was printed
 */
@JsonIncludeProperties("perRank")
public record RankTimes(
    String label, Activity activity, boolean inSeconds, SortedMap<Integer, Double> times)
    implements Measurements {

  /** What the words around the times say was timed. */
  public enum Activity {
    WORK,
    WAITING,
    FILE_IO,
    UNKNOWN
  }

  /** One of these times, with its unit if it has one. */
  public String format(double time) {
    return inSeconds ? Units.preciseSeconds(time) : Units.precise(time);
  }

  record Timed(int rank, @Nullable Double seconds, @Nullable Double time) {}

  @JsonProperty
  List<Timed> perRank() {
    List<Timed> rows = new ArrayList<>();
    times.forEach(
        (rank, t) -> rows.add(new Timed(rank, inSeconds ? t : null, inSeconds ? null : t)));
    return rows;
  }
}
