package org.laggard.agent.doctor;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.AgentFolder;
import org.laggard.agent.files.FileStatus;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.agent.node.KernelFiles;
import org.laggard.agent.node.Locks;
import org.laggard.agent.send.Broker;
import org.laggard.agent.send.Delivery;
import org.laggard.agent.send.KafkaBroker;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.OwnUser;
import org.laggard.schemas.Topics;
import org.laggard.schemas.Units;

/**
 * Checks the way from this node to Kafka. The running agent's own account serves for broker and
 * clock, so that a user without Kafka credentials can check them too.
 */
record AgentChecks(Path probeDirectory, KernelFiles kernel, @Nullable Running agent) {
  private static final Duration LATE_BY = Duration.ofSeconds(20);
  private static final long TOLERATED_SKEW_MILLIS = 2000;
  private static final Set<String> SLOW_CLOCKS = Set.of("hpet", "acpi_pm", "jiffies");
  private static final String BROKER_FIX =
      "Check that it runs, that --kafka and --kafka-config are right, and that the pipeline has been started once.";

  record Running(int pid, AgentStatus status) {}

  /** Only an agent of this user, root or the directory's owner can be reading this user's files. */
  static Optional<Running> findAgent(Path probeDirectory, KernelFiles kernel) {
    List<Long> uids = new ArrayList<>(List.of(OwnUser.uid(), 0L));
    try {
      uids.add(ProbeDirectory.ownerOf(probeDirectory.toRealPath()));
    } catch (IOException e) {
      return Optional.empty();
    }
    return uids.stream().flatMap(uid -> agentOf(uid, probeDirectory, kernel).stream()).findFirst();
  }

  Check agent(long nowNanos) {
    if (agent == null) {
      return Check.fail(
          "agent",
          "No agent is reading " + probeDirectory + ".",
          "Start 'laggard up' or 'laggard agent --kafka HOST:PORT', with the jobs' LAGGARD_DIR.");
    }
    Duration interval = Duration.ofMillis(agent.status().intervalMillis());
    Duration silence = Duration.ofNanos(nowNanos - agent.status().writtenNanos());
    if (silence.compareTo(interval.plus(LATE_BY)) > 0) {
      return Check.fail(
          "agent",
          "Process %d has taken no sample for %s."
              .formatted(agent.pid(), seconds(silence.toMillis())),
          "See whether it is stopped, and restart it.");
    }
    long dropped = agent.status().delivery().droppedRecords();
    if (dropped > 0) {
      return Check.warn(
          "agent",
          "Process %d has dropped %s.".formatted(agent.pid(), Units.count(dropped, "record")),
          "Its log says why. Free the disk under --data, or raise --spool-mib.");
    }
    return Check.ok(
        "agent",
        "Process %d samples every %s.".formatted(agent.pid(), seconds(interval.toMillis())));
  }

  Check brokerOfAgent() {
    if (agent == null) {
      return Check.warn(
          "broker", "No agent runs, so its broker is unknown.", "Name it with --kafka HOST:PORT.");
    }
    Delivery.Health delivery = agent.status().delivery();
    String kafka = "Kafka at " + agent.status().kafka();
    if (delivery.problem() != null) {
      String waiting = Units.bytes((double) delivery.spooledBytes());
      return Check.fail(
          "broker",
          "The agent cannot send to %s, as %s; %s wait in its spool."
              .formatted(kafka, delivery.problem(), waiting),
          BROKER_FIX);
    }
    return delivery.reached()
        ? Check.ok("broker", kafka + " takes the agent's records.")
        : Check.warn(
            "broker", kafka + " has not answered the agent yet.", "Try again in a few seconds.");
  }

  static Check broker(KafkaSettings kafka) {
    var broker = new KafkaBroker(kafka);
    try (broker) {
      broker.connectPatiently();
      return Check.ok("broker", broker + " answers, and has the topic " + Topics.SAMPLES + ".");
    } catch (Broker.UnavailableException e) {
      return Check.fail(
          "broker", "Cannot use " + broker + ", as " + e.getMessage() + ".", BROKER_FIX);
    }
  }

  Check clock() {
    String source =
        kernel.text("/sys/devices/system/clocksource/clocksource0/current_clocksource").strip();
    if (SLOW_CLOCKS.contains(source)) {
      return Check.warn(
          "clock",
          "The kernel's clock source is " + source + ", which is slow to read.",
          "Look in the kernel's log for why it gave up the TSC.");
    }
    Long aheadMillis = agent == null ? null : agent.status().delivery().clockAheadMillis();
    if (aheadMillis == null) {
      return Check.warn(
          "clock",
          "This node's clock is compared with the broker's once an agent has sent a record.",
          "");
    }
    if (Math.abs(aheadMillis) > TOLERATED_SKEW_MILLIS) {
      return Check.warn(
          "clock",
          "This node's clock is %s %s the broker's. Findings do not depend on it, but logs will not line up."
              .formatted(seconds(Math.abs(aheadMillis)), aheadMillis > 0 ? "ahead of" : "behind"),
          "Check time synchronisation, for example with 'chronyc tracking'.");
    }
    return Check.ok("clock", "This node's clock agrees with the broker's.");
  }

  private static Optional<Running> agentOf(long uid, Path probeDirectory, KernelFiles kernel) {
    var folder = AgentFolder.of(probeDirectory, uid);
    try {
      int pid = new Locks(kernel).holderOf(folder.lock(), FileStatus.of(folder.lock()));
      return pid == 0 || ProbeDirectory.ownerOf(folder.path()) != uid
          ? Optional.empty()
          : Optional.of(new Running(pid, AgentStatus.read(folder.status())));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static String seconds(long millis) {
    return Units.seconds(millis / 1000.0);
  }
}
