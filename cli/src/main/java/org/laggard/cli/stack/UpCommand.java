package org.laggard.cli.stack;

import java.io.PrintStream;
import java.util.concurrent.Callable;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.schemas.UserError;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "up",
    description = "Runs the broker, Flink, the server and this host's agent, in the foreground.")
public final class UpCommand implements Callable<Integer> {
  @Mixin private UpOptions options = new UpOptions();

  @Override
  public Integer call() throws InterruptedException {
    PrintStream console = System.err;
    var probes = ProbeDirectory.locate();
    try (var stack = LocalStack.start(options, probes, console::println)) {
      console.print(stack.summary(probes));
      if (options.site() == null) {
        console.println("Watch a job with: laggard run -- mpirun ...\nStop with Ctrl-C.");
      }
      throw UserError.failed(stack.awaitFailure());
    }
  }
}
