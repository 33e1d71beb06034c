package org.laggard.bench.load;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.util.FileUtils;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.cli.local.Ports;
import org.laggard.report.api.JobFilter;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Parameters;
import org.laggard.report.api.Queries;
import org.laggard.schemas.KafkaSettings;
import org.laggard.server.client.ServerClient;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "site-soak",
    mixinStandardHelpOptions = true,
    description =
        "Plays a fleet in real time against one 'laggard up --site', each node over a TLS connection of its own.")
public final class SiteSoak implements Callable<Integer> {
  /** All jobs end after this many samples, and others start. */
  private static final int INTERVALS_PER_ROUND = 18;

  /** What laggard.service gives it. */
  private static final String HEAP = "-Xmx2g";

  /** Of the second half of the rounds against the first, as the heap is measured at one moment. */
  private static final double LEVEL_RATIO = 1.2;

  private static final Pattern USED_KIB = Pattern.compile("ParOldGen .*? used (\\d+)K");
  private static final Pattern RESIDENT_KIB = Pattern.compile("VmRSS:\\s+(\\d+)");

  @Option(names = "--nodes", description = "The fleet's size (default: ${DEFAULT-VALUE}).")
  private int size = 1_000;

  @Option(names = "--rounds", description = "Of three minutes each (default: ${DEFAULT-VALUE}).")
  private int rounds = 10;

  @Option(
      names = "--disk-gib",
      description =
          "The service's bound; the least, so that topics reach theirs (default: ${DEFAULT-VALUE}).")
  private int diskGib = 5;

  private final Map<String, SampleWriter> nodes = new HashMap<>();
  private final List<Fleet> fleets = new ArrayList<>();
  private final List<Long> heapMib = new ArrayList<>();
  private long mostDiskMib;

  public static void main(String[] args) {
    System.exit(new CommandLine(new SiteSoak()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    Path folder = Files.createTempDirectory("laggard-soak-");
    String listen = Ports.text(Ports.free());
    Checkout.laggard("setup", "127.0.0.1")
        .args("--site", folder, "--kafka-port", Ports.free().getPort())
        .run()
        .orThrow();
    var kafka = KafkaSettings.load(folder.resolve("node.properties"));
    Path data = folder.resolve("data");
    try (Command.Running service =
        Checkout.laggard(
                "up", "--listen", listen, "--kafka-listen", kafka.bootstrap(), "--no-slurm")
            .args("--site", folder, "--data", data, "--disk-gib", diskGib)
            .env("LAGGARD_DIR", folder.resolve("probes"))
            .env("LAGGARD_JAVA_OPTIONS", HEAP)
            .start()) {
      while (!service.err().contains("is ready")) {
        if (service.hasEndedWithin(Duration.ofSeconds(1))) {
          throw new IllegalStateException(service.err());
        }
      }
      System.out.println("minute  heap MiB  resident MiB  CPU s  Kafka MiB  ledger MiB  all MiB");
      play(kafka, service.process(), data);
      String token = Files.readString(data.resolve("server/operator.token")).strip();
      boolean right =
          judge(
              ServerClient.from(
                  Map.of(
                      "LAGGARD_URL",
                      "https://" + listen,
                      "LAGGARD_TOKEN",
                      token,
                      "LAGGARD_CA_FILE",
                      folder.resolve("site.pem").toString())));
      return right && isLevel() && mostDiskMib <= diskGib * 1024L ? 0 : 1;
    } finally {
      FileUtils.deleteDirectory(folder.toFile());
    }
  }

  private void play(KafkaSettings kafka, Process service, Path data) {
    for (int node = 0; node < size; node++) {
      nodes.put(Fleet.host(node), new SampleWriter(kafka));
    }
    long startMillis = System.currentTimeMillis();
    for (int round = 1; round <= rounds; round++) {
      var fleet = new Fleet("round" + round, size, INTERVALS_PER_ROUND, round);
      fleets.add(fleet);
      // Before the jobs end, when the most is held.
      long measureMillis = startMillis + fleet.durationMillis() - 2L * Fleet.INTERVAL_MILLIS;
      long minute = round * fleet.durationMillis() / 60_000;
      var measured =
          CompletableFuture.runAsync(
              () -> measure(minute, service, data),
              CompletableFuture.delayedExecutor(
                  measureMillis - System.currentTimeMillis(), TimeUnit.MILLISECONDS));
      fleet.play(
          startMillis,
          (sample, millis) -> {
            LockSupport.parkNanos(
                TimeUnit.MILLISECONDS.toNanos(millis - System.currentTimeMillis()));
            Objects.requireNonNull(nodes.get(sample.getHost())).send(sample, millis);
          });
      measured.join();
      startMillis += fleet.durationMillis();
    }
    nodes.values().forEach(SampleWriter::close);
  }

  private void measure(long minute, Process service, Path data) {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Command.of(jcmd, service.pid(), "GC.run").run().orThrow();
    heapMib.add(mibIn(USED_KIB, Command.of(jcmd, service.pid(), "GC.heap_info")));
    long allMib = diskMib(data);
    mostDiskMib = Math.max(mostDiskMib, allMib);
    System.out.printf(
        "%6d %9d %13d %6d %10d %11d %8d%n",
        minute,
        heapMib.get(heapMib.size() - 1),
        mibIn(RESIDENT_KIB, Command.of("cat", "/proc/" + service.pid() + "/status")),
        service.info().totalCpuDuration().orElseThrow().toSeconds(),
        diskMib(data.resolve("kafka")),
        diskMib(data.resolve("server")),
        allMib);
  }

  private boolean isLevel() {
    int half = heapMib.size() / 2;
    return half == 0
        || Collections.max(heapMib.subList(half, heapMib.size()))
            <= LEVEL_RATIO * Collections.max(heapMib.subList(0, half));
  }

  private boolean judge(Queries server) throws InterruptedException {
    Thread.sleep(4L * Fleet.INTERVAL_MILLIS);
    List<JobSummary> jobs =
        server.jobs(Parameters.jobFilter(Map.of("limit", Integer.toString(JobFilter.MAX_LIMIT))));
    List<LoadVerdicts> verdicts =
        fleets.stream().map(fleet -> LoadVerdicts.of(fleet, jobs)).toList();
    int started = fleets.stream().mapToInt(fleet -> fleet.jobs().size()).sum();
    long complete = jobs.stream().filter(JobSummary::complete).count();
    System.out.printf(
        "%d of %d reports are complete; %d faults were planted%n",
        complete, started, verdicts.stream().mapToInt(LoadVerdicts::planted).sum());
    for (LoadVerdicts verdict : verdicts) {
      verdict.missed().forEach(fault -> System.out.println("Missed: " + fault));
      verdict.unfounded().forEach(finding -> System.out.println("False: " + finding));
    }
    return complete == started && verdicts.stream().allMatch(LoadVerdicts::areRight);
  }

  private static long diskMib(Path folder) {
    return mibIn(Pattern.compile("(\\d+)\t"), Command.of("du", "--summarize", "-k", folder));
  }

  private static long mibIn(Pattern kibibytes, Command command) {
    String printed = command.run().out();
    Matcher figure = kibibytes.matcher(printed);
    if (!figure.find()) {
      throw new IllegalStateException("No figure is in: " + printed);
    }
    return Long.parseLong(figure.group(1)) >> 10;
  }
}
