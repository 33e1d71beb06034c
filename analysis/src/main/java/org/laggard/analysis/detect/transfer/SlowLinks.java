package org.laggard.analysis.detect.transfer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.detect.Culprits;
import org.laggard.analysis.detect.Moment.Measured;
import org.laggard.analysis.model.DigestTables;
import org.laggard.analysis.model.Switches;
import org.laggard.schemas.Evidence;

/**
 * Finds the host behind a slow link from what the nodes know themselves. Durations cannot, as
 * waiting spreads to every rank. On InfiniBand that is a lowered rate or fresh errors. On TCP it is
 * the one host that has no quick round trip to any other. Where several such hosts share a switch,
 * that is named in their place.
 */
final class SlowLinks {
  /** Healthy hosts' round trips differ up to twice, with their load and their switches. */
  static final double SLOW_ROUND_TRIP_RATIO = 3;

  /** Below this, a round trip shows the kernel's scheduling more than the link. */
  private static final double SLOW_ROUND_TRIP_SECONDS = 0.0005;

  /** A sound link counts a stray error now and then. */
  private static final double MANY_ERRORS = 10;

  /** Bounds the work, as they are compared in pairs. */
  private static final int MOST_COMPARED = 8;

  private static final String ON_THE_OTHERS = "on the other hosts";

  private final List<Measured<NodeTransfers>> nodes;
  private final SlowTransferMemory memory;
  private final Switches switches;
  private final double usualRoundTrip;

  SlowLinks(List<Measured<NodeTransfers>> nodes, SlowTransferMemory memory, Switches switches) {
    this.switches = switches;
    this.nodes = nodes;
    this.memory = memory;
    List<Float> roundTrips = sorted(Link::getRoundTripSeconds);
    // Two hosts share their one round trip, so it cannot tell them apart.
    usualRoundTrip = roundTrips.size() < 3 ? 0 : roundTrips.get((roundTrips.size() - 2) / 2);
  }

  /**
   * A port's counters prove a fault at once. Round trips must point at one place in two of three
   * looks.
   */
  Optional<SlowLink> follow() {
    Optional<SlowLink> slow = slowSwitch().or(this::slowRoundTrip);
    List<@Nullable String> before =
        Arrays.asList(memory.getLastSuspect(), memory.getEarlierSuspect());
    memory.setEarlierSuspect(memory.getLastSuspect());
    memory.setLastSuspect(slow.map(SlowLinks::inWords).orElse(null));
    Map<String, Float> usualRates = usualRates();
    List<SlowLink> degraded =
        nodes.stream().flatMap(host -> degradedPort(host, usualRates).stream()).toList();
    return sharedLeaf(degraded)
        .or(() -> degraded.stream().findFirst())
        .or(() -> slow.filter(link -> before.contains(inWords(link))));
  }

  static String inWords(SlowLink link) {
    return link.getHost() != null ? "the link of " + link.getHost() : SlowSwitch.inWords(link);
  }

  /** Several cables do not fail at once. */
  private Optional<SlowLink> sharedLeaf(List<SlowLink> degraded) {
    Set<Optional<String>> leaves =
        degraded.stream()
            .map(link -> switches.leafOf(Objects.requireNonNull(link.getHost())))
            .collect(Collectors.toSet());
    return degraded.size() > 1 && leaves.size() == 1
        ? leaves
            .iterator()
            .next()
            .map(
                leaf ->
                    new SlowLink(null, degraded.get(0).getEvidence(), true, List.of(leaf), true))
        : Optional.empty();
  }

  /** All hosts may send through one uplink, so only their past shows a sound round trip. */
  private Optional<SlowLink> slowSwitch() {
    List<Float> best = sorted(Link::getBestRoundTripSeconds);
    if (best.isEmpty() || switches.fabric().getLeafOfHost().isEmpty()) {
      return Optional.empty();
    }
    double usual = best.get((best.size() - 1) / 2);
    return new SlowSwitch(switches, nodes).find(usual, slowFrom(usual));
  }

  private static double slowFrom(double usualSeconds) {
    return Math.max(SLOW_ROUND_TRIP_SECONDS, SLOW_ROUND_TRIP_RATIO * usualSeconds);
  }

  private Optional<SlowLink> slowRoundTrip() {
    double least = slowFrom(usualRoundTrip);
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
                ofHost(
                    host,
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

  /**
   * By the port's name: hosts differ in how many ports they have, and ports in what they are for.
   */
  private Map<String, Float> usualRates() {
    Map<String, List<Float>> rates = new HashMap<>();
    for (Measured<NodeTransfers> host : nodes) {
      for (PortRate port : host.signal().getLink().getPorts()) {
        rates
            .computeIfAbsent(port.getName(), name -> new ArrayList<>())
            .add(port.getGigabitsPerSecond());
      }
    }
    Map<String, Float> medians = new HashMap<>();
    rates.forEach(
        (name, all) -> medians.put(name, all.stream().sorted().toList().get(all.size() / 2)));
    return medians;
  }

  private static Optional<SlowLink> degradedPort(
      Measured<NodeTransfers> host, Map<String, Float> usualRates) {
    Link link = host.signal().getLink();
    for (PortRate port : link.getPorts()) {
      double rate = port.getGigabitsPerSecond();
      double best = port.getBestGigabitsPerSecond();
      double usual = usualRates.getOrDefault(port.getName(), 0f);
      if (rate < Math.max(best, usual)) {
        String where = best >= usual ? "before" : ON_THE_OTHERS;
        var evidence =
            new Evidence("rate of " + port.getName(), rate, Math.max(best, usual), "Gbit/s", where);
        return Optional.of(ofHost(host, evidence, true));
      }
    }
    if (link.getRecentErrors() >= MANY_ERRORS) {
      var evidence =
          new Evidence(
              "recent link errors",
              (double) link.getRecentErrors(),
              0.0,
              "errors",
              "on a sound link");
      return Optional.of(ofHost(host, evidence, true));
    }
    return Optional.empty();
  }

  private static SlowLink ofHost(Measured<NodeTransfers> host, Evidence evidence, boolean proven) {
    return new SlowLink(host.node().getHost(), evidence, proven, List.of(), false);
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
