package org.laggard.bench.agent;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.laggard.agent.code.Attention;
import org.laggard.agent.node.KernelFiles;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.cli.local.Ports;
import org.laggard.cli.stack.EmbeddedBroker;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.OwnUser;

/**
 * What reading stacks costs a rank: the reader's CPU time, and the interrupts that take the
 * samples. Whole runs differ by far more than both, so each is measured by itself.
 */
public final class StackCost {
  private static final int TEST_HERTZ = 200;
  private static final int PAIRS = 9;
  private static final int RANKS = 2;
  private static final String INPUT =
      """
      lattice fcc 0.8442
      region box block 0 20 0 20 0 20
      create_box 1 box
      create_atoms 1 box
      mass 1 1.0
      velocity all create 1.44 7
      pair_style lj/cut 2.5
      pair_coeff 1 1 1.0 1.0
      fix 1 all nve
      run 100000000
      """;

  private StackCost() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("laggard-stack-cost");
    try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), Ports.free())) {
      TopicSetup.ensure(KafkaSettings.plain(broker.address()));
      double interruptNanos = interruptNanos(folder);
      System.out.printf("A sample interrupts a rank for %.0f µs.%n", interruptNanos / 1e3);
      try (Command.Running agent =
              Checkout.laggard("agent", "--kafka", broker.address())
                  .args("--data", folder.resolve("agent"))
                  .env("LAGGARD_DIR", folder.resolve("probe"))
                  .start();
          Command.Running job = lammps(folder).start()) {
        if (job.hasEndedWithin(Duration.ofSeconds(1))) {
          throw new IllegalStateException("LAMMPS did not start: " + job.err());
        }
        System.out.println("Of each rank's time:   reader  interrupts");
        measure("first 30 s", 30, Attention.ALERT_MICROS, agent, interruptNanos);
        measure("healthy, 60 s", 60, Attention.ALERT_MICROS, agent, interruptNanos);
        long rank =
            job.process()
                .descendants()
                .filter(process -> process.info().command().orElse("").endsWith("/lmp"))
                .findFirst()
                .orElseThrow()
                .pid();
        Command.of("bash", "-c", "kill -s RTMIN+10 $0", rank).run().orThrow();
        measure("one slowed, 20 s", 20, Attention.CLOSE_MICROS, agent, interruptNanos);
      }
    } finally {
      Command.of("rm", "-rf", folder).run();
    }
  }

  private static Command lammps(Path folder) throws IOException {
    Path slowdown = folder.resolve("libslowdown.so");
    Command.of(
            "gcc",
            "-O2",
            "-shared",
            "-fPIC",
            "-o",
            slowdown,
            Checkout.path("bench/src/main/c/slowdown/slowdown.c"))
        .run()
        .orThrow();
    return Checkout.laggard("run", "--")
        .wrapping(
            Mpi.OPEN_MPI_4
                .mpirun(RANKS)
                .args(
                    "env",
                    "SLOWDOWN_FACTOR=2",
                    Checkout.path("bench/src/main/resources/scoreboard/bound-rank"),
                    slowdown))
        .args("lmp", "-log", "none", "-in", Files.writeString(folder.resolve("liquid.in"), INPUT))
        .env("LAGGARD_DIR", folder.resolve("probe"));
  }

  /** The interrupts are counted as if the rank were sampled so often throughout. */
  private static void measure(
      String title, int seconds, int periodMicros, Command.Running agent, double interruptNanos)
      throws InterruptedException {
    long before = readerNanos(agent);
    Thread.sleep(seconds * 1000L);
    System.out.printf(
        "%-20s %7.3f%% %10.3f%%%n",
        title,
        100 * (readerNanos(agent) - before) / (1e9 * seconds * RANKS),
        100 * interruptNanos / (1e3 * periodMicros));
  }

  private static long readerNanos(Command.Running agent) {
    var kernel = new KernelFiles(Path.of("/"));
    return agent
        .process()
        .descendants()
        .map(process -> kernel.text("/proc/" + process.pid() + "/schedstat"))
        .filter(times -> !times.isEmpty())
        .mapToLong(times -> Long.parseLong(times.substring(0, times.indexOf(' '))))
        .sum();
  }

  /** The median of what a spinning process loses more in a second in which it is sampled. */
  private static double interruptNanos(Path folder) throws IOException {
    Path program = folder.resolve("interrupted");
    Command.of(
            "gcc",
            "-O2",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-o",
            program,
            Checkout.path("bench/src/main/c/agent/interrupted.c"))
        .run()
        .orThrow();
    Process spinner = new ProcessBuilder("taskset", "-c", "0", program.toString()).start();
    Process reader =
        new ProcessBuilder(
                "taskset",
                "-c",
                "1",
                Checkout.path("ingest-agent/target/native/laggard-stacks").toString())
            .redirectOutput(Redirect.DISCARD)
            .start();
    try (var rounds = new PrintWriter(spinner.outputWriter(), true);
        var commands = new PrintWriter(reader.outputWriter(), true)) {
      commands.printf("owner %d %d%n", OwnUser.uid(), spinner.pid());
      double[] added = new double[PAIRS];
      for (int pair = 0; pair < PAIRS; pair++) {
        for (int sign : new int[] {1, -1}) {
          commands.printf("watch %d %d%n", spinner.pid(), sign > 0 ? 1_000_000 / TEST_HERTZ : 0);
          rounds.println();
          added[pair] += sign * Double.parseDouble(spinner.inputReader().readLine());
        }
      }
      Arrays.sort(added);
      return added[PAIRS / 2] / TEST_HERTZ;
    }
  }
}
