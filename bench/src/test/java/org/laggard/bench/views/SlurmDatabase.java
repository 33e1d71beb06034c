package org.laggard.bench.views;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.laggard.agent.support.Command;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.schemas.PrivateFiles;

/** A real slurmdbd and MariaDB on n1. */
final class SlurmDatabase implements AutoCloseable {
  private static final String CONFIGURATION =
      """
      AuthType=auth/munge
      DbdHost=n1
      SlurmUser=root
      PidFile=%s/slurmdbd.pid
      StorageType=accounting_storage/mysql
      StorageHost=127.0.0.1
      StorageUser=root
      """;

  private final Command.Running database;
  private final Command.Running daemon;

  /** The folder is that of slurm.conf. */
  SlurmDatabase(TestCluster cluster, Path folder) throws IOException {
    Path data = Files.createDirectories(folder.resolve("database"));
    Path socket = folder.resolve("database.socket");
    Command mariadb =
        Command.of(
                "/usr/sbin/mariadbd",
                "--no-defaults",
                "--user=root",
                "--datadir=" + data,
                "--socket=" + socket)
            .args(
                "--bind-address=127.0.0.1",
                "--skip-grant-tables",
                "--innodb-flush-log-at-trx-commit=0");
    database = cluster.on("n1", mariadb).start();
    await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(socket));
    PrivateFiles.write(folder.resolve("slurmdbd.conf"), CONFIGURATION.formatted(folder));
    daemon =
        cluster
            .on(
                "n1",
                Command.of("/usr/sbin/slurmdbd", "-D")
                    .env("SLURM_CONF", folder.resolve("slurm.conf")))
            .start();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> cluster.on("n1", Command.of("ss", "-ltn")).run().out().contains(":6819"));
  }

  void signal(String name) {
    Command.of("kill", "-" + name, daemon.process().pid()).run().orThrow();
  }

  @Override
  public void close() {
    daemon.close();
    database.close();
  }
}
