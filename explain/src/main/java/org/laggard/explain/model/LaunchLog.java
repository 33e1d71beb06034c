package org.laggard.explain.model;

import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * What a launcher and its MPI library printed about one launch. It holds no clock but the total.
 *
 * @param hops in the order of the log
 * @param answers hosts whose name the program printed, in the order of the log
 * @param realSeconds of the whole command, as {@code time} gave it
 */
@JsonIncludeProperties({"wallSeconds", "hosts"})
public record LaunchLog(
    List<Hop> hops,
    @Nullable Integer treeWidth,
    List<String> answers,
    @JsonProperty("wallSeconds") @Nullable Double realSeconds,
    @Nullable Integer ranks,
    @JsonProperty("hosts") List<Placed> ranksByHost,
    Library library,
    Failure failure)
    implements Measurements {

  public record Placed(String host, int ranks) {}

  /**
   * A parent starts a child.
   *
   * @param subtreeSize the child and the hosts that it is to start
   * @param answersBefore how many hosts had answered when this was logged
   */
  public record Hop(String parent, String child, int subtreeSize, int answersBefore) {}

  /**
   * The library's side: how many ranks greeted and left the launcher, and the fabric they chose.
   */
  public record Library(
      int initialised, int finalised, @Nullable String fabric, @Nullable String libfabric) {}

  /**
   * What went wrong, if anything did.
   *
   * @param unreachable hosts that could not be started
   * @param ranks those that reported a failed MPI call
   * @param call the first such call
   * @param cause the library's words for what was wrong with it
   * @param ending the launcher's words for how the job ended
   */
  public record Failure(
      List<String> unreachable,
      SortedSet<Integer> ranks,
      @Nullable String call,
      @Nullable String cause,
      @Nullable String ending) {}

  /** Those that the log shows being started. */
  public List<String> hosts() {
    return hops.stream().map(Hop::child).distinct().toList();
  }

  /** The hops that some other host than the launcher's made. */
  public List<Hop> deeperHops() {
    return hops.stream().filter(hop -> !hop.parent().equals(hops.get(0).parent())).toList();
  }
}
