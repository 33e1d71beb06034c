package org.laggard.bench.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;
import org.laggard.flink.PipelineJob;

/**
 * A highly available cluster from the real flink-dist: ZooKeeper, a JobManager and two
 * TaskManagers, each a process. Nothing of laggard is on their class path; the jobs come in the job
 * jar.
 */
public final class FlinkCluster implements AutoCloseable {
  private static final Path LIB = Mpi.CONDA.resolve("flink/pyflink/lib");
  private static final Pattern SAVEPOINT = Pattern.compile("Path: file:(.*)");
  private static final String SETTINGS =
      """
      jobmanager.rpc.address: 127.0.0.1
      jobmanager.bind-host: 127.0.0.1
      taskmanager.host: 127.0.0.1
      taskmanager.bind-host: 127.0.0.1
      rest.address: 127.0.0.1
      rest.bind-address: 127.0.0.1
      io.tmp.dirs: %1$s/tmp
      web.tmpdir: %1$s/tmp
      high-availability.type: zookeeper
      high-availability.storageDir: file://%1$s/ha
      high-availability.zookeeper.quorum: 127.0.0.1:%2$d
      high-availability.zookeeper.client.session-timeout: 8s
      high-availability.zookeeper.client.connection-timeout: 8s
      high-availability.zookeeper.client.retry-wait: 1s
      high-availability.zookeeper.client.max-retry-attempts: 30
      heartbeat.interval: 1s
      heartbeat.timeout: 10s
      execution.checkpointing.dir: file://%1$s/checkpoints
      execution.checkpointing.savepoint-dir: file://%1$s/savepoints
      execution.checkpointing.interval: 3s
      taskmanager.load-balance.mode: SLOTS
      taskmanager.numberOfTaskSlots: 3
      taskmanager.cpu.cores: 1
      taskmanager.memory.task.heap.size: 512m
      taskmanager.memory.task.off-heap.size: 0m
      taskmanager.memory.framework.heap.size: 128m
      taskmanager.memory.framework.off-heap.size: 128m
      taskmanager.memory.managed.size: 0m
      taskmanager.memory.network.min: 32m
      taskmanager.memory.network.max: 32m
      taskmanager.memory.jvm-metaspace.size: 256m
      taskmanager.memory.jvm-overhead.min: 192m
      taskmanager.memory.jvm-overhead.max: 192m
      """;

  private final Path folder;
  private final Service zooKeeper;
  private final List<Service> jobManagers = new ArrayList<>();
  private final List<Integer> restPorts = new ArrayList<>();
  private final List<Service> taskManagers;

  public FlinkCluster(Path folder) throws IOException {
    this.folder = folder;
    Files.createDirectories(folder.resolve("tmp"));
    int zooKeeperPort = Ports.free().getPort();
    Files.writeString(folder.resolve("config.yaml"), SETTINGS.formatted(folder, zooKeeperPort));
    Path zooKeeperSettings =
        Files.writeString(
            folder.resolve("zoo.cfg"),
            "tickTime=500\ndataDir=%s\nclientPortAddress=127.0.0.1\nclientPort=%d\n"
                .formatted(folder.resolve("zookeeper"), zooKeeperPort));
    zooKeeper =
        new Service(
            flink("runtime.zookeeper.FlinkZooKeeperQuorumPeer")
                .args("--zkConfigFile", zooKeeperSettings, "--peerId", 1));
    addJobManager();
    String taskManager = "runtime.taskexecutor.TaskManagerRunner";
    taskManagers = List.of(new Service(daemon(taskManager)), new Service(daemon(taskManager)));
  }

  public static boolean isInstalled() {
    return Files.isDirectory(LIB);
  }

  /** One that is added while another leads stands by. */
  public Service addJobManager() {
    int port = Ports.free().getPort();
    var added =
        new Service(
            daemon("runtime.entrypoint.StandaloneSessionClusterEntrypoint")
                .args("-Drest.port=" + port));
    restPorts.add(port);
    jobManagers.add(added);
    return added;
  }

  /** The first. */
  public Service jobManager() {
    return jobManagers.get(0);
  }

  public Service taskManager() {
    return taskManagers.get(0);
  }

  public void requireAlive() {
    zooKeeper.requireAlive();
    jobManagers.forEach(Service::requireAlive);
    taskManagers.forEach(Service::requireAlive);
  }

  public int taskManagersRegistered() {
    return ask("/overview").path("taskmanagers").asInt();
  }

  /** As {@code flink run --detached OPTIONS laggard-job.jar JOB --kafka KAFKA}. */
  public void submit(PipelineJob job, String kafka, Object... options) {
    client("run", "--detached")
        .args(options)
        .args(Checkout.path("flink-jobs/target/laggard-job.jar"))
        .args(job.name().toLowerCase(Locale.ROOT), "--kafka", kafka)
        .run()
        .orThrow();
  }

  /** As {@code flink stop}. Returns the savepoint. */
  public Path stop(PipelineJob job) {
    String printed = client("stop", runningId(job).orElseThrow()).run().orThrow().out();
    Matcher savepoint = SAVEPOINT.matcher(printed);
    if (!savepoint.find()) {
      throw new IllegalStateException("flink stop named no savepoint: " + printed);
    }
    return Path.of(savepoint.group(1));
  }

  /** When the job's latest checkpoint began; 0 unless the job is running and has one. */
  public long checkpointedMillis(PipelineJob job) {
    return runningId(job)
        .map(
            id ->
                ask("/jobs/" + id + "/checkpoints")
                    .at("/latest/completed/trigger_timestamp")
                    .asLong())
        .orElse(0L);
  }

  @Override
  public void close() {
    taskManagers.forEach(Service::close);
    jobManagers.forEach(Service::close);
    zooKeeper.close();
  }

  private Optional<String> runningId(PipelineJob job) {
    return ask("/jobs/overview")
        .path("jobs")
        .valueStream()
        .filter(listed -> listed.path("name").asText().equals(job.title()))
        .filter(listed -> listed.path("state").asText().equals("RUNNING"))
        .map(listed -> listed.path("jid").asText())
        .findAny();
  }

  private JsonNode ask(String path) {
    return restPorts.stream()
        .flatMap(port -> Stack.fetch(URI.create("http://127.0.0.1:" + port + path)).stream())
        .findFirst()
        .map(Stack::parse)
        .orElse(MissingNode.getInstance());
  }

  private Command daemon(String mainClass) {
    return flink(mainClass).args("--configDir", folder);
  }

  private Command client(String... arguments) {
    return flink("client.cli.CliFrontend").args((Object[]) arguments).env("FLINK_CONF_DIR", folder);
  }

  private Command flink(String mainClass) {
    return Jvm.command(LIB + "/*")
        .args("-Djava.io.tmpdir=" + folder.resolve("tmp"), "-Dzookeeper.admin.enableServer=false")
        // A lone JobManager never leads again if its emptied election node is removed: CURATOR-724.
        .args("-Dznode.container.checkIntervalMs=" + Integer.MAX_VALUE)
        .args("-Dorg.apache.logging.log4j.level=WARN")
        .args("--add-opens=java.base/java.lang=ALL-UNNAMED")
        .args("--add-opens=java.base/java.util=ALL-UNNAMED")
        .args("org.apache.flink." + mainClass);
  }
}
