package org.laggard.cli;

import java.util.List;
import org.laggard.agent.AgentCommand;
import org.laggard.agent.CommandLines;
import org.laggard.agent.doctor.DoctorCommand;
import org.laggard.cli.demo.DemoCommand;
import org.laggard.cli.explain.ExplainCommand;
import org.laggard.cli.report.CapacityCommand;
import org.laggard.cli.report.CompareCommand;
import org.laggard.cli.report.JobsCommand;
import org.laggard.cli.report.NodesCommand;
import org.laggard.cli.report.ReportCommand;
import org.laggard.cli.report.StacksCommand;
import org.laggard.cli.report.SummaryCommand;
import org.laggard.cli.server.BackupCommand;
import org.laggard.cli.server.MonitoringCommand;
import org.laggard.cli.server.ServerCommand;
import org.laggard.cli.stack.MoveCommand;
import org.laggard.cli.stack.PipelineCommand;
import org.laggard.cli.stack.SetupCommand;
import org.laggard.cli.stack.UpCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code laggard} command. */
public final class Main {
  private static final String DESCRIPTION =
      "Names the rank, node or link that holds an MPI job back, while it runs.";
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          UpCommand.class,
          SetupCommand.class,
          RunCommand.class,
          JobsCommand.class,
          ReportCommand.class,
          SummaryCommand.class,
          StacksCommand.class,
          CompareCommand.class,
          NodesCommand.class,
          CapacityCommand.class,
          ExplainCommand.class,
          DoctorCommand.class,
          AgentCommand.class,
          PipelineCommand.class,
          ServerCommand.class,
          BackupCommand.class,
          MoveCommand.class,
          MonitoringCommand.class,
          CompletionCommand.class);

  private Main() {}

  public static void main(String[] args) {
    // Reading every command's options takes longer than some commands do.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                type -> args.length > 0 && type.getAnnotation(Command.class).name().equals(args[0]))
            .toList();
    System.exit(CommandLines.of(DESCRIPTION, named.isEmpty() ? COMMANDS : named).execute(args));
  }

  public static CommandLine commandLine() {
    return CommandLines.of(DESCRIPTION, COMMANDS);
  }
}
