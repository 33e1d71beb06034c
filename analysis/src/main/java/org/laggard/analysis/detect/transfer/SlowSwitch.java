package org.laggard.analysis.detect.transfer;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.laggard.analysis.detect.Moment.Measured;
import org.laggard.analysis.model.Switches;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.TcpPath;
import org.laggard.schemas.Units;

/**
 * Finds the switch or uplink that all slow paths between a job's hosts share, and no quick one
 * does. A job on two switches cannot tell their uplinks apart.
 */
final class SlowSwitch {
  private record Path(String from, String to, double seconds) {}

  private final Switches switches;
  private final List<Path> paths = new ArrayList<>();
  private final Map<List<String>, Double> secondsByEnds = new HashMap<>();

  SlowSwitch(Switches switches, List<Measured<NodeTransfers>> nodes) {
    this.switches = switches;
    Map<Integer, String> hosts = new HashMap<>();
    for (Measured<NodeTransfers> host : nodes) {
      host.signal()
          .getLink()
          .getPaths()
          .forEach(path -> hosts.put(path.getFrom(), host.node().getHost()));
    }
    for (Measured<NodeTransfers> host : nodes) {
      for (TcpPath path : host.signal().getLink().getPaths()) {
        String to = hosts.get(path.getTo());
        if (to != null) {
          paths.add(new Path(host.node().getHost(), to, path.getRoundTripNanos() / 1e9));
        }
      }
    }
    paths.forEach(path -> secondsByEnds.put(List.of(path.from(), path.to()), path.seconds()));
  }

  /** {@code usualSeconds} is a sound round trip, and {@code slowSeconds} the least that is not. */
  Optional<SlowLink> find(double usualSeconds, double slowSeconds) {
    List<Path> telling = withoutSoundSwitches(slowSeconds);
    double worst = telling.stream().mapToDouble(Path::seconds).max().orElse(0);
    List<Path> slow =
        telling.stream()
            .filter(
                path ->
                    path.seconds()
                        >= Math.max(slowSeconds, worst / SlowLinks.SLOW_ROUND_TRIP_RATIO))
            .toList();
    if (slow.isEmpty() || fitsOneHost(slow, slowSeconds)) {
      return Optional.empty();
    }
    var shared = new TreeSet<>(switches.between(slow.get(0).from(), slow.get(0).to()));
    slow.forEach(path -> shared.retainAll(switches.between(path.from(), path.to())));
    boolean within = slow.stream().anyMatch(this::isWithinASwitch);
    paths.stream()
        .filter(path -> isQuickBothWays(path, slowSeconds) && (within || !isWithinASwitch(path)))
        .forEach(path -> shared.removeAll(switches.between(path.from(), path.to())));
    var evidence =
        new Evidence(
            "TCP round-trip time through it", worst, usualSeconds, "s", "at the hosts' best");
    return shared.isEmpty()
        ? Optional.empty()
        : Optional.of(new SlowLink(null, evidence, false, List.copyOf(shared), within));
  }

  /**
   * A late rank holds back acknowledgements, so single paths seem slow anywhere. A switch that is
   * at fault has no quick path within it.
   */
  private List<Path> withoutSoundSwitches(double slowSeconds) {
    Set<Optional<String>> sound =
        paths.stream()
            .filter(path -> isWithinASwitch(path) && path.seconds() < slowSeconds)
            .map(path -> switches.leafOf(path.from()))
            .collect(Collectors.toSet());
    return paths.stream()
        .filter(path -> !isWithinASwitch(path) || !sound.contains(switches.leafOf(path.from())))
        .toList();
  }

  /**
   * Whether one host is on all of them, and has no quick path to show that its own link is sound.
   */
  private boolean fitsOneHost(List<Path> slow, double slowSeconds) {
    return Stream.of(slow.get(0).from(), slow.get(0).to())
        .anyMatch(
            host ->
                slow.stream().allMatch(path -> touches(path, host))
                    && paths.stream()
                        .noneMatch(
                            path -> touches(path, host) && isQuickBothWays(path, slowSeconds)));
  }

  /** A link may be slow in one direction alone. */
  private boolean isQuickBothWays(Path path, double slowSeconds) {
    return Math.max(
            path.seconds(), secondsByEnds.getOrDefault(List.of(path.to(), path.from()), 0.0))
        < slowSeconds;
  }

  private boolean isWithinASwitch(Path path) {
    return switches.leafOf(path.from()).equals(switches.leafOf(path.to()));
  }

  private static boolean touches(Path path, String host) {
    return path.from().equals(host) || path.to().equals(host);
  }

  /** "switch s1", "the uplink between switches s1 and s2". */
  static String inWords(SlowLink link) {
    String names = Units.list(link.getSwitches());
    return switch (link.getSwitches().size()) {
      case 1 -> (link.getWithinSwitch() ? "switch " : "the uplink of switch ") + names;
      case 2 -> "the uplink between switches " + names;
      default -> "an uplink of switches " + names;
    };
  }
}
