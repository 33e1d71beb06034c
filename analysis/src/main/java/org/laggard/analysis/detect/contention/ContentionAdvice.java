package org.laggard.analysis.detect.contention;

import static org.laggard.analysis.detect.Advice.byLibrary;

import org.laggard.schemas.MpiFamily;
import org.laggard.schemas.Neighbour;

/** What to try, by the reason that ranks wait for a core. */
final class ContentionAdvice {
  private ContentionAdvice() {}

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

  static String neighbour(Neighbour neighbour) {
    if (neighbour.getJob() != null) {
      return "Two jobs run on the same cores. Slurm gives each its own with ConstrainCores=yes or"
          + " --exclusive. Without a scheduler, bind them apart, or not at all (--bind-to none)."
          + (neighbour.getStranger()
              ? " An operator sees the other job's name in this report."
              : "");
    }
    return neighbour.getStranger()
        ? "Tell an operator, who sees the process and its user in this report. Slurm keeps it away with --exclusive or ConstrainCores=yes."
        : "If it is left from an earlier job, `kill %1$s` on that host ends it. Otherwise move it to other cores: `taskset -acp CPUS %1$s`."
            .formatted(neighbour.getPid());
  }

  static String unseenNeighbour() {
    return "Look with `top` on that host for processes outside the job, such as ranks left from an"
        + " earlier one. Slurm keeps them apart with --exclusive or ConstrainCores=yes.";
  }

  static String hypervisor() {
    return "Nothing in the job causes this. The node is a virtual machine whose cores are shared;"
        + " `st` in `top` there shows it. Move to machines that have cores of their own.";
  }

  static String quota() {
    return "Raise or remove the CPU limit of the job's container or control group.";
  }
}
