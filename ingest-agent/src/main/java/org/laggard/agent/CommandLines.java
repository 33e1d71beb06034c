package org.laggard.agent;

import java.util.List;
import org.laggard.schemas.UserError;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** How the {@code laggard} command parses and fails, in the node package and the full one alike. */
public final class CommandLines {
  private CommandLines() {}

  public static CommandLine of(String description, List<Class<?>> commands) {
    CommandSpec root = CommandSpec.create().name("laggard").version("laggard " + Sampler.VERSION);
    root.scopeType(ScopeType.INHERIT).mixinStandardHelpOptions(true);
    root.usageMessage().description(description).autoWidth(true);
    var line = new CommandLine(root);
    commands.forEach(line::addSubcommand);
    return line.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((wrong, unused) -> reportUsage(wrong))
        .setExecutionExceptionHandler((failure, command, unused) -> report(failure, command));
  }

  private static int reportUsage(ParameterException wrong) {
    CommandLine command = wrong.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    command.getErr().printf("%s (see '%s --help').%n", wrong.getMessage(), name);
    return CommandLine.ExitCode.USAGE;
  }

  private static int report(Exception failure, CommandLine command) {
    if (failure instanceof UserError error) {
      command.getErr().println(error.getMessage());
      return error.exitStatus();
    }
    command.getErr().println("laggard " + command.getCommandName() + " failed: " + failure);
    return CommandLine.ExitCode.SOFTWARE;
  }
}
