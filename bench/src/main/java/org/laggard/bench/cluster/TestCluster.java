package org.laggard.bench.cluster;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.support.Stack;

/** A running {@code bench/bin/cluster}, under a name and on a subnet of its own. It needs root. */
public final class TestCluster implements AutoCloseable {
  private static final Pattern READY = Pattern.compile("with this machine at ([0-9.]+[0-9])\\.");

  private final String name = "test-" + UUID.randomUUID().toString().substring(0, 8);
  private final List<String> nodes;
  private final Command.Running up;
  private final String bridgeAddress;
  private final Map<String, Command.Running> agents = new HashMap<>();

  private TestCluster(int nodeCount) {
    nodes = IntStream.rangeClosed(1, nodeCount).mapToObj(number -> "n" + number).toList();
    up = command("up", nodeCount, "--bare").start();
    Matcher ready = READY.matcher("");
    while (!ready.reset(up.out()).find()) {
      if (up.hasEndedWithin(Duration.ofMillis(100))) {
        throw new IllegalStateException("The test cluster did not come up: " + up.err());
      }
    }
    bridgeAddress = ready.group(1);
  }

  public static boolean isPossible() {
    return Command.of("unshare", "--net", "--mount", "--time", "true").run().status() == 0;
  }

  /** Nodes n1, n2 and so on, with no agents yet. */
  public static TestCluster start(int nodeCount) {
    var cluster = new TestCluster(nodeCount);
    cluster.nodes.forEach(Mpi::keepSessionFolder);
    return cluster;
  }

  public List<String> nodes() {
    return nodes;
  }

  /** This machine as the nodes reach it, for {@link Stack#startOn}. */
  public String bridgeAddress() {
    return bridgeAddress;
  }

  public String address(String node) {
    return bridgeAddress.replaceFirst("\\d+$", node.substring(1));
  }

  /** The node's LAGGARD_DIR as seen from outside it. */
  public Path probeDirectory(String node) {
    return Path.of("/run/laggard-cluster", name, node, "probe");
  }

  /** One of the script's commands, such as {@code throttle n2 50mbit}. */
  public Command command(Object... words) {
    return Command.of(Checkout.path("bench/bin/cluster"), "--name", name).args(words);
  }

  /**
   * Runs {@code throttle}, {@code cut}, {@code slow-ssh}, {@code slow-resolver} or {@code mend}.
   */
  public void apply(Object... words) {
    command(words).run().orThrow();
  }

  /** The program on a node, whose link is eth0. The process that starts is the program's own. */
  public Command on(String node, Command program) {
    return command("on", node).wrapping(program);
  }

  /** The launcher for these hosts. Add the program, and run it {@link #on} a node. */
  public static Command mpirun(Mpi mpi, List<String> hosts, int ranksPerHost) {
    Command launcher = mpi.mpirun(hosts.size() * ranksPerHost);
    return switch (mpi) {
      case OPEN_MPI_4, OPEN_MPI_5 ->
          launcher.args(
              "-H", hosts.stream().map(h -> h + ":" + ranksPerHost).collect(joining(",")));
      case MPICH, INTEL_MPI, MVAPICH, MPICH_STANDARD_ABI ->
          launcher.args("-hosts", String.join(",", hosts), "-ppn", ranksPerHost);
    };
  }

  /** The launcher under {@code laggard run}, started on a node. */
  public Command job(String jobName, String launchNode, Command launcher) {
    return on(launchNode, Checkout.laggard("run", "--job", jobName, "--").wrapping(launcher));
  }

  /** A node's agent, to be started by the caller. It samples every second unless told otherwise. */
  public Command agent(String node, String kafka) {
    return command("agent", node, kafka);
  }

  /** A node's agent as a site runs it, with no option. */
  public Command agentWithDefaults(String node, String kafka) {
    return command("default-agent", node, kafka);
  }

  public void stopAgent(String node) {
    Command.Running agent = agents.remove(node);
    if (agent != null) {
      agent.close();
    }
  }

  /** Starts a node's agent, in place of the one that was started here before. */
  public void startAgent(String node, Command agent) {
    stopAgent(node);
    agents.put(node, agent.start());
  }

  /** Starts an agent on each node that has none, and returns once the stack has heard from all. */
  public void startAgents(Stack stack) {
    for (String node : nodes) {
      agents.computeIfAbsent(node, unused -> agent(node, stack.kafka()).start());
    }
    stack.awaitJson("/api/nodes", heard -> heard.findValuesAsText("host").containsAll(nodes));
  }

  public long agentPid(String node) {
    Command.Running agent = agents.get(node);
    if (agent == null) {
      throw new IllegalArgumentException("No agent was started on " + node);
    }
    return agent.process().pid();
  }

  @Override
  public void close() {
    agents.values().forEach(Command.Running::close);
    up.process().destroy();
    up.hasEndedWithin(Duration.ofMinutes(1));
    up.close();
  }
}
