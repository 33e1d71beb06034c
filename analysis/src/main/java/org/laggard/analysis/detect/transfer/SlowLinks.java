package org.laggard.analysis.detect.transfer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Moment.Measured;
import org.laggard.analysis.model.DigestTables;
import org.laggard.schemas.Evidence;

/**
 * Finds the host behind a slow link from what the nodes know themselves. Durations cannot, as
 * waiting spreads to every rank. On InfiniBand that is a lowered rate or fresh errors. On TCP it is
 * the one host that has no quick round trip to any other.
 */
final class SlowLinks {
  /** Healthy hosts' round trips differ up to twice, with their load and their switches. */
  private static final double SLOW_ROUND_TRIP_RATIO = 3;

  /** Below this, a round trip shows the kernel's scheduling more than the link. */
  private static final double SLOW_ROUND_TRIP_SECONDS = 0.0005;

  /** A sound link counts a stray error now and then. */
  private static final double MANY_ERRORS = 10;

  /** Bounds the work, as they are compared in pairs. */
  private static final int MOST_COMPARED = 8;

  private static final String ON_THE_OTHERS = "on the other hosts";

  private final List<Measured<NodeTransfers>> nodes;
  private final SlowTransferMemory memory;
  private final double usualRoundTrip;

  SlowLinks(List<Measured<NodeTransfers>> nodes, SlowTransferMemory memory) {
    this.nodes = nodes;
    this.memory = memory;
    List<Float> roundTrips = sorted(Link::getRoundTripSeconds);
    // Two hosts share their one round trip, so it cannot tell them apart.
    usualRoundTrip = roundTrips.size() < 3 ? 0 : roundTrips.get((roundTrips.size() - 2) / 2);
  }

  /**
   * A port's counters prove a fault at once. Round trips must point at one host in two of three
   * looks.
   */
  Optional<SlowLink> follow() {
    Optional<SlowLink> slow = slowRoundTrip();
    List<@Nullable String> before =
        Arrays.asList(memory.getLastSuspect(), memory.getEarlierSuspect());
    memory.setEarlierSuspect(memory.getLastSuspect());
    memory.setLastSuspect(slow.map(SlowLink::getHost).orElse(null));
    List<Float> rates = sorted(Link::getGigabitsPerSecond);
    double usualRate = rates.isEmpty() ? 0 : rates.get(rates.size() / 2);
    return nodes.stream()
        .flatMap(host -> degradedPort(host, usualRate).stream())
        .findFirst()
        .or(() -> slow.filter(link -> before.contains(link.getHost())));
  }

  private Optional<SlowLink> slowRoundTrip() {
    double least = Math.max(SLOW_ROUND_TRIP_SECONDS, SLOW_ROUND_TRIP_RATIO * usualRoundTrip);
    List<Measured<NodeTransfers>> slow =
        nodes.stream()
            .filter(host -> usualRoundTrip > 0 && roundTrip(host) >= least)
            .sorted(Comparator.comparingDouble(SlowLinks::roundTrip).reversed())
            .limit(MOST_COMPARED)
            .toList();
    return slow.stream()
        .filter(host -> slow.stream().noneMatch(other -> isExcused(host, other)))
        .findFirst()
        .map(
            host ->
                new SlowLink(
                    host.node().getHost(),
                    new Evidence(
                        "lowest TCP round-trip time",
                        roundTrip(host),
                        usualRoundTrip,
                        "s",
                        ON_THE_OTHERS),
                    false));
  }

  /** A host that sends only to another slow one has no way to show a quick round trip. */
  private static boolean isExcused(Measured<NodeTransfers> host, Measured<NodeTransfers> other) {
    return roundTrip(other) >= roundTrip(host) / SLOW_ROUND_TRIP_RATIO
        && sendsOnlyTo(host, other)
        && !sendsOnlyTo(other, host);
  }

  private static boolean sendsOnlyTo(
      Measured<NodeTransfers> sender, Measured<NodeTransfers> receiver) {
    List<Integer> ranks = Culprits.ranksOf(receiver.node());
    List<DigestTables.Peer> peers = DigestTables.peers(sender.node());
    return !peers.isEmpty() && peers.stream().allMatch(peer -> ranks.contains(peer.rank()));
  }

  private static Optional<SlowLink> degradedPort(Measured<NodeTransfers> host, double usualRate) {
    Link link = host.signal().getLink();
    Float rate = link.getGigabitsPerSecond();
    Float best = link.getBestGigabitsPerSecond();
    if (rate != null && best != null && rate < Math.max(best, usualRate)) {
      String where = best >= usualRate ? "before" : ON_THE_OTHERS;
      var evidence =
          new Evidence("link rate", (double) rate, Math.max(best, usualRate), "Gbit/s", where);
      return Optional.of(new SlowLink(host.node().getHost(), evidence, true));
    }
    if (link.getRecentErrors() >= MANY_ERRORS) {
      var evidence =
          new Evidence(
              "recent link errors",
              (double) link.getRecentErrors(),
              0.0,
              "errors",
              "on a sound link");
      return Optional.of(new SlowLink(host.node().getHost(), evidence, true));
    }
    return Optional.empty();
  }

  private static double roundTrip(Measured<NodeTransfers> host) {
    Float seconds = host.signal().getLink().getRoundTripSeconds();
    return seconds == null ? 0 : seconds;
  }

  private List<Float> sorted(Function<Link, @Nullable Float> figure) {
    var values = new ArrayList<Float>();
    for (Measured<NodeTransfers> host : nodes) {
      Float value = figure.apply(host.signal().getLink());
      if (value != null) {
        values.add(value);
      }
    }
    values.sort(null);
    return values;
  }
}
