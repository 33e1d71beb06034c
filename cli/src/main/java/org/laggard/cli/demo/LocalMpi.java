package org.laggard.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.laggard.cli.demo.DemoScenario.DemoJob;
import org.laggard.cli.demo.DemoScenario.Launch;
import org.laggard.schemas.Resources;
import org.laggard.schemas.UserError;

/** Builds the demo's programs with the MPI on the PATH, and says how to start them. */
record LocalMpi(Path folder, boolean openMpi) {

  static LocalMpi find(Path folder) throws IOException, InterruptedException {
    String version = run(folder, "mpirun", "--version");
    return new LocalMpi(folder, version.contains("Open MPI") || version.contains("OpenRTE"));
  }

  /** The launcher's command line for a job, whose program is built first. */
  List<String> prepare(DemoJob job) throws IOException, InterruptedException {
    var command = new ArrayList<>(List.of("mpirun", "-n", Integer.toString(ranksOf(job))));
    if (openMpi) {
      command.addAll(
          List.of("--oversubscribe", "--bind-to", "none", "--mca", "mpi_yield_when_idle", "1"));
    }
    if (job.launch() == Launch.SLOW_HOP) {
      Files.setPosixFilePermissions(
          unpack("slow-ssh"), PosixFilePermissions.fromString("rwx------"));
      command.addAll(List.of("-host", "127.0.0.2,127.0.0.3,127.0.0.4,127.0.0.5", job.program()));
    } else {
      command.add(compile(job.program()).toString());
    }
    command.addAll(job.arguments());
    return command;
  }

  Map<String, String> environment(DemoJob job) {
    String shell = folder.resolve("slow-ssh").toString();
    return switch (job.launch()) {
      case PLAIN -> Map.of();
      case ROMIO -> Map.of("OMPI_MCA_io", "^ompio");
      case SLOW_HOP ->
          Map.of(
              "OMPI_MCA_plm_rsh_agent", shell,
              "PRTE_MCA_plm_ssh_agent", shell,
              "HYDRA_LAUNCHER", "ssh",
              "HYDRA_LAUNCHER_EXEC", shell,
              "I_MPI_HYDRA_BOOTSTRAP", "ssh",
              "I_MPI_HYDRA_BOOTSTRAP_EXEC", shell);
    };
  }

  /** Other libraries spin while they wait, so more ranks than cores would really be contended. */
  private int ranksOf(DemoJob job) {
    boolean spins = !openMpi && job.launch() != Launch.SLOW_HOP;
    return spins && Runtime.getRuntime().availableProcessors() <= job.ranks() ? 2 : job.ranks();
  }

  private Path compile(String program) throws IOException, InterruptedException {
    unpack("demo.h");
    run(
        folder,
        "mpicc",
        "-O2",
        "-g",
        "-o",
        program,
        unpack(program + ".c").getFileName().toString());
    return folder.resolve(program);
  }

  private Path unpack(String resource) throws IOException {
    return Files.writeString(folder.resolve(resource), Resources.text("cli/demo/" + resource));
  }

  private static String run(Path folder, String... command)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw UserError.failed("'" + String.join(" ", command) + "' failed: " + output.strip());
    }
    return output;
  }
}
