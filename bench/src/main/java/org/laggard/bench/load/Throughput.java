package org.laggard.bench.load;

import java.util.List;
import java.util.concurrent.Callable;
import org.laggard.schemas.Units;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "throughput",
    mixinStandardHelpOptions = true,
    description = {
      "Plays simulated fleets through a broker, both jobs and the server, beside a bare consumer.",
      "Fails if a planted fault is missed or a finding is unfounded."
    })
public final class Throughput implements Callable<Integer> {
  private static final int WARM_UP_NODES = 500;

  @Option(names = "--nodes", split = ",", description = "Fleet sizes (default: ${DEFAULT-VALUE}).")
  private List<Integer> sizes = List.of(100, 1_000, 10_000);

  @Option(names = "--intervals", description = "Samples of each node (default: ${DEFAULT-VALUE}).")
  private int intervals = 15;

  @Option(names = "--parallelism", description = "Of the run job (default: ${DEFAULT-VALUE}).")
  private int parallelism = 2;

  @Option(names = "--seed", description = "Of job sizes and faults (default: ${DEFAULT-VALUE}).")
  private long seed = 1;

  public static void main(String[] args) {
    System.exit(new CommandLine(new Throughput()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    System.err.println("Warming up ...");
    var unused = CatchUp.measure(new Fleet("warm", WARM_UP_NODES, intervals, seed), parallelism);
    boolean right = true;
    for (int size : sizes) {
      var fleet = new Fleet("job", size, intervals, seed);
      System.out.printf(
          "%,d nodes of %d ranks, %,d jobs, the largest of %,d ranks%n",
          size, LoadJob.RANKS_PER_NODE, fleet.jobs().size(), fleet.jobs().get(0).ranks());
      CatchUp result = CatchUp.measure(fleet, parallelism);
      print(result);
      right &= result.verdicts().areRight();
    }
    return right ? 0 : 1;
  }

  private static void print(CatchUp result) {
    LoadVerdicts verdicts = result.verdicts();
    System.out.printf(
        """
          broker, jobs and server  %,10.0f rank-samples/s  (%.1f s, %.2f of the consumer's rate)
          bare consumer            %,10.0f rank-samples/s  (%.1f s)
          record size              %10.0f bytes per rank-sample, before compression
          state while jobs run     %10s in a checkpoint, %s on the heap
          state after they end     %10s
          planted faults found     %10d of %d, with %d unfounded findings
        """,
        result.rankSamples() / result.pipelineSeconds(),
        result.pipelineSeconds(),
        result.consumerSeconds() / result.pipelineSeconds(),
        result.rankSamples() / result.consumerSeconds(),
        result.consumerSeconds(),
        (double) result.sampleBytes() / result.rankSamples(),
        Units.bytes(result.busyStateBytes()),
        Units.bytes(result.busyHeapBytes()),
        Units.bytes(result.restingStateBytes()),
        verdicts.planted() - verdicts.missed().size(),
        verdicts.planted(),
        verdicts.unfounded().size());
    verdicts.missed().stream().limit(10).forEach(job -> System.out.println("  missed: " + job));
    verdicts.unfounded().stream()
        .limit(10)
        .forEach(job -> System.out.println("  unfounded: " + job));
  }
}
