package org.laggard.cli.demo;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.UserError;

/**
 * Something the demo can show.
 *
 * @param expected the finding that its fault should raise; null where there is no fault
 * @param lesson what to look for in the report, which is printed only where there is a lesson
 */
record DemoScenario(
    String name,
    String story,
    List<DemoJob> jobs,
    @Nullable FindingKind expected,
    @Nullable String lesson) {

  /** Runs {@code program}.c, one of this package's resources. */
  record DemoJob(String name, String program, int ranks, List<String> arguments, Launch launch) {}

  enum Launch {
    PLAIN,
    /** With ROMIO, which heeds the hints on collective buffering. */
    ROMIO,
    /** Across pretended hosts, one of which is slow to reach. */
    SLOW_HOP
  }

  static final List<DemoScenario> TOUR =
      List.of(
          fault("healthy", 4, null, "Ranks share their work evenly."),
          fault(
              "slow-rank", 4, FindingKind.STRAGGLER, "After 8 s, one rank becomes twice as slow."),
          fault("slow-start", 4, FindingKind.SLOW_INIT, "Rank 1 comes 7 s late to MPI_Init."),
          fault(
              "slow-transfers",
              2,
              FindingKind.SLOW_TRANSFER,
              "After 8 s, every transfer slows down."));

  static final List<DemoScenario> CASES =
      List.of(
          new DemoScenario(
              "case-0",
              "How can transfers take 61 hours in a job of 3?",
              List.of(job("case-0", "many-transfers", 4)),
              null,
              "A profiler's time is summed over ranks. The table by message size gives the time of one"
                  + " transfer and of one rank first, and the sum last."),
          new DemoScenario(
              "case-1",
              "Why is nearly all MPI time spent in messages of 0 bytes?",
              List.of(job("case-1", "empty-messages", 4)),
              null,
              "Some profilers book every receive as 0 bytes. Here a receive has the size that arrived,"
                  + " the truly empty messages have their own rows, and traffic is split by whether it"
                  + " left the node."),
          new DemoScenario(
              "case-2",
              "Is a collective write better when all ranks take the same time?",
              List.of(
                  new DemoJob("case-2-direct", "write", 4, List.of("direct"), Launch.ROMIO),
                  new DemoJob("case-2-buffered", "write", 4, List.of("buffered"), Launch.ROMIO)),
              null,
              "A collective write ends with its slowest rank, so compare the two runs by that rank and"
                  + " not by how even they look."),
          new DemoScenario(
              "case-3",
              "Why is a ring slower with a loop of MPI_Test than with MPI_Wait?",
              List.of(job("case-3", "ring", 2)),
              FindingKind.POLLING,
              "A polling loop is waiting, the gaps between its tests included. The table by message"
                  + " size keeps transfers apart by how they complete. Polling slows them only where the"
                  + " loop keeps a core that another rank needs; with a core each, it just burns it."),
          new DemoScenario(
              "case-4",
              "Why does 'mpirun hostname' take so long on a few more nodes?",
              List.of(new DemoJob("case-4", "hostname", 4, List.of(), Launch.SLOW_HOP)),
              FindingKind.SLOW_LAUNCH,
              "This job never calls MPI_Init, so only the launcher's own timing can show which host"
                  + " held it up. The hosts are pretended: all run on this machine."));

  static DemoScenario named(String name) {
    return all().stream()
        .filter(scenario -> scenario.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                UserError.usage(
                    "There is no demo named '" + name + "'; 'laggard demo --list' shows them."));
  }

  static List<DemoScenario> all() {
    return Stream.concat(TOUR.stream(), CASES.stream()).toList();
  }

  private static DemoScenario fault(
      String name, int ranks, @Nullable FindingKind expected, String story) {
    return new DemoScenario(name, story, List.of(job(name, name, ranks)), expected, null);
  }

  private static DemoJob job(String name, String program, int ranks) {
    return new DemoJob(name, program, ranks, List.of(), Launch.PLAIN);
  }
}
