package org.laggard.analysis.launch;

import static org.laggard.schemas.Units.list;

import java.util.List;
import org.laggard.schemas.Launcher;
import org.laggard.schemas.MpiFamily;

/** What to try about a slow start, in the settings of the launcher or library in use. */
public final class LaunchAdvice {
  public static final String SLOW_SCRIPT =
      "Look at what the script does before it calls the launcher. If that is real work, put"
          + " `laggard run` in front of the launcher and not of the whole script.";
  public static final String SLOW_WRAPPER =
      "Time the script that wraps each rank, and move what it does out of the launch. If the time"
          + " goes on loading libraries from a shared file system, use a node-local copy or a"
          + " container.";
  public static final String SLOW_BEFORE_INIT =
      "Look at what the program does before MPI_Init. If it loads libraries or Python modules from a"
          + " shared file system, a second run is quicker: use a node-local copy or a container.";

  // How many hosts these launchers start themselves, by default, before they use a second level.
  private static final int INTEL_TREE_WIDTH = 16;
  private static final int OPEN_MPI_TREE_WIDTH = 64;

  private LaunchAdvice() {}

  /** For parents in the launch tree that were late in starting their children. */
  public static String lateParents(List<String> parents, Launcher launcher) {
    return ("On %s, time `getent hosts` for the host's own name and for its children's, and mend the"
                + " resolver or add the names to /etc/hosts.")
            .formatted(list(parents))
        + flattenTree(launcher);
  }

  /** For a slow launch in which no host stands out. */
  public static String slowLaunch(Launcher launcher) {
    if (launcher == Launcher.SRUN) {
      return "Time `srun hostname` on the same nodes. If that is quick, the program is slow to load:"
          + " try `srun --bcast --send-libs` or a node-local copy.";
    }
    return "Time a launch of `hostname` on one host. If that is slow too, put the launch host's own"
        + " name in /etc/hosts, and try HWLOC_COMPONENTS=-gl,-opencl,-cuda,-nvml,-rsmi,-levelzero."
        + " If it is slow only on several hosts, the daemons may be calling back on the wrong"
        + " network."
        + chooseInterface(launcher)
        + " If it is quick, the program is slow to load: use a node-local copy.";
  }

  public static String slowHop(String host, String parent, Launcher launcher) {
    return ("On %s, time `ssh %s true` and `getent hosts %s`. If ssh is slow, look on %s for `UseDNS"
                + " yes`, GSSAPI authentication or a slow login script.")
            .formatted(parent, host, host, host)
        + avoidSsh(launcher);
  }

  /** For a host that the launch never reached. */
  public static String unreachable(String host, String parent) {
    return ("On %s, try `ssh %s true`. If that fails or hangs, mend %s or its name, or leave it out of"
            + " the host list.")
        .formatted(parent, host, host);
  }

  public static String slowShells(Launcher launcher) {
    return "Time `ssh HOST true`. If it is as slow, set `UseDNS no` on the servers and"
        + " `GSSAPIAuthentication no` on the clients, and look for a slow login script."
        + avoidSsh(launcher);
  }

  /** In a launch that is a tree, a silent daemon may be a parent that has yet to make its hop. */
  public static String slowDaemon(List<String> hosts, Launcher launcher, int launchHosts) {
    int width = launcher == Launcher.INTEL_HYDRA ? INTEL_TREE_WIDTH : OPEN_MPI_TREE_WIDTH;
    return ("On %s, time `getent hosts` for the host's own name and the launch host's, and see whether"
                + " the file system that holds the program answers. If `ss -tn` there shows a socket"
                + " in SYN-SENT, the daemon is calling back on the wrong network.")
            .formatted(list(hosts))
        + chooseInterface(launcher)
        + (launchHosts > width ? flattenTree(launcher) : "");
  }

  public static String slowSlurm(String host) {
    return ("On %s, look at the TaskProlog and Prolog scripts (`scontrol show config | grep -i"
            + " prolog`) and at slurmd's log. Until it is mended, submit with `--exclude=%s`.")
        .formatted(host, host);
  }

  public static String lateRank(int rank, String host) {
    return ("Look at what rank %d, or the script that wraps it, does before MPI_Init. If the delay stays"
            + " with %s when the ranks are placed otherwise, check that host's load and its access to"
            + " the file system that holds the program.")
        .formatted(rank, host);
  }

  public static String slowInit(MpiFamily family) {
    String fabric =
        switch (family) {
          case OPEN_MPI_4, OPEN_MPI_5 -> "`--mca pml ucx`, or `--mca pml ob1` without a fabric";
          case INTEL_MPI -> "I_MPI_OFI_PROVIDER=NAME, and I_MPI_OFFLOAD=0 without GPUs";
          case MPICH -> "FI_PROVIDER=NAME, and MPIR_CVAR_ENABLE_GPU=0 without GPUs";
          case UNKNOWN -> "FI_PROVIDER=NAME";
        };
    String exchange =
        family == MpiFamily.OPEN_MPI_4 || family == MpiFamily.OPEN_MPI_5
            ? " If it grows with all ranks, try `--mca pmix_base_async_modex 1 --mca"
                + " pmix_base_collect_data 0`."
            : "";
    return "If the delay is the same at any size, the library is probing for hardware that is not"
        + " there: try "
        + fabric
        + ". If it grows with the ranks on a node, save the topology with `lstopo FILE.xml` and set"
        + " HWLOC_XMLFILE=FILE.xml HWLOC_THISSYSTEM=1."
        + exchange;
  }

  private static String flattenTree(Launcher launcher) {
    String setting =
        switch (launcher) {
          case INTEL_HYDRA -> "I_MPI_HYDRA_BRANCH_COUNT=0";
          case OPEN_MPI_4 -> "`--mca plm_rsh_no_tree_spawn 1`";
          case OPEN_MPI_5 -> "`--prtemca plm_ssh_no_tree_spawn 1`";
          default -> "";
        };
    return setting.isEmpty()
        ? ""
        : " Meanwhile, %s starts every host directly, so that none is a parent.".formatted(setting);
  }

  private static String chooseInterface(Launcher launcher) {
    return switch (launcher) {
      case INTEL_HYDRA, MPICH_HYDRA -> " Choose it with `-iface IF`.";
      case OPEN_MPI_4 -> " Choose it with `--mca oob_tcp_if_include IF`.";
      case OPEN_MPI_5 -> " Choose it with `--prtemca prte_if_include IF`.";
      default -> "";
    };
  }

  private static String avoidSsh(Launcher launcher) {
    return launcher == Launcher.INTEL_HYDRA
        ? " Under Slurm, I_MPI_HYDRA_BOOTSTRAP=slurm avoids ssh."
        : "";
  }
}
