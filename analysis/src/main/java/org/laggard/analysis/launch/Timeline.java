package org.laggard.analysis.launch;

import static java.util.Comparator.comparing;
import static org.laggard.analysis.launch.Seconds.either;
import static org.laggard.analysis.launch.Seconds.shown;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.laggard.schemas.HostTimeline;
import org.laggard.schemas.Startup;

/** The launch as a report shows it. Of a large one, the slow and the latest hosts are kept. */
final class Timeline {
  /** Bounds the report, which is sent whole at every change. */
  private static final int MOST_HOSTS = 256;

  private Timeline() {}

  static Startup of(Launch launch, List<Delay> delays) {
    Set<Host> slow = new HashSet<>();
    for (Delay delay : delays) {
      slow.addAll(
          delay.cause() == Delay.Cause.PARENT ? delay.host().children : List.of(delay.host()));
    }
    Set<Host> kept = kept(launch, slow);
    return new Startup(
        shown(launch.launchSeconds()),
        shown(launch.initSeconds()),
        launch.hosts.stream()
            .filter(kept::contains)
            .map(host -> row(launch, host, slow.contains(host)))
            .toList(),
        launch.hosts.stream()
            .filter(host -> host.isMissing() && !launch.allStarted())
            .map(host -> host.name)
            .sorted()
            .limit(MOST_HOSTS)
            .toList());
  }

  private static Set<Host> kept(Launch launch, Set<Host> slow) {
    List<Host> latestFirst =
        launch.hosts.stream()
            .sorted(
                comparing((Host host) -> !slow.contains(host))
                    .thenComparingDouble(host -> -either(host.lastProcess(), Double.MAX_VALUE)))
            .toList();
    Set<Host> kept = new HashSet<>();
    for (int i = 0; i < latestFirst.size() && kept.size() < MOST_HOSTS; i++) {
      Host host = latestFirst.get(i);
      while (host != null && kept.add(host)) {
        host = host.parent;
      }
    }
    return kept;
  }

  private static HostTimeline row(Launch launch, Host host, boolean slow) {
    return new HostTimeline(
        host.name,
        host.parent == null ? null : host.parent.name,
        shown(host.hopStarted()),
        shown(host.arrived()),
        shown(launch.processStarted(host)),
        shown(host.at(host.launch.getLastInitEnteredNanos())),
        shown(host.at(host.launch.getLastInitLeftNanos())),
        slow);
  }
}
