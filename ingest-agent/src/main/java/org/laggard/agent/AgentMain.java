package org.laggard.agent;

import java.util.List;
import org.laggard.agent.doctor.DoctorCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code laggard} command of the node package. */
@Command(
    name = "laggard",
    description = "The part of laggard that runs on a compute node.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    usageHelpAutoWidth = true,
    versionProvider = CommandLines.Version.class)
public final class AgentMain {
  private AgentMain() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  public static CommandLine commandLine() {
    return CommandLines.of(new AgentMain(), List.of(AgentCommand.class, DoctorCommand.class));
  }
}
