package org.laggard.bench.scoreboard;

import static org.laggard.schemas.FindingKind.STALL;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.support.Command;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.scoreboard.Scenario.Interference;
import org.laggard.bench.scoreboard.Scenario.Place;
import org.laggard.bench.support.Stack;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.codec.RecordJson;

/** Runs one job, and watches its report through the server as an operator would. */
final class TrialRunner {
  private static final Duration LOOK_EVERY = Duration.ofSeconds(1);
  private static final Duration GLANCE = Duration.ofMillis(250);
  private static final Duration LONGEST_START = Duration.ofMinutes(1);
  private static final Duration LONGEST_WAIT_FOR_LAST_REPORT = Duration.ofSeconds(20);
  private static final Pattern STARTED = Pattern.compile("started (\\d+)\n");
  private static final double OVERRUN_SECONDS = 180;

  /** Jobs that started together would wait for each other's cores, and truly be slow to start. */
  private static final Lock STARTING = new ReentrantLock(true);

  private final Stack stack;
  private final TestCluster cluster;
  private final List<String> hosts;
  private final String job;
  private final Scenario scenario;
  private final Map<String, Sighting> verdicts = new LinkedHashMap<>();
  private @Nullable JobReport report;
  private Runnable lift = () -> {};
  private long startMillis;
  private long onsetMillis;

  TrialRunner(Stack stack, TestCluster cluster, List<String> hosts, String job, Scenario scenario) {
    this.stack = stack;
    this.cluster = cluster;
    this.hosts = hosts.subList(0, scenario.nodes);
    this.job = job;
    this.scenario = scenario;
  }

  Trial run(Launcher launcher, String application) throws IOException, InterruptedException {
    Command command =
        cluster.on(hosts.get(0), launcher.commandLine(job, application, scenario, hosts));
    Path folder = launcher.folder(job);
    Timers timers = null;
    long endMillis;
    try (Command.Running running = start(command)) {
      sufferFault(running);
      watch(running, scenario.seconds);
      if (!isKilled()) {
        Applications.askToEnd(scenario.program, folder);
        watch(running, scenario.seconds + OVERRUN_SECONDS);
        Command.Result result = running.await(Duration.ZERO);
        if (!Applications.endedCleanly(scenario.program, result)) {
          throw new IllegalStateException("It failed: " + result.err());
        }
        timers = Applications.timers(scenario.program, folder, result.out());
      }
      endMillis = System.currentTimeMillis();
      running.process().destroy();
      running.hasEndedWithin(Duration.ofSeconds(5));
    } finally {
      liftFault();
      Command.of("rm", "-rf", folder).run();
    }
    awaitLastReport();
    return new Trial(
        job,
        scenario.title,
        scenario.arguments(),
        scenario.expected,
        scenario.culprits,
        culpritHosts(),
        scenario.words,
        scenario.place == Place.BAD_NODE,
        onsetMillis,
        scenario.isLifted() ? millisAt(scenario.liftSeconds) : null,
        endMillis,
        timers,
        List.copyOf(verdicts.values()),
        report == null ? null : Ending.of(report));
  }

  private Command.Running start(Command command) {
    STARTING.lock();
    try {
      if (scenario.onsetSeconds == 0) {
        lift = new Saboteur(scenario, cluster, hosts, Map.of()).plant();
      }
      onsetMillis = System.currentTimeMillis();
      Command.Running running = command.start();
      while (!hasStarted(running)) {
        if (running.hasEndedWithin(GLANCE)
            || System.currentTimeMillis() > onsetMillis + LONGEST_START.toMillis()) {
          try (running) {
            throw new IllegalStateException("It did not start: " + running.out() + running.err());
          }
        }
        look();
      }
      return running;
    } finally {
      STARTING.unlock();
    }
  }

  /** The workload counts from the end of its start-up, and says when that was. */
  private boolean hasStarted(Command.Running running) {
    Matcher started = STARTED.matcher(running.out());
    if (!scenario.program.isWorkload()) {
      startMillis = System.currentTimeMillis();
      return Ranks.of(running.process()).size() == scenario.ranks();
    } else if (started.find()) {
      startMillis = Long.parseLong(started.group(1));
      return true;
    }
    return false;
  }

  private void sufferFault(Command.Running running) {
    if (scenario.onsetSeconds == 0) {
      return;
    }
    watch(running, scenario.onsetSeconds);
    onsetMillis = millisAt(scenario.onsetSeconds);
    lift = new Saboteur(scenario, cluster, hosts, Ranks.of(running.process())).plant();
    double heldUntilSeconds = Math.min(scenario.liftSeconds, scenario.seconds);
    watch(running, heldUntilSeconds);
    if (!scenario.program.isWorkload() && !running.process().isAlive()) {
      throw new IllegalStateException("It ended before its fault did: " + running.err());
    }
    // An application that is slowed to its end might take very long to get there.
    liftFault();
  }

  private void liftFault() {
    lift.run();
    lift = () -> {};
  }

  /**
   * It hangs, or it is hpcc, which cannot be asked to end and may go on for minutes after its
   * fault.
   */
  private boolean isKilled() {
    return scenario.interference == Interference.NONE
        ? scenario.expected == STALL
        : scenario.program == Program.HPCC;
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

  private void awaitLastReport() throws InterruptedException {
    Instant deadline = Instant.now().plus(LONGEST_WAIT_FOR_LAST_REPORT);
    while ((report == null || !report.getComplete()) && Instant.now().isBefore(deadline)) {
      Thread.sleep(LOOK_EVERY.toMillis());
      look();
    }
  }

  private void look() {
    Optional<String> json = Stack.fetch(stack.url().resolve("/api/jobs/" + job));
    if (json.isPresent()) {
      report = RecordJson.fromJson(Stack.parse(json.get()), JobReport.class);
      Sighting.note(verdicts, report.getFindings(), System.currentTimeMillis());
    }
  }

  private List<String> culpritHosts() {
    if (scenario.interference == Interference.THROTTLE_LINK
        || scenario.interference == Interference.SLOW_SSH) {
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
