package org.laggard.bench.scoreboard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.laggard.agent.support.Command;
import org.laggard.bench.cluster.TestCluster;

/** Does to a running job what its scenario says, from outside. */
final class Saboteur {
  private static final Pattern RANK = Pattern.compile("\0OMPI_COMM_WORLD_RANK=(\\d+)\0");

  private final Scenario scenario;
  private final TestCluster cluster;
  private final String host;
  private final Map<Integer, Long> pids = new TreeMap<>();

  Saboteur(Scenario scenario, TestCluster cluster, List<String> hosts, Path jobFolder) {
    this.scenario = scenario;
    this.cluster = cluster;
    this.host = hosts.get(scenario.node);
    if (scenario.interference != Scenario.Interference.NONE) {
      // A job's ranks are known by the folder they work in.
      ProcessHandle.allProcesses().forEach(process -> noteIfRank(process.pid(), jobFolder));
    }
  }

  /** Returns what lifts the fault again. */
  Runnable plant() {
    List<Long> culprits =
        scenario.culprits.stream().map(pids::get).filter(Objects::nonNull).toList();
    return switch (scenario.interference) {
      case NONE -> () -> {};
      case STOP_CULPRITS -> stop(culprits);
      case SUSPEND_JOB -> stop(List.copyOf(pids.values()));
      case SILENCE_AGENT -> stop(List.of(cluster.agentPid(host)));
      case THROTTLE_LINK -> throttle();
      case PIN_CULPRITS_TO_ONE_CORE -> {
        culprits.forEach(pid -> pin(pid, 0));
        yield this::pinApart;
      }
      case STRAY_PROCESS -> {
        pinApart();
        Command.Running stray =
            Command.of("taskset", "-c", scenario.culprits.get(0), "md5sum", "/dev/zero").start();
        yield stray::close;
      }
    };
  }

  private static Runnable stop(List<Long> pids) {
    Command.of("kill", "-STOP").args(pids.toArray()).run().orThrow();
    return () -> Command.of("kill", "-CONT").args(pids.toArray()).run().orThrow();
  }

  private Runnable throttle() {
    cluster.apply("throttle", host, scenario.linkKilobitsPerSecond + "kbit");
    return () -> cluster.apply("mend", host);
  }

  private void pinApart() {
    pids.forEach((rank, pid) -> pin(pid, rank));
  }

  private static void pin(long pid, int core) {
    Command.of("taskset", "--all-tasks", "--cpu-list", "--pid", core, pid).run().orThrow();
  }

  private void noteIfRank(long pid, Path jobFolder) {
    Path process = Path.of("/proc", Long.toString(pid));
    try {
      if (Files.readSymbolicLink(process.resolve("cwd")).equals(jobFolder)) {
        Matcher rank =
            RANK.matcher("\0" + Files.readString(process.resolve("environ"), ISO_8859_1));
        if (rank.find()) {
          pids.put(Integer.parseInt(rank.group(1)), pid);
        }
      }
    } catch (IOException e) {
      // It has ended since it was listed, so it is no rank of this job.
    }
  }
}
