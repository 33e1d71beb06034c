package org.laggard.analysis.detect.transfer;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.measure.Fabrics;
import org.laggard.analysis.measure.NodeInterval;
import org.laggard.schemas.FabricPort;
import org.laggard.schemas.TcpPath;

/** Follows what a node knows of its own network link. */
final class LinkMeter {
  /** Errors come in bursts, and should still show when the slow transfers have lasted. */
  private static final double ERROR_HALF_LIFE_SECONDS = 60;

  /** Outlasts one default interval in which a slow link let the host send nothing. */
  private static final double ROUND_TRIP_KEPT_SECONDS = 12;

  private LinkMeter() {}

  static Link measure(NodeInterval node, TransferMeterMemory memory) {
    List<FabricPort> ports = Fabrics.portsOf(node.run().getNode());
    Long errors =
        ports.stream()
            .map(FabricPort::getErrors)
            .filter(Objects::nonNull)
            .reduce(Long::sum)
            .orElse(null);
    if (!node.isFirst()) {
      Link before = memory.getLink();
      var link = new Link();
      noteRoundTrip(link, before, node.run().getLowestRoundTripNanos(), node.seconds());
      notePaths(link, before, node.run().getPaths());
      link.setPorts(rates(ports, before.getPorts()));
      link.setErrorCounterFull(
          ports.stream().anyMatch(port -> port.getActive() && port.getErrorCounterFull()));
      double faded =
          before.getRecentErrors() * Math.pow(0.5, node.seconds() / ERROR_HALF_LIFE_SECONDS);
      Long earlier = memory.getPortErrors();
      long fresh = errors == null || earlier == null ? 0 : Math.max(0, errors - earlier);
      link.setRecentErrors((float) (faded + fresh));
      memory.setLink(link);
    }
    memory.setPortErrors(errors);
    return memory.getLink();
  }

  private static void noteRoundTrip(
      Link link, Link before, @Nullable Long roundTripNanos, double seconds) {
    Float earlier = before.getRoundTripSeconds();
    if (roundTripNanos != null) {
      double latest = Math.max(1, roundTripNanos) / 1e9;
      // The kernel smooths over a few segments only, so samples a second apart are averaged.
      double kept = Math.pow(0.5, seconds);
      link.setRoundTripSeconds(
          (float) (earlier == null ? latest : latest * Math.pow(earlier / latest, kept)));
    } else if (before.getRoundTripAgeSeconds() + seconds <= ROUND_TRIP_KEPT_SECONDS) {
      link.setRoundTripSeconds(earlier);
      link.setRoundTripAgeSeconds((float) (before.getRoundTripAgeSeconds() + seconds));
    }
  }

  private static void notePaths(Link link, Link before, List<TcpPath> paths) {
    Float latest = link.getRoundTripSeconds();
    Float best = before.getBestRoundTripSeconds();
    link.setPaths(paths.isEmpty() && latest != null ? before.getPaths() : paths);
    link.setBestRoundTripSeconds(best == null || (latest != null && latest < best) ? latest : best);
  }

  private static List<PortRate> rates(List<FabricPort> ports, List<PortRate> before) {
    var rates = new ArrayList<PortRate>();
    for (FabricPort port : ports) {
      Double rate = port.getActive() ? port.getRateGigabitsPerSecond() : Double.valueOf(0);
      double best =
          before.stream()
              .filter(earlier -> earlier.getName().equals(port.getName()))
              .mapToDouble(PortRate::getBestGigabitsPerSecond)
              .sum();
      if (rate != null && Math.max(rate, best) > 0) {
        rates.add(new PortRate(port.getName(), rate.floatValue(), (float) Math.max(rate, best)));
      }
    }
    return rates;
  }
}
