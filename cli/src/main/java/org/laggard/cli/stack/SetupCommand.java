package org.laggard.cli.stack;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.laggard.agent.node.KernelFiles;
import org.laggard.schemas.KafkaOptions;
import org.laggard.schemas.UserError;
import org.laggard.schemas.UserFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "setup",
    description = "Makes the central host's certificate, and the one file that its nodes need.")
public final class SetupCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "NAME",
      description =
          "The name or IPv4 address by which nodes reach this host, then any that people use (default: what uname -n prints).")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--site",
      paramLabel = "DIR",
      description = "Where the files go (default: ${DEFAULT-VALUE}).")
  private Path folder = Path.of(KafkaOptions.NODE_FILE).resolveSibling("");

  @Option(
      names = "--kafka-port",
      paramLabel = "PORT",
      description = "Where the nodes send (default: ${DEFAULT-VALUE}).")
  private int kafkaPort = Addresses.KAFKA_PORT;

  @Override
  public Integer call() throws InterruptedException {
    var site = new SiteFiles(folder);
    if (site.exist()) {
      throw UserError.failed(
          "%s exists, and nodes may rely on it; to replace the certificate and the password, delete it first."
              .formatted(site.node()));
    }
    try {
      site.make(checkedNames(), kafkaPort);
    } catch (IOException e) {
      throw UserError.failed("Cannot set up " + folder + ": " + UserFiles.cause(e) + ".");
    }
    System.out.printf(
        """
        Start the service here:   systemctl enable --now laggard
        Copy to every node:       %s
        The pages will be at:     %s
        """,
        site.node(), site.pages());
    return 0;
  }

  private List<String> checkedNames() {
    if (kafkaPort < 1 || kafkaPort > 65_535) {
      throw UserError.usage("--kafka-port takes 1 to 65535, and not " + kafkaPort + ".");
    }
    List<String> all =
        new ArrayList<>(
            names.isEmpty() ? List.of(new KernelFiles(Path.of("/")).hostName()) : names);
    for (String name : all) {
      if (!name.matches("\\p{Alnum}[\\p{Alnum}.-]*")) {
        throw UserError.usage("'" + name + "' is neither a host name nor an IPv4 address.");
      }
    }
    all.addAll(List.of("localhost", "127.0.0.1"));
    return all;
  }
}
