package org.laggard.bench.scoreboard;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.laggard.agent.support.Command;
import org.laggard.bench.cluster.TestCluster;

/** Does to a job what its scenario says, from outside. */
final class Saboteur {
  private final Scenario scenario;
  private final TestCluster cluster;
  private final String host;
  private final Map<Integer, Long> pids;

  /** {@code pids} are the ranks', and none before the job has started. */
  Saboteur(Scenario scenario, TestCluster cluster, List<String> hosts, Map<Integer, Long> pids) {
    this.scenario = scenario;
    this.cluster = cluster;
    this.host = hosts.get(scenario.node);
    this.pids = pids;
  }

  /** Returns what lifts the fault again. */
  Runnable plant() {
    List<Long> culprits =
        scenario.culprits.stream().map(pids::get).filter(Objects::nonNull).toList();
    return switch (scenario.interference) {
      case NONE -> () -> {};
      // slowdown.c has these two.
      case SLOW_CULPRITS -> signal(culprits, "RTMIN+10", "RTMIN+11");
      case STOP_CULPRITS -> signal(culprits, "STOP", "CONT");
      case SUSPEND_JOB -> signal(List.copyOf(pids.values()), "STOP", "CONT");
      case SILENCE_AGENT -> signal(List.of(cluster.agentPid(host)), "STOP", "CONT");
      case THROTTLE_LINK -> impair("throttle", scenario.linkKilobitsPerSecond + "kbit");
      case SLOW_SSH -> impair("slow-ssh", scenario.option("ssh_delay"));
      case PIN_CULPRITS_TO_ONE_CORE -> {
        culprits.forEach(pid -> pin(pid, 0).run().orThrow());
        yield () -> pids.forEach((rank, pid) -> pin(pid, rank).run());
      }
      case STRAY_PROCESS -> {
        Command.Running stray =
            Command.of("taskset", "-c", scenario.culprits.get(0), "md5sum", "/dev/zero").start();
        yield stray::close;
      }
    };
  }

  /** A process may have ended by the time of the lift, which is no error. */
  private static Runnable signal(List<Long> pids, String onset, String lift) {
    Command.of("kill", "-s", onset).args(pids.toArray()).run().orThrow();
    return () -> Command.of("kill", "-s", lift).args(pids.toArray()).run();
  }

  private Runnable impair(String how, String much) {
    cluster.apply(how, host, much);
    return () -> cluster.apply("mend", host);
  }

  private static Command pin(long pid, int core) {
    return Command.of("taskset", "--all-tasks", "--cpu-list", "--pid", core, pid);
  }
}
