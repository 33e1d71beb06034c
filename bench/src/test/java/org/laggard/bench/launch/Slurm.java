package org.laggard.bench.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.laggard.agent.support.Command;
import org.laggard.bench.cluster.TestCluster;

/** A real Slurm on a test cluster, with its controller on n1 and nothing outside its folder. */
public final class Slurm implements AutoCloseable {
  private static final String CONFIGURATION =
      """
      ClusterName=test
      SlurmctldHost=n1(N1)
      SlurmUser=root
      AuthType=auth/none
      CredType=cred/none
      # A requeued job waits for its credential to expire, which by default takes two minutes.
      AuthInfo=cred_expire=5
      SchedulerParameters=sched_interval=1,batch_sched_delay=0
      ProctrackType=proctrack/linuxproc
      TaskPlugin=task/none
      SelectType=select/cons_tres
      SlurmdParameters=config_overrides
      ReturnToService=2
      StateSaveLocation=FOLDER/state
      SlurmdSpoolDir=FOLDER/spool-%n
      TmpFS=FOLDER/spool-%n
      SlurmctldPidFile=FOLDER/slurmctld.pid
      SlurmdPidFile=FOLDER/slurmd-%n.pid
      TaskProlog=FOLDER/task-prolog
      NodeName=NODES CPUs=2
      PartitionName=small Nodes=ALL Default=YES
      """;
  private static final String TASK_PROLOG =
      """
      #!/bin/sh
      while [ -e "FOLDER/hold-$SLURMD_NODENAME" ]; do sleep 0.2; done
      """;

  private final TestCluster cluster;
  private final Path folder;
  private final List<Command.Running> daemons = new ArrayList<>();

  /** {@code more} is added to slurm.conf, and overrides what is there. */
  public Slurm(TestCluster cluster, Path folder, String more) throws IOException {
    this.cluster = cluster;
    this.folder = Files.createDirectories(folder);
    write(
        "slurm.conf",
        CONFIGURATION
                .replace("NODES", String.join(",", cluster.nodes()))
                .replace("N1", cluster.address("n1"))
            + more);
    write("task-prolog", TASK_PROLOG);
    // slurmd needs a cgroup plugin even though nothing uses it, and this one touches nothing.
    write("cgroup.conf", "CgroupPlugin=cgroup/v1\nCgroupMountpoint=FOLDER\n");
  }

  public Slurm start() {
    daemons.add(on("n1", Command.of("/usr/sbin/slurmctld", "-D")).start());
    for (String node : cluster.nodes()) {
      daemons.add(on(node, Command.of("/usr/sbin/slurmd", "-D")).start());
    }
    return this;
  }

  public Command on(String node, Command command) {
    return cluster.on(node, command.env("SLURM_CONF", folder.resolve("slurm.conf")).in(folder));
  }

  /** The node's task prolog waits for as long as this file exists. */
  Path holdFile(String node) {
    return folder.resolve("hold-" + node);
  }

  private void write(String name, String text) throws IOException {
    Path file = Files.writeString(folder.resolve(name), text.replace("FOLDER", folder.toString()));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  @Override
  public void close() {
    daemons.forEach(Command.Running::close);
  }
}
