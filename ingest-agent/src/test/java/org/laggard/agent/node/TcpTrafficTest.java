package org.laggard.agent.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.agent.FakeKernel;
import org.laggard.schemas.Rdma;
import org.laggard.schemas.TcpTotal;
import org.laggard.schemas.TransportTotals;

class TcpTrafficTest {
  @TempDir Path root;

  @Test
  void countsEachConnectionBetweenRanksOnceAndNoOther() {
    String figures =
        "\t cubic bytes_acked:700 bytes_received:300 segs_out:9 data_segs_out:3 data_segs_in:1";
    String sockets =
        """
        0 0 127.0.0.1:1024 127.0.0.1:50000 uid:1000 ino:1
        0 0 127.0.0.1:50000 127.0.0.1:1024 uid:1000 ino:2
        0 0 [::ffff:10.0.0.1]:1025 [::ffff:10.1.0.1]:50001 uid:1000 ino:3
        0 0 10.1.0.1%ib0:50001 10.0.0.1:1025 uid:1000 ino:4
        0 0 [fd00::1]:1024 [fd00::2]:50002 timer:(on,200ms,0) uid:1000 ino:5
        0 0 10.0.0.1:50003 10.0.0.2:1024 uid:1000 ino:6
        0 0 10.0.0.1:50004 10.0.0.9:5432 uid:1000 ino:7
        0 0 10.0.0.1:900 10.0.0.9:2049 ino:0
        0 0 127.0.0.1:1026 127.0.0.1:50005 uid:1000 ino:8
        0 0 127.0.0.2:1024 127.0.0.1:50006 uid:1001 ino:9
        not a socket
        """;
    var traffic = new TcpTraffic(new KernelFiles(root));
    traffic.take(sockets.replace("\n", "\n" + figures + "\n").lines());

    TransportTotals transport = traffic.acceptedOn(Set.of(1024, 1025), 1000);

    assertThat(transport.getWithinNode()).isEqualTo(new TcpTotal(2000L, 8L));
    assertThat(transport.getBetweenNodes()).isEqualTo(new TcpTotal(1000L, 4L));
  }

  @Test
  void tellsTheLoopbacksPacketsFromTheRest() throws IOException {
    new FakeKernel(root)
        .write(
            "proc/net/dev",
            """
            Inter-|   Receive  |  Transmit
             face |bytes    packets errs drop fifo frame compressed multicast|bytes    packets
                lo:  900   7 0 0 0 0 0 0   900   7 0 0 0 0 0 0
              eth0:  100   1 0 0 0 0 0 0  5000  20 0 0 0 0 0 0
               ib0:12345   1 0 0 0 0 0 0  5000  30 0 0 0 0 0 0
            """);

    assertThat(new TcpTraffic(new KernelFiles(root)).packets())
        .isEqualTo(new TcpTraffic.Packets(7, 50));
  }

  @ParameterizedTest
  @CsvSource({
    "InfiniBand, 4: ACTIVE, 0, ACTIVE",
    "InfiniBand, 1: DOWN, 0, DOWN",
    "Ethernet, 4: ACTIVE, 0, NONE",
    "Ethernet, 4: ACTIVE, 12, ACTIVE",
    "Ethernet, 1: DOWN, 12, NONE"
  })
  void takesAnEthernetPortForRdmaOnlyOnceItHasServedSome(
      String layer, String state, int requests, Rdma expected) throws IOException {
    var tree = new FakeKernel(root);
    String port = "sys/class/infiniband/mlx5_0/ports/1/";
    tree.write(port + "link_layer", layer + "\n");
    tree.write(port + "state", state + "\n");
    tree.write(port + "hw_counters/rx_read_requests", requests + "\n");
    var kernel = new KernelFiles(root);

    assertThat(new FabricPorts(kernel).state(new NodeReader(kernel).read().getPorts()))
        .isEqualTo(expected);
  }
}
