package org.laggard.server.slurm;

import java.io.IOException;
import java.time.Duration;
import org.laggard.schemas.net.Programs;

/** Slurm's commands. A failure's message says what went wrong. */
@FunctionalInterface
public interface SlurmTools {
  SlurmTools INSTALLED =
      command -> {
        var process = new ProcessBuilder(command);
        // A site's own defaults would change what is printed.
        process.environment().keySet().removeIf(name -> name.matches("(SACCT|SINFO|SCONTROL)_.*"));
        process.environment().put("SLURM_TIME_FORMAT", "%s");
        return Programs.run(process, "", Duration.ofSeconds(60));
      };

  String run(String... command) throws IOException;
}
