package org.laggard.analysis.offline;

import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * One time for each rank, as a program printed it.
 *
 * @param label the program's words for it
 * @param unitSeconds the length of one unit of the times; null where none was printed
 */
public record RankTimes(
    String label, Activity activity, @Nullable Double unitSeconds, SortedMap<Integer, Double> times)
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
    return unitSeconds == null ? Words.figure(time) : Words.seconds(time * unitSeconds);
  }
}
