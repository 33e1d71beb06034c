package org.laggard.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.laggard.agent.support.Command;
import org.laggard.bench.cluster.TestCluster;

/** A fresh host that systemd boots, in a container on one of the test cluster's links. */
final class Machine implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** systemd gets a control group of its own, and /tmp is noexec, as on a hardened host. */
  private static final String BOOT =
      """
      mount -t tmpfs run /run
      mount -t cgroup2 groups /sys/fs/cgroup
      mkdir -p "/sys/fs/cgroup/$2"
      echo $$ >"/sys/fs/cgroup/$2/cgroup.procs"
      mount -t overlay -o "lowerdir=$0,upperdir=$1/disk,workdir=$1/work" overlay "$1/root"
      SYSTEMD_NSPAWN_UNIFIED_HIERARCHY=1 exec systemd-nspawn --boot --directory "$1/root" --machine "$3" \\
        --register=no --keep-unit --console=pipe --link-journal=no --resolv-conf=off --timezone=off \\
        --tmpfs=/tmp:mode=1777,noexec --capability=CAP_PERFMON --system-call-filter=perf_event_open --bind="$4:/home/user"
      """;

  private final Command boot;
  private final String group = "laggard-check-" + UUID.randomUUID();
  private Command.Running running;

  /** {@code image} is only read. {@code home} is the user's, shared as at a site. */
  Machine(String name, TestCluster cluster, String link, Path image, Path folder, Path home)
      throws IOException {
    Path disk = Files.createDirectories(folder.resolve("disk"));
    Files.createDirectories(folder.resolve("work"));
    Files.createDirectories(folder.resolve("root"));
    Files.writeString(Files.createDirectory(disk.resolve("etc")).resolve("hostname"), name + "\n");
    boot =
        cluster.on(
            link,
            Command.of("unshare", "--mount", "sh", "-ec", BOOT, image, folder, group, name, home));
    powerOn();
  }

  /** As root, with the environment of a login. Returns what it printed. */
  String run(String script) {
    return shell("root", script).run().orThrow().out();
  }

  Command shell(String user, String script) {
    return Command.of(
        "nsenter",
        "--all",
        "--target",
        init().orElseThrow().pid(),
        "runuser",
        "--login",
        user,
        "--command",
        script);
  }

  void put(Path file, String path) throws IOException {
    Files.copy(file, Path.of("/proc/" + init().orElseThrow().pid() + "/root" + path));
  }

  void reboot() {
    powerOff();
    powerOn();
  }

  void powerOn() {
    running = boot.start();
    await()
        .atMost(PATIENCE)
        .failFast(() -> assertThat(running.process().isAlive()).as(running::err).isTrue())
        .ignoreExceptions()
        .until(
            () ->
                shell("root", "systemctl is-system-running")
                    .run()
                    .out()
                    .matches("running\n|degraded\n"));
  }

  /** systemd-nspawn answers SIGTERM with an orderly shutdown. */
  void powerOff() {
    running.process().destroy();
    running.hasEndedWithin(PATIENCE);
    running.close();
    String remove =
        "mount -t cgroup2 groups /sys/fs/cgroup; find /sys/fs/cgroup/$0 -depth -type d -delete";
    Command.of("unshare", "--mount", "sh", "-c", remove, group).run();
  }

  @Override
  public void close() {
    powerOff();
  }

  private Optional<ProcessHandle> init() {
    return running.process().children().findFirst();
  }
}
