package org.laggard.server.slurm;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Who coordinates which accounts, with those below them. */
public final class Coordinators {
  private Coordinators() {}

  public static Map<String, List<String>> read(SlurmTools tools) throws IOException {
    return tools
        .run(
            "sacctmgr",
            "--noheader",
            "--parsable2",
            "list",
            "users",
            "withcoord",
            "format=User,Coordinators")
        .lines()
        .map(line -> line.split("\\|", -1))
        .filter(fields -> fields.length == 2 && !fields[1].isEmpty())
        .collect(
            Collectors.toMap(
                fields -> fields[0],
                fields -> List.of(fields[1].split(",", -1)),
                (one, same) -> one));
  }
}
