package org.laggard.bench.probe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.laggard.agent.support.Application;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.agent.support.ProbedJob;

/** What the probe costs a call, a real program, and a process that is not MPI. */
public final class Overhead {
  private static final int APPLICATION_PAIRS = 15;
  private static final int START_PAIRS = 15;
  private static final int STARTS_IN_A_ROW = 100;

  /** Runs something with or without the probe, and returns how many seconds it took. */
  private interface Trial {
    double seconds(boolean probed) throws IOException;
  }

  /** Medians and quartiles over pairs of runs. */
  private record Comparison(double bare, double added, double lowAdded, double highAdded) {}

  private final ProbedJob job;

  private Overhead(ProbedJob job) {
    this.job = job;
  }

  public static void main(String[] arguments) throws IOException {
    List<String> parts =
        arguments.length > 0 ? List.of(arguments) : List.of("calls", "applications", "start");
    Path directory = Files.createTempDirectory("laggard-overhead");
    try {
      var overhead = new Overhead(ProbedJob.in(directory));
      for (String part : parts) {
        switch (part) {
          case "calls" -> overhead.calls();
          case "applications" -> overhead.applications();
          case "start" -> overhead.start();
          default -> System.err.println("The parts are calls, applications and start, not " + part);
        }
      }
    } finally {
      Command.of("rm", "-r", directory).run();
    }
  }

  private void calls() throws IOException {
    Path sources = Checkout.path("bench/src/main/c/overhead");
    for (Mpi mpi : List.of(Mpi.OPEN_MPI_4, Mpi.MPICH)) {
      Path program = job.directory().resolve("call_cost");
      mpi.compile(sources.resolve("call_cost.c"), program, sources.resolve("two_readings.c"));
      for (int ranks = 2; ranks >= 1; ranks--) {
        Command launcher = pinned(job.probed(mpi, ranks)).args(program);
        System.out.printf("%n%s, ranks: %d%n%s", mpi, ranks, launcher.run().orThrow().out());
      }
    }
  }

  /** Whole runs differ by more than the probe costs, so its share of CPU samples is given too. */
  private void applications() throws IOException {
    System.out.printf(
        "%n%-8s %10s %10s %18s %14s%n", "", "no probe", "+probe", "quartiles", "CPU in probe");
    for (Application application : Application.values()) {
      Comparison runs =
          compare(
              APPLICATION_PAIRS,
              probed -> {
                long start = System.nanoTime();
                application.run(twoRanks(probed), job);
                return secondsSince(start);
              });
      double percent = 100 / runs.bare();
      System.out.printf(
          "%-8s %8.2f s %+9.1f%% %+7.1f%% to %+5.1f%% %14s%n",
          application,
          runs.bare(),
          runs.added() * percent,
          runs.lowAdded() * percent,
          runs.highAdded() * percent,
          shareOfSamples(application));
    }
  }

  private String shareOfSamples(Application application) throws IOException {
    if (Command.of("sh", "-c", "perf stat true").run().status() != 0) {
      return "needs perf";
    }
    Path samples = job.directory().resolve("perf.data");
    Command perf = Command.of("perf", "record", "--no-buildid", "-F", 10_000, "-o", samples, "--");
    application.run(perf.wrapping(twoRanks(true)), job);
    Command report = Command.of("perf", "report", "--stdio", "--sort", "dso", "-i", samples);
    return report
        .run()
        .orThrow()
        .out()
        .lines()
        .filter(line -> line.contains("liblaggard"))
        .map(line -> line.strip().replaceAll(" .*", ""))
        .findFirst()
        .orElse("0.00%");
  }

  private void start() throws IOException {
    String loop = "for i in $(seq " + STARTS_IN_A_ROW + "); do LD_PRELOAD=$1 /bin/true; done";
    Comparison runs =
        compare(
            START_PAIRS,
            probed -> {
              long start = System.nanoTime();
              Command.of("sh", "-c", loop, "sh", probed ? job.probe() : "").run().orThrow();
              return secondsSince(start) / STARTS_IN_A_ROW;
            });
    System.out.printf(
        "%nA process that is not MPI starts in %.2f ms, and %.2f ms later with the probe.%n",
        runs.bare() * 1e3, runs.added() * 1e3);
  }

  private Command twoRanks(boolean probed) {
    return pinned(probed ? job.probed(Mpi.OPEN_MPI_4, 2) : job.bare(Mpi.OPEN_MPI_4, 2));
  }

  /** A core each, and no yielding of it: a slow poll would hide what the probe adds. */
  private static Command pinned(Command launcher) {
    String onOwnCore = "exec taskset -c ${PMI_RANK:-$OMPI_COMM_WORLD_RANK} \"$@\"";
    return launcher.args("OMPI_MCA_mpi_yield_when_idle=0", "sh", "-c", onOwnCore, "sh");
  }

  private static Comparison compare(int pairs, Trial trial) throws IOException {
    double[] bare = new double[pairs];
    double[] added = new double[pairs];
    for (int pair = 0; pair < pairs; pair++) {
      boolean probedFirst = pair % 2 == 0;
      double first = trial.seconds(probedFirst);
      double second = trial.seconds(!probedFirst);
      bare[pair] = probedFirst ? second : first;
      added[pair] = probedFirst ? first - second : second - first;
    }
    Arrays.sort(bare);
    Arrays.sort(added);
    return new Comparison(
        bare[pairs / 2], added[pairs / 2], added[pairs / 4], added[pairs * 3 / 4]);
  }

  private static double secondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e9;
  }
}
