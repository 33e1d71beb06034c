package org.laggard.bench.agent;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.schemas.RunSample;

/** Runs agents and jobs in one folder, with only the jars that the node package has. */
record TestNode(Path folder) {
  static final int SENDRECVS_AT_START = 20;

  Path directory() {
    return folder.resolve("probe");
  }

  Path data() {
    return folder.resolve("data");
  }

  Command laggard(Object... arguments) {
    return Command.of(Path.of(System.getProperty("java.home"), "bin", "java"))
        .args("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
        .args("-Dlaggard.native=" + Checkout.path("ingest-agent/target/native"))
        .args("-jar", Checkout.path("ingest-agent/target/lib/laggard-agent.jar"))
        .args(arguments)
        .env("LAGGARD_DIR", directory());
  }

  Command agent(String broker) {
    return laggard("agent", "--kafka", broker, "--data", data(), "--interval", "500ms");
  }

  /** Two ranks, after {@code wrapper}, if there is one. */
  Command job(String name, int seconds, Object... wrapper) {
    Path program = folder.resolve("mostly_asleep");
    if (!Files.exists(program)) {
      Mpi.OPEN_MPI_4.compile(Checkout.path("bench/src/main/c/agent/mostly_asleep.c"), program);
    }
    return Checkout.laggard("run", "--job", name, "--")
        .wrapping(Mpi.OPEN_MPI_4.mpirun(2).args(wrapper).args(program, seconds))
        .env("LAGGARD_DIR", directory());
  }

  boolean hasFilesOfJobs() throws IOException {
    try (Stream<Path> files = Files.list(directory())) {
      return files.anyMatch(file -> file.toString().matches(".*\\.(rank|launch)"));
    }
  }

  static String firstAllowedCpu() throws IOException {
    return Files.readString(Path.of("/proc/self/status"))
        .replaceFirst("(?s).*Cpus_allowed_list:\\s+(\\d+).*", "$1");
  }

  static boolean isNamed(RunSample run, String name) {
    return name.equals(run.getIdentity().getName());
  }

  static long sendrecvs(RunSample run) {
    return run.getCalls().stream()
        .filter(call -> call.getCall().equals("MPI_Sendrecv"))
        .mapToLong(call -> call.getCount())
        .sum();
  }

  static void until(Callable<Boolean> condition) {
    await().atMost(Duration.ofMinutes(2)).until(condition);
  }
}
