package org.laggard.cli.stack;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.AgentSettings;
import org.laggard.agent.DataDirectory;
import org.laggard.cli.server.ServerOptions;
import org.laggard.flink.SettingsOption;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code laggard up}. */
public final class UpOptions {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "Where topics, checkpoints, history and logs are kept (default: ${DEFAULT-VALUE}).")
  Path data = DataDirectory.defaultFor("up");

  @Mixin ServerOptions server = new ServerOptions();

  @Option(
      names = "--site",
      paramLabel = "DIR",
      description =
          "Serve a cluster over TLS, with the files that 'laggard setup' made there. It starts no Prometheus, and logs to standard error.")
  private @Nullable Path siteFolder;

  @Option(
      names = "--disk-gib",
      paramLabel = "N",
      description =
          "The most that --data holds; the oldest records and reports go first (default with --site: "
              + DiskBudget.SITE_GIB
              + ").")
  private @Nullable Integer diskGib;

  @Option(
      names = "--kafka-listen",
      paramLabel = "HOST:PORT",
      description =
          "Where other agents may send samples: with no password, unless --site is given."
              + " Without either, the broker takes only this stack's own parts.")
  @Nullable String kafkaListen;

  @Option(
      names = "--prometheus-listen",
      paramLabel = "HOST:PORT",
      description = "Where Prometheus listens (default: 127.0.0.1:9090, or a free port).")
  @Nullable String prometheusListen;

  @Option(names = "--no-prometheus", description = "Start no Prometheus, even if there is one.")
  boolean noPrometheus;

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      description =
          "The cluster's name, as given to other hosts' agents (default: ${DEFAULT-VALUE}).")
  String cluster = AgentSettings.DEFAULT_CLUSTER;

  @Mixin SettingsOption config = new SettingsOption();

  @Nullable SiteFiles site() {
    return siteFolder == null ? null : new SiteFiles(siteFolder);
  }

  DiskBudget disk() {
    if (diskGib != null) {
      return DiskBudget.ofGib(diskGib);
    }
    return siteFolder == null ? DiskBudget.TRIAL : DiskBudget.ofGib(DiskBudget.SITE_GIB);
  }

  /** Fills in what a site's service needs and was not given. */
  void applySite(SiteFiles site) {
    noPrometheus = true;
    kafkaListen = kafkaListen != null ? kafkaListen : "0.0.0.0:" + site.broker().getPort();
    server.defaultTo("0.0.0.0:" + Addresses.SERVER_PORT, site.broker().getHostString(), site.key());
  }

  /** From arguments as {@code laggard up} takes them. */
  public static UpOptions parse(String... arguments) {
    return CommandLine.populateCommand(new UpOptions(), arguments);
  }
}
