package org.laggard.bench.scoreboard;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.scoreboard.Scenario.Interference;

/** Builds the scoreboard's own programs, and sets each job up in a folder of its own. */
final class Launcher {
  /** What the test cluster's stand-in for ssh needs to enter a node, whoever runs it. */
  private static final String HOP_CAPABILITIES = "+sys_admin,+sys_chroot,+sys_ptrace,+dac_override";

  private final Path folder;
  private final Path workload;
  private final Path slowdown;

  Launcher(Path folder) {
    this.folder = folder;
    Path source = Checkout.path("bench/src/main/c/workloads");
    workload =
        Mpi.OPEN_MPI_4.compile(
            source.resolve("main.c"),
            folder.resolve("workload"),
            source.resolve("options.c"),
            source.resolve("work.c"),
            source.resolve("patterns.c"),
            source.resolve("teams.c"),
            source.resolve("files.c"),
            "-fopenmp",
            "-rdynamic",
            "-lm");
    slowdown = folder.resolve("libslowdown.so");
    Command.of(
            "gcc", "-O2", "-g", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-o", slowdown)
        .args(Checkout.path("bench/src/main/c/slowdown/slowdown.c"))
        .run()
        .orThrow();
  }

  Path folder(String job) throws IOException {
    return Files.createDirectories(folder.resolve(job));
  }

  /**
   * The job under {@code laggard run}. The workload takes {@code application} as its name, so that
   * one job does not become the baseline of another.
   */
  Command commandLine(String job, String application, Scenario scenario, List<String> hosts)
      throws IOException {
    Path home = folder(job);
    Command mpirun =
        scenario.program.isWorkload()
            ? workload(application, scenario, hosts, home)
            : application(scenario, hosts, home);
    Command run = Checkout.laggard("run", "--job", job, "--").wrapping(mpirun).in(home);
    return scenario.user == null
        ? run
        : Command.of(
                "setpriv",
                "--reuid",
                scenario.user,
                "--inh-caps",
                HOP_CAPABILITIES,
                "--ambient-caps",
                HOP_CAPABILITIES)
            .env("HOME", home)
            .wrapping(run);
  }

  private Command workload(String name, Scenario scenario, List<String> hosts, Path home)
      throws IOException {
    var options = new ArrayList<>(scenario.arguments());
    options.addAll(
        List.of(
            "from=" + scenario.onsetSeconds,
            "to=" + scenario.liftSeconds,
            "seconds=" + scenario.seconds));
    Command mpirun =
        mpirun(scenario, hosts)
            .args("--mca", "mpi_yield_when_idle", 1, "-x", "OMP_WAIT_POLICY=passive");
    List<String> names =
        scenario.program == Program.WORKLOAD
            ? List.of(name)
            : List.of(name + "-air", name + "-sea");
    for (int i = 0; i < names.size(); i++) {
      if (i > 0) {
        mpirun.args(":");
      }
      mpirun
          .args(
              "-n",
              scenario.ranks() / names.size(),
              Files.createLink(home.resolve(names.get(i)), workload))
          .args(options.toArray());
    }
    return mpirun;
  }

  private Command application(Scenario scenario, List<String> hosts, Path home) throws IOException {
    Command mpirun =
        mpirun(scenario, hosts)
            .env("OMP_NUM_THREADS", 1)
            .args("-x", "OMP_NUM_THREADS", "-x", "OPENBLAS_NUM_THREADS=1", "-n", scenario.ranks());
    if (scenario.interference == Interference.SLOW_CULPRITS) {
      mpirun.args("-x", "SLOWDOWN_FACTOR=" + scenario.option("factor"));
    }
    if (scenario.bound) {
      mpirun.args(Applications.INPUTS.resolve("bound-rank"), slowdown);
    }
    return mpirun.wrapping(Applications.prepare(scenario, home));
  }

  private static Command mpirun(Scenario scenario, List<String> hosts) {
    return Command.of(Mpi.OPEN_MPI_4.launcher(), "--bind-to", "none")
        .args(
            "-H",
            hosts.stream().map(host -> host + ":" + scenario.ranksPerNode).collect(joining(",")))
        // Its daemons would otherwise each get a scheduling group, and a share, of their own.
        .args("--leave-session-attached", "-x", "HWLOC_COMPONENTS=-gl,-opencl,-pci")
        .args(scenario.launcherOptions.toArray());
  }
}
