package org.laggard.agent.node;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.laggard.schemas.FabricPort;
import org.laggard.schemas.Rdma;

/**
 * Tells whether MPI could use RDMA here. Many Ethernet cards show an active RoCE port though the
 * network was never set up for it, so such a port counts only once it has served RDMA requests.
 */
public record RdmaPorts(KernelFiles kernel) {
  public Rdma state(List<FabricPort> ports) {
    Rdma state = Rdma.NONE;
    for (FabricPort port : ports) {
      String folder = NodeReader.folderOf(port);
      boolean ethernet = kernel.text(folder + "link_layer").startsWith("Ethernet");
      if (port.getActive() && (!ethernet || hasServedRdma(folder))) {
        return Rdma.ACTIVE;
      }
      state = ethernet ? state : Rdma.DOWN;
    }
    return state;
  }

  private boolean hasServedRdma(String folder) {
    return Stream.of("rx_write_requests", "rx_read_requests")
        .map(counter -> kernel.number(folder + "hw_counters/" + counter))
        .anyMatch(requests -> Objects.requireNonNullElse(requests, 0L) > 0);
  }
}
