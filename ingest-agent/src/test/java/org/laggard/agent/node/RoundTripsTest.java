package org.laggard.agent.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.schemas.TcpPath;

class RoundTripsTest {
  @TempDir Path root;
  private RoundTrips roundTrips;

  @BeforeEach
  void giveTheRankSockets() throws IOException {
    Path descriptors = Files.createDirectories(root.resolve("proc/7/fd"));
    for (int inode = 11; inode <= 15; inode++) {
      Files.createSymbolicLink(descriptors.resolve("" + inode), Path.of("socket:[" + inode + "]"));
    }
    roundTrips = new RoundTrips(new KernelFiles(root), Duration.ofSeconds(3));
  }

  @Test
  void leavesOutConnectionsThatAreIdleLocalOrAnotherProcesses() {
    String listing =
        """
        0      0        10.0.0.1:1024     10.0.0.2:50000 uid:1000 ino:11 sk:1 <->
        \t cubic wscale:7,7 rto:204 rtt:12/0.1 bytes_acked:900 lastsnd:40 rcv_rtt:0.01 minrtt:0.01
        0      0      [fd00::1]:1024    [fd00::2]:50000 timer:(on,200ms,0) ino:12 sk:2 <->
        \t cubic rto:204 rtt:0.25/3 bytes_acked:900 minrtt:0.01
        0      0        10.0.0.1:1025     10.0.0.2:50001 ino:13 sk:3 <->
        \t cubic rtt:0.01/0.01 bytes_acked:900 lastsnd:60000
        0      0        10.0.0.1:1026     10.0.0.1:50002 ino:14 sk:4 <->
        \t cubic rtt:0.01/0.01 bytes_acked:900
        0      0       127.0.0.1:1027    127.0.1.1:50003 ino:15 sk:5 <->
        \t cubic rtt:0.01/0.01 bytes_acked:900
        0      0        10.0.0.1:1028     10.0.0.2:50004 ino:99 sk:6 <->
        \t cubic rtt:0.01/0.01 bytes_acked:900
        """;

    assertThat(lowest(listing)).isEqualTo(250_000);
    assertThat(lowestNanos(List.of(8), 1000))
        .as("by owner, for a rank whose descriptors are hidden")
        .isEqualTo(12_000_000);
  }

  @Test
  void goesByTheConnectionsThatAreBusyNow() {
    String listing =
        """
        0 0 10.0.0.1:1024 10.0.0.2:50000 ino:11 sk:1 <->
        \t cubic rtt:5/1 bytes_acked:%d
        0 0 10.0.0.1:1025 10.0.0.3:50000 ino:12 sk:2 <->
        \t cubic rtt:200/1 bytes_acked:%d
        """;

    assertThat(lowest(listing.formatted(9000, 9000))).isEqualTo(5_000_000);
    assertThat(lowest(listing.formatted(9008, 12_000))).isEqualTo(200_000_000);
    assertThat(lowest(listing.formatted(9008, 12_000))).isNull();
  }

  private Long lowest(String listing) {
    roundTrips.take(listing.lines());
    return lowestNanos(List.of(7), 1000);
  }

  private Long lowestNanos(List<Integer> pids, long uid) {
    return roundTrips.paths(pids, uid).stream()
        .findFirst()
        .map(TcpPath::getRoundTripNanos)
        .orElse(null);
  }
}
