package org.laggard.analysis.detect;

import org.laggard.schemas.MpiFamily;

/**
 * What to try, by cause. Settings are named for the library in use, or for all if it is unknown.
 */
public final class Advice {
  private Advice() {}

  public static String imbalance() {
    return "Spread the work more evenly in the application; no MPI setting cures this. If the busy"
        + " ranks change when the job runs on other hosts, look at placement instead: fuller nodes,"
        + " two ranks on the threads of one core (Slurm: --hint=nomultithread), or a slow host.";
  }

  static String straggler(boolean wholeHost) {
    return wholeHost
        ? "Check the host's cooling, clock speed and memory errors against a good one, and see"
            + " whether `laggard nodes` names it in other jobs. Until then, leave it out (Slurm:"
            + " --exclude=HOST)."
        : "See whether the application has given this rank more work or output to do. If not, check"
            + " its host, and see whether `laggard nodes` names it in other jobs.";
  }

  static String hotHost() {
    return "The host's processors are being throttled for heat. Drain it (Slurm: scontrol update"
        + " nodename=HOST state=drain reason=thermal) and check its cooling.";
  }

  public static String polling() {
    return "Replace the loop of MPI_Test or MPI_Iprobe by MPI_Wait, MPI_Waitany or MPI_Probe. If it"
        + " must stay, do useful work or sleep between tests, so that it frees the core.";
  }

  public static String collectiveBuffering(MpiFamily family) {
    return "Try collective buffering both ways, and judge by the slowest rank: put `romio_cb_write"
        + " enable` or `disable` in a file named by ROMIO_HINTS, and tune cb_nodes."
        + byLibrary(
            family,
            " Open MPI reads these hints only with --mca io romio321 (version 4) or romio341"
                + " (version 5).",
            "",
            "");
  }

  static String slowFileSystem(MpiFamily family) {
    return "See whether other jobs or a fault are slowing the file system, and on Lustre whether"
        + " the file has enough stripes (hint striping_factor). "
        + collectiveBuffering(family);
  }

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

  static String slowTcpLink() {
    return "Check that host's link: its speed (`ethtool DEVICE`), drops and shaping (`tc -s qdisc`),"
        + " and other traffic on it. Until then, leave the host out (Slurm: --exclude=HOST).";
  }

  static String degradedPort() {
    return "Drain the host, and reseat or replace its cable. `rate` and `counters/symbol_error`"
        + " under /sys/class/infiniband/DEVICE/ports/N show whether that helped.";
  }

  static String sharedCore(MpiFamily family) {
    return "Give each rank a core of its own (Slurm: --cpu-bind=cores)."
        + byLibrary(
            family,
            " Open MPI shows bindings with --report-bindings, and jobs that share a node need"
                + " --bind-to none.",
            " MPICH takes -bind-to core.",
            " Intel MPI takes I_MPI_PIN_DOMAIN=core.");
  }

  static String confinedThreads(MpiFamily family) {
    return "Give each rank a core for each thread (Slurm: --cpus-per-task=N), or lower"
        + " OMP_NUM_THREADS."
        + byLibrary(
            family,
            " Open MPI takes --map-by slot:PE=N.",
            "",
            " Intel MPI takes I_MPI_PIN_DOMAIN=numa.");
  }

  static String oversubscribed(MpiFamily family) {
    return "Run fewer ranks or threads on each node."
        + byLibrary(
            family,
            " If cores must be shared, Open MPI yields them with --mca mpi_yield_when_idle 1.",
            "",
            "");
  }

  static String neighbour() {
    return "Look with `top` on that host for processes outside the job, such as ranks left from an"
        + " earlier one. Slurm keeps them apart with --exclusive or ConstrainCores=yes.";
  }

  static String quota() {
    return "Raise or remove the CPU limit of the job's container or control group.";
  }

  static String stopped() {
    return "Find out what stopped the process (a debugger or a signal). `kill -CONT PID` on that"
        + " host resumes it; otherwise cancel the job.";
  }

  static String died() {
    return "Cancel the job, and look in that host's kernel log for an out-of-memory kill or a crash."
        + " Slurm ends such jobs with --kill-on-bad-exit=1.";
  }

  static String deadlock(boolean amongSends, MpiFamily family) {
    String cause =
        amongSends
            ? "These sends rely on buffering: use MPI_Sendrecv, or post the receives first."
            : "Check the order, tags and communicators of these ranks' calls.";
    return "The job will not recover, so cancel it. " + cause + stacks(family);
  }

  static String allWaiting(MpiFamily family) {
    return "Look for a message that is never sent. If no message between nodes has ever arrived,"
        + " choose the network interface (UCX_NET_DEVICES, FI_TCP_IFACE or Open MPI's"
        + " btl_tcp_if_include)."
        + stacks(family);
  }

  static String absent(boolean onDisk) {
    return onDisk
        ? "Check the file systems mounted on that host, and its kernel log."
        : "This may be a long serial section or checkpoint. If none is due, see where the process is"
            + " with `gdb -p PID -batch -ex bt` on that host.";
  }

  private static String stacks(MpiFamily family) {
    return byLibrary(
        family,
        " Open MPI prints every rank's stack with --timeout SECONDS --get-stack-traces.",
        " MPICH 4.3 lists pending requests with MPIR_CVAR_DEBUG_PROGRESS_TIMEOUT=SECONDS.",
        "");
  }

  private static String byLibrary(MpiFamily family, String openMpi, String mpich, String intel) {
    return switch (family) {
      case OPEN_MPI_4, OPEN_MPI_5 -> openMpi;
      case MPICH -> mpich;
      case INTEL_MPI -> intel;
      case UNKNOWN -> openMpi + mpich + intel;
    };
  }
}
