package org.laggard.analysis.model;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.laggard.schemas.Fabric;

/** The switches between a site's hosts. Without a topology there are none. */
public record Switches(Fabric fabric) {
  public static final Switches UNKNOWN = new Switches(new Fabric(Map.of(), Map.of()));

  /** Slurm has short names, where a node may give its full one. */
  public Optional<String> leafOf(String host) {
    Map<String, String> leaves = fabric.getLeafOfHost();
    return Optional.ofNullable(leaves.get(host))
        .or(() -> Optional.ofNullable(leaves.get(host.replaceFirst("\\..*", ""))));
  }

  public List<String> leavesOf(Collection<String> hosts) {
    return hosts.stream().flatMap(host -> leafOf(host).stream()).distinct().sorted().toList();
  }

  /** Those whose uplink a message between two hosts takes, or their one leaf. */
  public Set<String> between(String one, String other) {
    List<String> up = above(one);
    List<String> down = above(other);
    if (up.isEmpty() || down.isEmpty()) {
      return Set.of();
    }
    return up.get(0).equals(down.get(0))
        ? Set.of(up.get(0))
        : Stream.concat(up.stream(), down.stream())
            .filter(name -> up.contains(name) != down.contains(name))
            .collect(Collectors.toSet());
  }

  /** The leaf first. */
  private List<String> above(String host) {
    return leafOf(host).stream()
        .flatMap(
            leaf ->
                Stream.concat(
                    Stream.of(leaf),
                    fabric.getSwitchesAbove().getOrDefault(leaf, List.of()).stream()))
        .toList();
  }
}
