package org.laggard.bench.scoreboard;

import java.util.List;

/** What a job runs. */
enum Program {
  WORKLOAD("workload"),
  /** The workload under two names, each on half of the ranks. */
  TWO_WORKLOADS("workload"),
  LAMMPS("lammps"),
  GROMACS("gromacs"),
  ESPRESSO("espresso"),
  OPENFOAM("openfoam"),
  HPCC("hpcc"),
  PYTHON("python"),
  TICKETS("field"),
  IDLE_POOL("field");

  static final List<Program> REAL = List.of(LAMMPS, GROMACS, ESPRESSO, OPENFOAM, HPCC, PYTHON);

  /** Its name in titles, and the folder of its inputs. */
  final String label;

  Program(String label) {
    this.label = label;
  }

  boolean isWorkload() {
    return this == WORKLOAD || this == TWO_WORKLOADS;
  }
}
