package org.laggard.cli;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Describes {@code laggard run} for help and completion. The start script hands that command to the
 * native {@code laggard-run}, so that a launch waits for no JVM.
 */
@Command(name = "run", description = "Runs a launcher with the probe and launch timing.")
final class RunCommand {
  @Option(names = "--job", paramLabel = "NAME", description = "The job's name in reports.")
  String job = "";

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "The launcher and its arguments.")
  List<String> command = List.of();
}
