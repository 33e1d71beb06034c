package org.laggard.bench.scoreboard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a job's ranks among the processes that its launcher started. */
final class Ranks {
  private static final Pattern RANK = Pattern.compile("\0OMPI_COMM_WORLD_RANK=(\\d+)\0");

  /** Open MPI loads this in MPI_Init. */
  private static final String MESSAGE_LAYER = "mca_pml_ob1";

  private Ranks() {}

  /** The process ids, by rank, of those that have got into MPI_Init. */
  static Map<Integer, Long> of(Process launcher) {
    Map<Integer, Long> pids = new TreeMap<>();
    for (ProcessHandle process : launcher.descendants().toList()) {
      Matcher rank = RANK.matcher("\0" + read(process, "environ"));
      if (rank.find() && read(process, "maps").contains(MESSAGE_LAYER)) {
        pids.put(Integer.parseInt(rank.group(1)), process.pid());
      }
    }
    return pids;
  }

  private static String read(ProcessHandle process, String file) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(process.pid()), file), ISO_8859_1);
    } catch (IOException e) {
      // It has ended since it was listed.
      return "";
    }
  }
}
