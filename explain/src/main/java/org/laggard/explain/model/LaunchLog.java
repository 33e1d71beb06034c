package org.laggard.explain.model;

import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a launcher printed about one launch. It holds no clock but the total.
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
    @JsonProperty("wallSeconds") double realSeconds,
    @Nullable Integer ranks,
    @JsonProperty("hosts") List<Placed> ranksByHost,
    List<String> unreachable)
    implements Measurements {
  public record Placed(String host, int ranks) {}

  /** A parent starts a child and its subtree, when so many hosts have answered. */
  public record Hop(String parent, String child, int subtreeSize, int answersBefore) {}

  @Override
  public Stream<?> facts() {
    Stream<?> links = hops.stream().map(hop -> List.of(hop.parent, hop.child));
    Stream<?> time = Stream.of(realSeconds).filter(Double::isFinite);
    return Stream.of(links, answers.stream(), ranksByHost.stream(), time).flatMap(facts -> facts);
  }

  /** Those that the log shows being started, or else that answered. */
  public List<String> hosts() {
    return hops.isEmpty() ? answers : hops.stream().map(Hop::child).distinct().toList();
  }

  /** The hops that some other host than the launcher's made. */
  public List<Hop> deeperHops() {
    return hops.stream().filter(hop -> !hop.parent().equals(hops.get(0).parent())).toList();
  }
}
