package org.laggard.agent.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.FakeKernel;
import org.laggard.schemas.FabricPort;

/** Each tree is laid out as that card's driver lays it out. */
class FabricPortsTest {
  @TempDir Path root;

  @Test
  void tellsThatAnInfiniBandCounterIsFull() throws IOException {
    port("mlx5_0", "InfiniBand", "counters/link_error_recovery=255", "counters/symbol_error=255");
    port("mlx5_1", "InfiniBand", "counters/link_error_recovery=3", "counters/symbol_error=255");

    assertThat(read())
        .containsExactly(
            new FabricPort("mlx5_0:1", true, 100.0, 510L, null, false, true),
            new FabricPort("mlx5_1:1", true, 100.0, 258L, null, false, false));
  }

  @Test
  void readsTheTrafficOfEfaAndLeavesItsErrorsUnknown() throws IOException {
    port("rdmap16s27", "Unknown", "hw_counters/tx_bytes=9000");

    assertThat(read())
        .containsExactly(new FabricPort("rdmap16s27:1", true, 100.0, null, 9000L, false, false));
  }

  @Test
  void takesTheErrorsOfRoceFromItsEthernetDevice() throws IOException {
    port("bnxt_re0", "Ethernet", "hw_counters/tx_bytes=70", "gid_attrs/ndevs/0=eth2");
    port("mlx5_0", "Ethernet", "counters/port_xmit_data=5", "counters/symbol_error=0");
    write("sys/class/net/eth2/", "statistics/rx_crc_errors=40", "carrier_down_count=2");

    assertThat(read())
        .containsExactly(
            new FabricPort("bnxt_re0:1", true, 100.0, 42L, 70L, true, false),
            new FabricPort("mlx5_0:1", true, 100.0, null, 20L, true, false));
  }

  @Test
  void readsSlingshot() throws IOException {
    write(
        "sys/class/cxi/cxi0/device/",
        "port/link=up",
        "port/speed=BS_200G",
        "telemetry/hni_sts_tx_ok_octets=123456@1795739423.667124381",
        "telemetry/pcs_uncorrected_cw=7@1795739423.667124381");
    write("sys/class/cxi/cxi1/device/", "port/link=down", "port/speed=unknown");

    assertThat(read())
        .containsExactly(
            new FabricPort("cxi0", true, 200.0, 7L, 123_456L, false, false),
            new FabricPort("cxi1", false, null, null, null, false, false));
  }

  private List<FabricPort> read() {
    return new FabricPorts(new KernelFiles(root)).read();
  }

  private void port(String card, String layer, String... files) throws IOException {
    String folder = "sys/class/infiniband/" + card + "/ports/1/";
    write(folder, "state=4: ACTIVE", "rate=100 Gb/sec (4X EDR)", "link_layer=" + layer);
    write(folder, files);
  }

  private void write(String folder, String... files) throws IOException {
    for (String file : files) {
      String[] nameAndText = file.split("=", 2);
      new FakeKernel(root).write(folder + nameAndText[0], nameAndText[1] + "\n");
    }
  }
}
