package org.laggard.cli.stack;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.schemas.UserError;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "up",
    description = "Runs the broker, Flink, the server and this host's agent, in the foreground.")
public final class UpCommand implements Callable<Integer> {
  @Mixin private UpOptions options = new UpOptions();

  @SuppressWarnings("NullAway.Init")
  @Spec
  private CommandSpec spec;

  @Override
  public Integer call() throws InterruptedException {
    PrintWriter console = spec.commandLine().getErr();
    var probes = ProbeDirectory.locate();
    try (var stack = LocalStack.start(options, probes, console::println)) {
      console.printf(
          """
          laggard is ready at %s
            Kafka       %s
            Prometheus  %s
            Watching    %s
            Log         %s
          """,
          stack.url(), stack.kafkaStatus(), stack.prometheusStatus(), probes, stack.log());
      stack.tokenAdvice().ifPresent(console::println);
      console.println("Watch a job with: laggard run -- mpirun ...\nStop with Ctrl-C.");
      throw UserError.failed(stack.awaitFailure());
    }
  }
}
