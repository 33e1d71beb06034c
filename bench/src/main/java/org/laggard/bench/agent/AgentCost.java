package org.laggard.bench.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.laggard.agent.node.KernelFiles;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.cli.local.Ports;
import org.laggard.cli.stack.EmbeddedBroker;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.codec.Codec;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Measures the memory and CPU time of a real agent that watches real ranks. */
@CommandLine.Command(name = "agent-cost", mixinStandardHelpOptions = true)
public final class AgentCost implements Callable<Integer> {
  private static final int INTERVALS_TO_SETTLE = 2;

  @Option(names = "--ranks", description = "default: ${DEFAULT-VALUE}")
  private int ranks = 128;

  @Option(names = "--interval", description = "in seconds; default: ${DEFAULT-VALUE}")
  private int intervalSeconds = 10;

  @Option(names = "--intervals", description = "how many to measure; default: ${DEFAULT-VALUE}")
  private int intervals = 9;

  @Option(names = "--junk", description = "empty files to flood the directory with; default: none")
  private int junk;

  @Option(names = "--java-options", description = "for the agent, after its own")
  private String javaOptions = "";

  public static void main(String[] args) {
    System.exit(new CommandLine(new AgentCost()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("laggard-agent-cost");
    Path directory = Files.createTempDirectory(Path.of("/dev/shm"), "laggard-agent-cost");
    try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), Ports.free())) {
      TopicSetup.ensure(KafkaSettings.plain(broker.address()));
      try (var samples = new SampleReader(broker.address());
          Command.Running agent = agent(broker, folder, directory).start();
          Command.Running job = job(folder, directory).start()) {
        Sample full = samples.await(this::holdsAllRanksAtWork);
        // Only now, as the probe steps aside in so crowded a directory.
        for (int i = 0; i < junk; i++) {
          Files.createFile(directory.resolve(i + (i % 2 == 0 ? ".rank" : ".junk")));
        }
        measure(agent.process().pid(), full, samples);
        System.err.print(agent.err() + job.err());
      }
    } finally {
      Command.of("rm", "-rf", folder, directory).run();
    }
    return 0;
  }

  private Command agent(EmbeddedBroker broker, Path folder, Path directory) {
    return Checkout.laggard("agent", "--kafka", broker.address())
        .args("--data", folder.resolve("agent"), "--interval", intervalSeconds)
        .env("LAGGARD_DIR", directory)
        .env("LAGGARD_JAVA_OPTIONS", javaOptions);
  }

  /** One more rank records elsewhere, so that the agent sees a job of several nodes and runs ss. */
  private Command job(Path folder, Path directory) throws IOException {
    Path source = Checkout.path("bench/src/main/c/agent/mostly_asleep.c");
    Path program = Mpi.OPEN_MPI_4.compile(source, folder.resolve("mostly_asleep"));
    String elsewhere = "LAGGARD_DIR=" + Files.createDirectory(folder.resolve("elsewhere"));
    int seconds = (intervals + 30) * intervalSeconds;
    return Checkout.laggard("run", "--")
        .wrapping(Mpi.OPEN_MPI_4.mpirun(ranks).args(program, seconds))
        .args(":", "-n", 1, "env", elsewhere, program, seconds)
        .env("LAGGARD_DIR", directory);
  }

  private void measure(long pid, Sample full, SampleReader samples) throws InterruptedException {
    Duration interval = Duration.ofSeconds(intervalSeconds);
    Thread.sleep(interval.multipliedBy(INTERVALS_TO_SETTLE).plus(interval.dividedBy(2)).toMillis());
    long cpuBefore = cpuMillis(pid);
    Duration window = interval.multipliedBy(intervals);
    Thread.sleep(window.toMillis());
    long cpuMillis = cpuMillis(pid) - cpuBefore;
    RunSample run = (RunSample) full.getBody();
    long endMillis = System.currentTimeMillis();
    samples.await(sample -> sample.getWallMillis() > endMillis);
    long records =
        samples.arrivals().stream()
            .map(SampleReader.Arrival::sample)
            .filter(this::holdsAllRanksAtWork)
            .map(sample -> endMillis - sample.getWallMillis())
            .filter(agoMillis -> agoMillis >= 0 && agoMillis < window.toMillis())
            .count();
    System.out.printf(
        "%d ranks every %d s, over %d s, among %,d other files%n",
        ranks, intervalSeconds, window.toSeconds(), junk);
    System.out.printf(
        "record           %,d bytes, %d transfer rows%n",
        Codec.encode(full).length, run.getTransfers().size());
    System.out.printf("records sent     %d in %d intervals%n", records, intervals);
    System.out.printf("CPU              %.2f%% of a core%n", 100.0 * cpuMillis / window.toMillis());
    System.out.printf("resident         %.1f MiB%n", mebibytes(pid, "VmRSS"));
    System.out.printf("resident at most %.1f MiB%n", mebibytes(pid, "VmHWM"));
  }

  private boolean holdsAllRanksAtWork(Sample sample) {
    return sample.getBody() instanceof RunSample run
        && run.getRanks().size() == ranks
        && run.getCalls().stream().anyMatch(call -> call.getCall().equals("MPI_Barrier"));
  }

  /** User and system time, of the agent and of the children that it has waited for. */
  private static long cpuMillis(long pid) {
    String stat = procFile(pid, "stat");
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    long ticks = 0;
    for (int field = 11; field <= 14; field++) {
      ticks += Long.parseLong(fields[field]);
    }
    return ticks * 10;
  }

  private static double mebibytes(long pid, String field) {
    return Long.parseLong(
            procFile(pid, "status").replaceFirst("(?s).*" + field + ":\\s+(\\d+).*", "$1"))
        / 1024.0;
  }

  private static String procFile(long pid, String name) {
    return new KernelFiles(Path.of("/")).text("/proc/" + pid + "/" + name);
  }
}
