package org.laggard.agent.check;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.laggard.schemas.UserError;
import org.laggard.schemas.net.Programs;

/**
 * Drains and resumes a node, and leaves alone one that is out of service for anyone else's reason.
 */
record SlurmNode(String name) {
  private static final String MARK = "laggard: ";
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  /** Returns what it did, if anything. */
  Optional<String> follow(Optional<String> fault) {
    String[] seen =
        run("sinfo", "--all", "--noheader", "--Node", "--nodes=" + name, "--format=%T %E")
            .lines()
            .findFirst()
            .orElseThrow(() -> UserError.failed("Slurm has no node " + name + " in a partition."))
            .split(" ", 2);
    String reason = seen.length > 1 ? seen[1].strip() : "";
    if (fault.isPresent() && reason.equals("none")) {
      run("scontrol", "update", "nodename=" + name, "state=drain", "reason=" + MARK + fault.get());
      return Optional.of("Drained " + name + ".");
    } else if (fault.isEmpty() && seen[0].startsWith("drain") && reason.startsWith(MARK)) {
      run("scontrol", "update", "nodename=" + name, "state=undrain");
      return Optional.of("Resumed " + name + ".");
    }
    return Optional.empty();
  }

  private static String run(String... command) {
    try {
      return Programs.run(new ProcessBuilder(command), "", PATIENCE);
    } catch (IOException e) {
      throw UserError.failed("Cannot use Slurm: " + e.getMessage() + ".");
    }
  }
}
