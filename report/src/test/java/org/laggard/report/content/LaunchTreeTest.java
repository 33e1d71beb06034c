package org.laggard.report.content;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.laggard.schemas.HostTimeline;
import org.laggard.schemas.Startup;

class LaunchTreeTest {
  @Test
  void showsASlowEdgeAndFoldsItsParentsOrdinarySiblings() {
    List<HostTimeline> hosts = new ArrayList<>(List.of(host("login", null, 0.1).build()));
    for (int i = 1; i <= 9; i++) {
      hosts.add(host("n" + i, "login", i / 10.0).build());
    }
    hosts.add(host("late", "n2", 40.0).setSlow(true).build());

    assertThat(draw(Startup.newBuilder().setTimeline(hosts)))
        .isEqualTo(
            """
            login | 100 ms |
            ├─ n2 | 200 ms |
            │  └─ late | 40 s | <- slow edge from n2
            ├─ n6 | 600 ms |
            ├─ n7 | 700 ms |
            ├─ n8 | 800 ms |
            ├─ n9 | 900 ms |
            └─ 4 other hosts |  |""");
  }

  @Test
  void marksAHostThatWasNeverReached() {
    var hosts = List.of(host("login", null, null).build(), host("n1", "login", null).build());

    assertThat(draw(Startup.newBuilder().setTimeline(hosts).setMissingHosts(List.of("n1"))))
        .isEqualTo("login |\n└─ n1 | <- not arrived from login");
  }

  @Test
  void endsOnParentsThatAreUnknownOrFormACycle() {
    var hosts =
        List.of(
            host("orphan", "gone", null).build(),
            host("self", "self", null).build(),
            host("a", "b", null).setSlow(true).build(),
            host("b", "a", null).build());

    assertThat(draw(Startup.newBuilder().setTimeline(hosts))).isEqualTo("orphan |\nself |");
  }

  private static HostTimeline.Builder host(String name, String parent, Double startedSeconds) {
    return HostTimeline.newBuilder()
        .setHost(name)
        .setParent(parent)
        .setProcessStartedSeconds(startedSeconds);
  }

  private static String draw(Startup.Builder startup) {
    return ReportedRuns.text(new LaunchTree(startup.build()).table());
  }
}
