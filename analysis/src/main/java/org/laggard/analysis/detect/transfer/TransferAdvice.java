package org.laggard.analysis.detect.transfer;

import static org.laggard.analysis.detect.Advice.byLibrary;

import org.laggard.schemas.MpiFamily;

/** What to try when transfers are slow. */
public final class TransferAdvice {
  static final String FULL_COUNTER =
      "Have an operator reset that host's port counters (`perfquery -R`), and see whether they rise again.";

  private TransferAdvice() {}

  public static String eagerThreshold(MpiFamily family) {
    return "If only one band of sizes is slow, move the switch from eager to rendezvous sends:"
        + " UCX_RNDV_THRESH=8k as a trial with UCX."
        + byLibrary(
            family,
            " Open MPI without UCX has btl_tcp_eager_limit.",
            " MPICH on libfabric has MPIR_CVAR_CH4_OFI_EAGER_MAX_MSG_SIZE.",
            "");
  }

  public static String fallbackToTcp(MpiFamily family) {
    return "Check that the job has not fallen back to TCP, and `ulimit -l` inside it."
        + byLibrary(
            family,
            " Open MPI shows its transport with --mca pml_base_verbose 10.",
            " MPICH shows its transport with MPIR_CVAR_DEBUG_SUMMARY=1.",
            " Intel MPI shows its transport with I_MPI_DEBUG=1.");
  }

  static String of(SlowLink link) {
    if (link.getHost() == null) {
      return "The hosts are sound. Have an operator check that switch's ports and uplinks for errors, a lowered"
          + " rate and other traffic. Until then, keep the job off it or within one switch (Slurm: --switches=1).";
    }
    return link.getProven() ? degradedPort() : slowTcpLink();
  }

  private static String slowTcpLink() {
    return "Check that host's link: its speed (`ethtool DEVICE`), drops and shaping (`tc -s qdisc`),"
        + " and other traffic on it. Until then, leave the host out (Slurm: --exclude=HOST).";
  }

  private static String degradedPort() {
    return "Drain the host, and reseat or replace its cable. `rate` and `counters/symbol_error`"
        + " under /sys/class/infiniband/DEVICE/ports/N show whether that helped.";
  }
}
