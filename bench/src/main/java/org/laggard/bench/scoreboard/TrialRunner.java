package org.laggard.bench.scoreboard;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.scoreboard.Scenario.Interference;
import org.laggard.bench.scoreboard.Scenario.Program;
import org.laggard.bench.support.Stack;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.codec.RecordJson;

/** Runs one job, and watches its report through the server as an operator would. */
final class TrialRunner {
  private static final Duration LOOK_EVERY = Duration.ofSeconds(1);
  private static final Pattern STARTED = Pattern.compile("started (\\d+)\n");
  private static final double OVERRUN_SECONDS = 60;
  private static final double SETTLE_SECONDS = 3;

  private final Stack stack;
  private final TestCluster cluster;
  private final List<String> hosts;
  private final String job;
  private final Scenario scenario;
  private final Map<String, Sighting> verdicts = new LinkedHashMap<>();
  private long startMillis;

  TrialRunner(Stack stack, TestCluster cluster, List<String> hosts, String job, Scenario scenario) {
    this.stack = stack;
    this.cluster = cluster;
    this.hosts = hosts.subList(0, scenario.nodes);
    this.job = job;
    this.scenario = scenario;
  }

  Trial run(Workloads programs, String application) throws IOException, InterruptedException {

    Path folder = programs.folder(application);
    Command mpirun =
        TestCluster.mpirun(Mpi.OPEN_MPI_4, hosts, scenario.ranksPerNode)
            // Its daemons would otherwise each get a scheduling group, and a share, of their own.
            .args("--leave-session-attached")
            .args("-x", "OMP_WAIT_POLICY=passive", "-x", "HWLOC_COMPONENTS=-gl,-opencl,-pci")
            .wrapping(programs.commandLine(scenario, application));
    boolean lifted = scenario.liftSeconds < scenario.seconds;
    // A link that is slow from the start must be so before there is a job.
    Runnable lift = scenario.onsetSeconds == 0 ? plant(folder) : () -> {};
    long endMillis;
    try (Command.Running running = cluster.job(job, hosts.get(0), mpirun).start()) {
      try {
        startMillis = awaitStart(running);
        if (scenario.onsetSeconds > 0) {
          watch(running, scenario.onsetSeconds);
          lift = plant(folder);
        }
        watch(running, Math.min(scenario.liftSeconds, scenario.seconds));
      } finally {
        lift.run();
      }
      boolean hangs = scenario.expected == FindingKind.STALL && !lifted;
      watch(running, scenario.seconds + (hangs ? 0 : OVERRUN_SECONDS));
      endMillis = System.currentTimeMillis();
      if (!hangs) {
        running.await(Duration.ZERO).orThrow();
      }
      running.process().destroy();
      running.hasEndedWithin(Duration.ofSeconds(5));
    }
    Thread.sleep((long) (1000 * SETTLE_SECONDS));
    look();
    return new Trial(
        job,
        scenario.title,
        scenario.options,
        scenario.expected,
        scenario.culprits,
        culpritHosts(),
        millisAt(scenario.onsetSeconds),
        lifted ? millisAt(scenario.liftSeconds) : null,
        endMillis,
        List.copyOf(verdicts.values()));
  }

  /** The workload counts from the end of its start-up, and says when that was. */
  private long awaitStart(Command.Running running) {
    if (scenario.program == Program.LAMMPS || scenario.program == Program.HPCC) {
      return System.currentTimeMillis();
    }
    Matcher started = STARTED.matcher("");
    while (!started.reset(running.out()).find()) {
      if (running.hasEndedWithin(Duration.ofMillis(200))) {
        throw new IllegalStateException("It ended at once: " + running.err());
      }
    }
    return Long.parseLong(started.group(1));
  }

  private Runnable plant(Path folder) {
    return new Saboteur(scenario, cluster, hosts, folder).plant();
  }

  private void watch(Command.Running running, double untilSeconds) {
    while (true) {
      long leftMillis = millisAt(untilSeconds) - System.currentTimeMillis();
      if (leftMillis <= 0
          || running.hasEndedWithin(
              Duration.ofMillis(Math.min(leftMillis, LOOK_EVERY.toMillis())))) {
        return;
      }
      look();
    }
  }

  private void look() {
    Stack.fetch(stack.url().resolve("/api/jobs/" + job))
        .map(report -> Stack.parse(report).path("findings").valueStream())
        .map(findings -> findings.map(json -> RecordJson.fromJson(json, Finding.class)).toList())
        .ifPresent(findings -> Sighting.note(verdicts, findings, System.currentTimeMillis()));
  }

  private List<String> culpritHosts() {
    if (scenario.interference == Interference.THROTTLE_LINK) {
      return List.of(hosts.get(scenario.node));
    }
    return scenario.culprits.stream()
        .map(rank -> hosts.get(rank / scenario.ranksPerNode))
        .distinct()
        .toList();
  }

  private long millisAt(double seconds) {
    return startMillis + (long) (1000 * seconds);
  }
}
