package org.laggard.bench.scoreboard;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an application measured of itself.
 *
 * @param loadBalance the ranks' mean time of work over the greatest
 * @param serialShare of the job's time, in which one rank worked alone
 * @param imbalanceShare of the job's time, in which ranks waited for busier ones
 */
record Timers(
    @Nullable Double loadBalance, @Nullable Double serialShare, @Nullable Double imbalanceShare) {
  /** Of two ranks, one then works a sixth longer than the other. */
  private static final double UNEVEN = 0.93;

  private static final double SERIAL = 0.2;

  /** hpcc tells the time in whole seconds, which make a share of less than this mere chance. */
  private static final int LEAST_HPCC_SECONDS = 10;

  boolean showImbalance() {
    return (loadBalance != null && loadBalance <= UNEVEN)
        || (imbalanceShare != null && imbalanceShare >= 1 - UNEVEN);
  }

  boolean showSerialSection() {
    return serialShare != null && serialShare >= SERIAL;
  }

  /** Every part of its timing breakdown is work, but for "Comm" and "Other". */
  static Timers ofLammps(String log) {
    Matcher part =
        Pattern.compile(
                "(?m)^(Pair|Bond|Kspace|Neigh|Output|Modify) *\\| *(\\S+) *\\| *(\\S+) *\\| *(\\S+)")
            .matcher(log);
    double loop = number(log, "Loop time of (\\S+)");
    double mean = 0;
    double most = 0;
    double writingAlone = 0;
    while (part.find()) {
      mean += Double.parseDouble(part.group(3));
      most += Double.parseDouble(part.group(4));
      if (part.group(1).equals("Output")) {
        writingAlone = Double.parseDouble(part.group(4)) - Double.parseDouble(part.group(2));
      }
    }
    return new Timers(mean / most, writingAlone / loop, null);
  }

  /** Of two ranks: either both have particles, or one has those and the other the mesh. */
  static Timers ofGromacs(String log) {
    if (!log.contains("PME wait for PP")) {
      return new Timers(null, null, number(log, "waiting due to load imbalance: (\\S+)%") / 100);
    }
    // An earlier table has a total too, of operations.
    double total = number(log.substring(log.indexOf("PME wait for PP")), "(?m)^ Total +(\\S+)");
    double mesh = total - number(log, "PME wait for PP \\* +(\\S+)");
    double particles = total - number(log, "Wait \\+ Recv. PME F +\\d+ +\\d+ +\\d+ +(\\S+)");
    return new Timers((mesh + particles) / 2 / Math.max(mesh, particles), null, null);
  }

  /**
   * Of two ranks, the second waits while the first diagonalises, and between the timed phases,
   * where the first writes the state. That overstates the wait by the little that both do there.
   */
  static Timers ofEspresso(String output) {
    double total = wallSeconds(output, "PWSCF");
    double timed =
        Stream.of("init_run", "electrons", "update_pot", "forces")
            .mapToDouble(clock -> wallSeconds(output, clock))
            .sum();
    double alone = wallSeconds(output, "rdiaghg") + total - timed;
    return new Timers(null, null, alone / total / 2);
  }

  /** Quantum ESPRESSO writes "9.32s" or "4m21.50s", and leaves out a clock that never ran. */
  private static double wallSeconds(String output, String clock) {
    Matcher wall =
        Pattern.compile("(?m)^ +" + clock + " +:.* CPU +(?:(\\d+)m *)?(\\S+)s WALL")
            .matcher(output);
    if (!wall.find()) {
      return 0;
    }
    int minutes = wall.group(1) == null ? 0 : Integer.parseInt(wall.group(1));
    return 60 * minutes + Double.parseDouble(wall.group(2));
  }

  /** The greatest share that its "Single" sections had of the job so far. */
  static Timers ofHpcc(String report) {
    Matcher section =
        Pattern.compile("Current time \\((\\d+)\\).*\\s+End of (\\w+) section").matcher(report);
    double start = number(report, "Current time \\((\\d+)\\)");
    double elapsed = 0;
    double alone = 0;
    double share = 0;
    while (section.find()) {
      double end = Double.parseDouble(section.group(1)) - start;
      alone += section.group(2).startsWith("Single") ? end - elapsed : 0;
      elapsed = end;
      share = Math.max(share, alone / Math.max(elapsed, LEAST_HPCC_SECONDS));
    }
    return new Timers(null, share, null);
  }

  static Timers ofPython(String output) {
    return new Timers(
        number(output, "busy: mean (\\S+)") / number(output, "busy: .* max (\\S+)"),
        number(output, "alone: (\\S+)") / number(output, "alone: .* of (\\S+)"),
        null);
  }

  private static double number(String text, String pattern) {
    Matcher found = Pattern.compile(pattern).matcher(text);
    if (!found.find()) {
      throw new IllegalStateException("Its timers have no '" + pattern + "'");
    }
    return Double.parseDouble(found.group(1));
  }
}
