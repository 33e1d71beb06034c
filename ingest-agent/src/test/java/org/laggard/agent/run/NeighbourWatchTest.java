package org.laggard.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.laggard.schemas.Neighbour;

class NeighbourWatchTest {
  private static final Neighbour STRAY = new Neighbour("", false, 0.5f, 7, "md5sum", "ann", null);
  private static final Neighbour DAEMON = new Neighbour("", false, 0.15f, 8, "sssd", "ann", null);

  private final NeighbourWatch watch = new NeighbourWatch();

  @Test
  void aSmallProcessIsNotBlamedForALargeOneThatHasJustEnded() {
    assertThat(namedAfter(0, DAEMON)).containsExactly(DAEMON);
    assertThat(namedAfter(3, STRAY, DAEMON)).containsExactly(STRAY, DAEMON);
    assertThat(namedAfter(6, DAEMON)).containsExactly(STRAY, DAEMON);
    assertThat(namedAfter(36, DAEMON)).containsExactly(DAEMON);
    assertThat(namedAfter(99)).containsExactly(DAEMON);
  }

  private List<Neighbour> namedAfter(int second, Neighbour... found) {
    watch.note(List.of(found), Duration.ofSeconds(second).toNanos());
    return watch.latest();
  }
}
