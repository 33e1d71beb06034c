package org.laggard.agent.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.node.KernelFiles;
import org.laggard.schemas.UserError;
import org.laggard.schemas.net.Transport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A health check. A server that cannot tell takes no node out of service, and puts none back. */
@Command(
    name = "check",
    description = "Fails if this host is a bad node. For NHC, or for Slurm's HealthCheckProgram.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class CheckCommand implements Callable<Integer> {
  @Parameters(arity = "0..1", paramLabel = "HOST", description = "By default this one.")
  private @Nullable String host;

  @Option(
      names = "--drain",
      description = "Drain a bad node in Slurm, and resume it once it is cleared.")
  private boolean drain;

  @Spec private CommandSpec spec;

  /** The node package has no other command about nodes. */
  @Command(name = "nodes", description = "Checks this host.", subcommands = CheckCommand.class)
  public static final class Alone {}

  @Override
  public Integer call() {
    String name =
        host != null
            ? host
            : System.getenv()
                .getOrDefault("SLURMD_NODENAME", new KernelFiles(Path.of("/")).hostName());
    if (!name.matches("\\w[\\w.-]{0,254}")) {
      throw UserError.usage("Give one host's name, as `laggard nodes` spells it.");
    }
    Optional<String> fault;
    try {
      fault = ask(name);
    } catch (UserError | IOException e) {
      spec.commandLine().getErr().println("Not checked: " + e.getMessage());
      return 0;
    }
    fault.ifPresent(spec.commandLine().getOut()::println);
    if (drain) {
      new SlurmNode(name.replaceFirst("\\..*", ""))
          .follow(fault)
          .ifPresent(spec.commandLine().getErr()::println);
    }
    return fault.isPresent() ? 1 : 0;
  }

  private static Optional<String> ask(String host) throws IOException {
    Transport.Answer answer =
        Transport.from(System.getenv()).send("GET", "nodes/" + host + "/check", null);
    JsonNode verdict = new ObjectMapper().readTree(answer.body());
    if (!verdict.path("fit").isBoolean()) {
      throw UserError.failed(
          verdict.path("error").asText("What answers at LAGGARD_URL is not a laggard server."));
    }
    return verdict.path("fit").asBoolean()
        ? Optional.empty()
        : Optional.of(verdict.path("reason").asText());
  }
}
