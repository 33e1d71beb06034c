package org.laggard.cli;

import java.util.List;
import org.laggard.agent.AgentCommand;
import org.laggard.cli.report.CapacityCommand;
import org.laggard.cli.report.CompareCommand;
import org.laggard.cli.report.JobsCommand;
import org.laggard.cli.report.NodesCommand;
import org.laggard.cli.report.ReportCommand;
import org.laggard.cli.stack.PipelineCommand;
import org.laggard.cli.stack.UpCommand;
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
  private static final List<Class<?>> COMMANDS =
      List.of(
          UpCommand.class,
          RunCommand.class,
          JobsCommand.class,
          ReportCommand.class,
          CompareCommand.class,
          NodesCommand.class,
          CapacityCommand.class,
          AgentCommand.class,
          PipelineCommand.class);

  private Main() {}

  public static void main(String[] args) {
    // Reading every command's options takes longer than some commands do.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                type -> args.length > 0 && type.getAnnotation(Command.class).name().equals(args[0]))
            .toList();
    System.exit(commandLine(named.isEmpty() ? COMMANDS : named).execute(args));
  }

  public static CommandLine commandLine() {
    return commandLine(COMMANDS);
  }

  private static CommandLine commandLine(List<Class<?>> commands) {
    var line = new CommandLine(new Main());
    commands.forEach(line::addSubcommand);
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
