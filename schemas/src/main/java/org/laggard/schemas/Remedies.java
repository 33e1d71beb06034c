package org.laggard.schemas;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What the manuals of common applications say to do. Findings and verdicts share this table. */
public final class Remedies {
  /** What a remedy is for. A side is a set of ranks with a part of their own in the job. */
  public enum Topic {
    UNEVEN_WORK,
    /** It waits for the side that rank 0 belongs to. */
    IDLE_SIDE,
    /** The side that rank 0 belongs to waits for it. */
    BUSY_SIDE,
    SERIAL_SECTION,
    TOO_MANY_THREADS,
    HEAVY_OUTPUT
  }

  /** Sites add a suffix for each build, as in lmp_mpi and gmx_mpi_d. */
  private record Application(Pattern names, Map<Topic, String> remedies) {
    Application(String names, Map<Topic, String> remedies) {
      this(Pattern.compile(names), remedies);
    }

    boolean isAllOf(List<Executable> programs) {
      return !programs.isEmpty()
          && programs.stream().allMatch(program -> names.matcher(program.getName()).matches());
    }
  }

  private static final Application LAMMPS =
      new Application(
          "(lmp|lammps)([._-].*)?",
          Map.of(
              Topic.UNEVEN_WORK,
              "In LAMMPS, `balance` moves the borders between ranks to even out their atoms, and"
                  + " `fix balance` keeps doing so as the atoms move.",
              Topic.SERIAL_SECTION,
              "If that is a LAMMPS `dump`, make it less often, or put `%` in its file's name so"
                  + " that each rank writes its own part.",
              Topic.TOO_MANY_THREADS,
              "In LAMMPS, lower `-pk omp N` or OMP_NUM_THREADS until ranks times threads fit the"
                  + " node's cores.",
              Topic.HEAVY_OUTPUT,
              "In LAMMPS, raise the interval of `dump`. A `dump atom` or `dump custom` whose file"
                  + " ends in `.bin` is binary, and much quicker to write."));

  private static final Application GROMACS =
      new Application(
          "(gmx|mdrun)([._-].*)?",
          Map.of(
              Topic.UNEVEN_WORK,
              "In GROMACS, turn dynamic load balancing on with `-dlb yes`, or use `-dd` to make"
                  + " fewer domains along the direction in which the system is uneven.",
              Topic.IDLE_SIDE,
              "GROMACS's PME ranks are idle: lower `-npme`, or set it to 0 to have no separate"
                  + " ones. `gmx tune_pme` finds the fastest number.",
              Topic.BUSY_SIDE,
              "GROMACS's PME ranks hold the others back: raise `-npme`. `gmx tune_pme` finds the"
                  + " fastest number.",
              Topic.TOO_MANY_THREADS,
              "In GROMACS, lower `-ntomp` to the cores that each rank has.",
              Topic.HEAVY_OUTPUT,
              "In GROMACS, raise `nstxout`, `nstvout` and `nstfout`, or set them to 0 and keep"
                  + " compressed positions with `nstxout-compressed`."));

  private static final Application OPEN_FOAM =
      new Application(
          "\\w+Foam|foam(Multi)?Run",
          Map.of(
              Topic.UNEVEN_WORK,
              "In OpenFOAM, `decomposePar` prints each rank's cells. If they differ, try"
                  + " `method scotch` in system/decomposeParDict.",
              Topic.SERIAL_SECTION,
              "If OpenFOAM writes collated files, one rank writes for all: raise `writeInterval`,"
                  + " or decompose and run with `-fileHandler uncollated`.",
              Topic.HEAVY_OUTPUT,
              "In OpenFOAM's system/controlDict, raise `writeInterval` and set"
                  + " `writeFormat binary`."));

  private static final Application QUANTUM_ESPRESSO =
      new Application(
          "pw([._-].*)?\\.x",
          Map.of(
              Topic.UNEVEN_WORK,
              "In Quantum ESPRESSO, choose a number of pools (`-nk`) that divides the number of"
                  + " k-points. If one rank diagonalises alone, spread that over a square number of"
                  + " ranks with `-ndiag`.",
              Topic.TOO_MANY_THREADS,
              "Quantum ESPRESSO's mathematical libraries may start threads of their own: set"
                  + " OMP_NUM_THREADS=1 for every rank.",
              Topic.HEAVY_OUTPUT,
              "In Quantum ESPRESSO, `disk_io = 'low'` keeps the wavefunctions in memory until the"
                  + " end."));

  private static final Application WRF =
      new Application(
          "wrf(([._-].*)?\\.exe)?",
          Map.of(
              Topic.IDLE_SIDE,
              "WRF's quilting servers are idle, as they are between outputs. If they take many"
                  + " cores, lower `nio_tasks_per_group` or `nio_groups`.",
              Topic.BUSY_SIDE,
              "WRF's quilting servers hold the others back: raise `nio_groups` or"
                  + " `nio_tasks_per_group`, or write less often with `history_interval`.",
              Topic.SERIAL_SECTION,
              "If that is WRF's output, hand it to quilting servers with `nio_tasks_per_group`, or"
                  + " write through PnetCDF with `io_form_history = 11`.",
              Topic.HEAVY_OUTPUT,
              "In WRF's namelist.input, raise `history_interval` and `restart_interval`."));

  private static final String IDLE_WORKERS =
      "If this is an mpi4py.futures pool, its workers are idle whenever no task is waiting: `submit` the next"
          + " tasks before working on the results, or take those with `map(unordered=True)`.";

  /** A Python program goes by its script's name, or by the interpreter's if it has no script. */
  private static final Application MPI4PY =
      new Application(
          ".*\\.py|(python|pypy)[\\d.]*",
          Map.of(
              Topic.UNEVEN_WORK,
              "With mpi4py.futures, make more tasks than workers, and keep the `chunksize` of `map`"
                  + " small.",
              Topic.IDLE_SIDE,
              IDLE_WORKERS,
              Topic.SERIAL_SECTION,
              IDLE_WORKERS));

  /** Python is first, as gmx_analysis.py is no build of GROMACS. */
  private static final List<Application> APPLICATIONS =
      List.of(MPI4PY, LAMMPS, GROMACS, OPEN_FOAM, QUANTUM_ESPRESSO, WRF);

  private Remedies() {}

  /** None where different applications share the job, as any of them may be the one meant. */
  public static Optional<String> of(Software software, Topic topic) {
    return APPLICATIONS.stream()
        .filter(application -> application.isAllOf(software.getExecutables()))
        .findFirst()
        .map(application -> application.remedies().get(topic));
  }
}
