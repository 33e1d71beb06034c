package org.laggard.agent.run;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.code.StackReaders;
import org.laggard.agent.files.RankFile;
import org.laggard.agent.files.UserFile;
import org.laggard.agent.node.ControlGroups;
import org.laggard.agent.node.FabricPorts;
import org.laggard.agent.node.KernelFiles;
import org.laggard.agent.node.Locks;
import org.laggard.agent.node.NodeClock;
import org.laggard.agent.node.NodeReader;
import org.laggard.agent.node.ProcessReader;
import org.laggard.agent.node.Processes;
import org.laggard.agent.node.RoundTrips;
import org.laggard.agent.node.TcpTraffic;
import org.laggard.agent.node.Topology;
import org.laggard.agent.node.UserNames;
import org.laggard.schemas.NodeFacts;

/** The ways of looking at the node, which all runs share. What is dear is read once in a step. */
public final class Readers {
  private final KernelFiles kernel;
  private final NodeClock clock;
  final Duration interval;
  final ControlGroups controlGroups;
  private final NodeReader nodeReader;
  final ProcessReader processes;
  final Processes everyProcess;
  final StackReaders stackReaders;
  final RoundTrips roundTrips;
  final TcpTraffic tcpTraffic;
  final FabricPorts fabricPorts;
  final UserNames userNames;
  final RankFile rankFile = new RankFile();
  private final Map<String, Boolean> frozenByFile = new HashMap<>();
  private @Nullable NodeFacts node;
  private @Nullable Locks locks;

  public Readers(KernelFiles kernel, NodeClock clock, Duration interval, Executor threads) {
    this.kernel = kernel;
    this.clock = clock;
    this.interval = interval;
    this.controlGroups = new ControlGroups(kernel);
    this.nodeReader = new NodeReader(kernel);
    this.processes = new ProcessReader(kernel);
    this.roundTrips = new RoundTrips(kernel, interval.plusSeconds(2));
    this.everyProcess = new Processes(kernel);
    this.stackReaders =
        new StackReaders(StackReaders.installedProgram(), StackReaders.installedSocket(), threads);
    this.tcpTraffic = new TcpTraffic(kernel);
    this.fabricPorts = new FabricPorts(kernel);
    this.userNames = new UserNames(threads);
  }

  public void beginStep() {
    node = null;
    locks = null;
    frozenByFile.clear();
    roundTrips.beginStep();
    tcpTraffic.beginStep();
  }

  public NodeFacts node() {
    if (node == null) {
      node = nodeReader.read();
    }
    return node;
  }

  Topology topology() {
    var unused = node();
    return nodeReader.topology();
  }

  /** The process that holds the file's lock, if it is its owner's; else 0. */
  int lockHolder(UserFile file) {
    if (locks == null) {
      locks = new Locks(kernel);
    }
    int pid = locks.holderOf(file.path(), file.status());
    return processes.belongsTo(pid, file.uid()) ? pid : 0;
  }

  boolean saysFrozen(String freezerFile) {
    return frozenByFile.computeIfAbsent(freezerFile, controlGroups::saysFrozen);
  }

  long wallMillis() {
    return clock.wallMillis();
  }

  long nowNanos() {
    return clock.monotonicNanos();
  }
}
