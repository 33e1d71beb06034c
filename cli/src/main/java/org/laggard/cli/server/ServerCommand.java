package org.laggard.cli.server;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.laggard.agent.DataDirectory;
import org.laggard.schemas.KafkaOptions;
import org.laggard.server.Server;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "server",
    description = "Keeps the history, and serves metrics, JSON and pages, in the foreground.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ServerCommand implements Callable<Integer> {
  @Mixin private KafkaOptions kafka = new KafkaOptions();

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where the ledger is kept (default: ${DEFAULT-VALUE}).")
  private Path data = DataDirectory.defaultFor("server");

  @Mixin private ServerOptions options = new ServerOptions();

  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws InterruptedException {
    var settings = options.settings(kafka.settings().properties(), data, false);
    Server server = Server.start(settings);
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    spec.commandLine().getErr().printf("Serving %s, with the ledger in %s.%n", server.url(), data);
    Path tokenFile = settings.http().tokenFile();
    if (tokenFile != null) {
      spec.commandLine().getErr().println(ServerOptions.tokenAdvice(tokenFile));
    }
    Thread.currentThread().join();
    return 0;
  }
}
