package org.laggard.agent;

import java.util.List;
import org.laggard.agent.check.CheckCommand;
import org.laggard.agent.doctor.DoctorCommand;
import picocli.CommandLine;

/** The {@code laggard} command of the node package. */
public final class AgentMain {
  private AgentMain() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  public static CommandLine commandLine() {
    return CommandLines.of(
        "The part of laggard that runs on a compute node.",
        List.of(AgentCommand.class, DoctorCommand.class, CheckCommand.Alone.class));
  }
}
