package org.laggard.agent.node;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.FabricPort;
import org.laggard.schemas.Rdma;

/** Reads the ports of InfiniBand, Omni-Path, RoCE, EFA and Slingshot cards. */
public record FabricPorts(KernelFiles kernel) {
  private static final String VERBS = "/sys/class/infiniband/";
  private static final String SLINGSHOT = "/sys/class/cxi/";
  private static final Pattern GIGABITS = Pattern.compile("(\\d+(\\.\\d+)?) ?G");
  private static final int BYTES_PER_PORT_WORD = 4;

  /** Each with the value at which it stops. */
  private static final Map<String, Long> INFINIBAND_ERRORS =
      Map.of(
          "symbol_error", 0xffffL,
          "link_error_recovery", 0xffL,
          "link_downed", 0xffL,
          "port_rcv_errors", 0xffffL);

  /** As mlx5 and bnxt_re name them. */
  private static final List<String> RDMA_REQUESTS =
      List.of("rx_write_requests", "rx_read_requests", "rx_write_req", "rx_read_req");

  List<FabricPort> read() {
    var ports = new ArrayList<FabricPort>();
    for (String card : sorted(VERBS)) {
      sorted(VERBS + card + "/ports").forEach(port -> ports.add(verbsPort(card + ":" + port)));
    }
    sorted(SLINGSHOT).forEach(card -> ports.add(slingshotPort(card)));
    return ports;
  }

  /**
   * Whether MPI could use RDMA here. Many Ethernet cards show an active RoCE port though the
   * network was never set up for it, so such a port counts only once it has served RDMA requests.
   */
  public Rdma state(List<FabricPort> ports) {
    Rdma state = Rdma.NONE;
    for (FabricPort port : ports) {
      if (port.getActive() && (!port.getEthernet() || hasServedRdma(folderOf(port.getName())))) {
        return Rdma.ACTIVE;
      }
      state = port.getEthernet() ? state : Rdma.DOWN;
    }
    return state;
  }

  private FabricPort verbsPort(String name) {
    String folder = folderOf(name);
    var port = new FabricPort();
    port.setName(name);
    port.setActive(kernel.text(folder + "state").startsWith("4:"));
    port.setEthernet(kernel.text(folder + "link_layer").startsWith("Ethernet"));
    port.setRateGigabitsPerSecond(gigabits(folder + "rate"));
    Long words = kernel.number(folder + "counters/port_xmit_data");
    if (words != null) {
      port.setSentBytes(words * BYTES_PER_PORT_WORD);
    } else {
      port.setSentBytes(kernel.number(folder + "hw_counters/tx_bytes"));
    }
    if (port.getEthernet()) {
      port.setErrors(ethernetErrors(folder));
    } else {
      INFINIBAND_ERRORS.forEach((kind, full) -> addErrors(port, folder + "counters/" + kind, full));
    }
    return port;
  }

  private void addErrors(FabricPort port, String counter, long full) {
    Long errors = kernel.number(counter);
    if (errors != null) {
      port.setErrors(requireNonNullElse(port.getErrors(), 0L) + errors);
      port.setErrorCounterFull(port.getErrorCounterFull() || errors == full);
    }
  }

  /** Not RoCE's own retransmissions, which congestion anywhere on the path causes too. */
  private @Nullable Long ethernetErrors(String folder) {
    String device = "/sys/class/net/" + kernel.text(folder + "gid_attrs/ndevs/0").strip();
    return KernelFiles.sum(
        Stream.of("/statistics/rx_crc_errors", "/carrier_down_count")
            .map(counter -> kernel.number(device + counter)));
  }

  private FabricPort slingshotPort(String card) {
    String device = SLINGSHOT + card + "/device/";
    return new FabricPort(
        card,
        !kernel.text(device + "port/link").startsWith("down"),
        gigabits(device + "port/speed"),
        kernel.number(device + "telemetry/pcs_uncorrected_cw"),
        kernel.number(device + "telemetry/hni_sts_tx_ok_octets"),
        false,
        false);
  }

  private boolean hasServedRdma(String folder) {
    return RDMA_REQUESTS.stream()
        .map(counter -> kernel.number(folder + "hw_counters/" + counter))
        .anyMatch(requests -> requireNonNullElse(requests, 0L) > 0);
  }

  /** From "100 Gb/sec (4X EDR)" or "BS_200G". */
  private @Nullable Double gigabits(String file) {
    Matcher rate = GIGABITS.matcher(kernel.text(file));
    return rate.find() ? Double.valueOf(rate.group(1)) : null;
  }

  private List<String> sorted(String folder) {
    return kernel.list(folder).stream().sorted().toList();
  }

  private static String folderOf(String port) {
    return VERBS + port.replaceFirst(":(\\d+)$", "/ports/$1/");
  }
}
