package org.laggard.cli;

import java.util.List;
import org.laggard.schemas.UserError;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The {@code laggard} command. */
@Command(
    name = "laggard",
    description = "Names the rank, node or link that holds an MPI job back, while it runs.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    usageHelpAutoWidth = true,
    versionProvider = Main.Version.class)
public final class Main {
  private static final List<Class<?>> COMMANDS = List.of(RunCommand.class);

  private Main() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  public static CommandLine commandLine() {
    var line = new CommandLine(new Main());
    COMMANDS.forEach(line::addSubcommand);
    return line.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((wrong, unused) -> reportUsage(wrong))
        .setExecutionExceptionHandler((failure, command, unused) -> report(failure, command));
  }

  private static int reportUsage(ParameterException wrong) {
    CommandLine command = wrong.getCommandLine();
    command
        .getErr()
        .printf(
            "%s (see '%s --help').%n",
            wrong.getMessage(), command.getCommandSpec().qualifiedName());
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

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"laggard " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
