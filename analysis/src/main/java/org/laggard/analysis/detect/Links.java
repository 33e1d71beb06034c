package org.laggard.analysis.detect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.run.DigestTables;
import org.laggard.schemas.Evidence;
import org.laggard.schemas.state.Link;
import org.laggard.schemas.state.NodeDigest;
import org.laggard.schemas.state.RunWatchMemory;
import org.laggard.schemas.state.SlowLink;

/**
 * Finds the host behind a slow link from what the nodes know themselves. Durations cannot, as
 * waiting spreads to every rank. On InfiniBand that is a lowered rate or fresh errors. On TCP it is
 * the one host that has no quick round trip to any other.
 */
final class Links {
  private static final double SLOW_ROUND_TRIP_RATIO = 3;
  private static final double SLOW_ROUND_TRIP_SECONDS = 0.0005;
  private static final double MANY_ERRORS = 10;
  private static final double STEADY = 0.6;
  private static final int MOST_COMPARED = 8;

  private final Moment moment;
  private final Map<String, Double> suspicion;
  private final double usualRoundTrip;

  Links(Moment moment, RunWatchMemory memory) {
    this.moment = moment;
    this.suspicion = memory.getSuspectLinks();
    List<Float> roundTrips = sorted(Link::getRoundTripSeconds);
    // Two hosts share their one round trip, so it cannot tell them apart.
    usualRoundTrip = roundTrips.size() < 3 ? 0 : roundTrips.get((roundTrips.size() - 2) / 2);
  }

  void vote() {
    double weight = Math.min(0.5, moment.seconds / 4);
    suspicion.replaceAll((host, score) -> score * (1 - weight));
    suspicion.values().removeIf(score -> score < 0.05);
    double least = Math.max(SLOW_ROUND_TRIP_SECONDS, SLOW_ROUND_TRIP_RATIO * usualRoundTrip);
    List<NodeDigest> slow =
        moment.nodes.stream()
            .filter(node -> usualRoundTrip > 0 && roundTrip(node) >= least)
            .sorted(Comparator.comparingDouble(Links::roundTrip).reversed())
            .limit(MOST_COMPARED)
            .toList();
    slow.stream()
        .filter(node -> slow.stream().noneMatch(other -> isExcused(node, other)))
        .findFirst()
        .ifPresent(node -> suspicion.merge(node.getHost(), weight, Double::sum));
  }

  /** A host that sends only to another slow one has no way to show a quick round trip. */
  private static boolean isExcused(NodeDigest node, NodeDigest other) {
    return roundTrip(other) >= roundTrip(node) / SLOW_ROUND_TRIP_RATIO
        && sendsOnlyTo(node, other)
        && !sendsOnlyTo(other, node);
  }

  private static boolean sendsOnlyTo(NodeDigest sender, NodeDigest receiver) {
    List<Integer> ranks = Culprits.ranksOf(receiver);
    List<DigestTables.Peer> peers = DigestTables.peers(sender);
    return !peers.isEmpty() && peers.stream().allMatch(peer -> ranks.contains(peer.rank()));
  }

  Optional<SlowLink> slowest() {
    List<Float> rates = sorted(Link::getGigabitsPerSecond);
    double usualRate = rates.isEmpty() ? 0 : rates.get(rates.size() / 2);
    return moment.nodes.stream()
        .flatMap(node -> degradedPort(node, usualRate).stream())
        .findFirst()
        .or(this::slowRoundTrip);
  }

  private Optional<SlowLink> slowRoundTrip() {
    return moment.nodes.stream()
        .filter(
            node -> suspicion.getOrDefault(node.getHost(), 0.0) >= STEADY && roundTrip(node) > 0)
        .findFirst()
        .map(
            node ->
                new SlowLink(
                    node.getHost(),
                    new Evidence(
                        "lowest TCP round-trip time", roundTrip(node), usualRoundTrip, "s"),
                    false));
  }

  private static Optional<SlowLink> degradedPort(NodeDigest node, double usualRate) {
    Link link = node.getSignals().getLink();
    Float rate = link.getGigabitsPerSecond();
    Float best = link.getBestGigabitsPerSecond();
    if (rate != null && best != null && rate < 0.9 * Math.max(best, usualRate)) {
      var evidence = new Evidence("link rate", (double) rate, Math.max(best, usualRate), "Gbit/s");
      return Optional.of(new SlowLink(node.getHost(), evidence, true));
    }
    if (link.getRecentErrors() >= MANY_ERRORS) {
      var evidence =
          new Evidence("recent link errors", (double) link.getRecentErrors(), 0.0, "errors");
      return Optional.of(new SlowLink(node.getHost(), evidence, true));
    }
    return Optional.empty();
  }

  private static double roundTrip(NodeDigest node) {
    Float seconds = node.getSignals().getLink().getRoundTripSeconds();
    return seconds == null ? 0 : seconds;
  }

  private List<Float> sorted(Function<Link, @Nullable Float> figure) {
    var values = new ArrayList<Float>();
    for (NodeDigest node : moment.nodes) {
      Float value = figure.apply(node.getSignals().getLink());
      if (value != null) {
        values.add(value);
      }
    }
    values.sort(null);
    return values;
  }
}
