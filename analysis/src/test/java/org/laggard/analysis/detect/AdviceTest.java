package org.laggard.analysis.detect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.schemas.Executable;
import org.laggard.schemas.Remedies.Topic;
import org.laggard.schemas.Software;

class AdviceTest {
  @ParameterizedTest
  @CsvSource({
    "lmp, UNEVEN_WORK, `fix balance`",
    "lmp_mpi, SERIAL_SECTION, `dump`",
    "lmp_intel_cpu_intelmpi, TOO_MANY_THREADS, -pk omp",
    "gmx_mpi, IDLE_SIDE, PME ranks are idle: lower `-npme`",
    "gmx_mpi_d, BUSY_SIDE, PME ranks hold the others back: raise `-npme`",
    "mdrun_mpi, TOO_MANY_THREADS, -ntomp",
    "simpleFoam, UNEVEN_WORK, decomposeParDict",
    "foamRun, SERIAL_SECTION, uncollated",
    "pw.x, UNEVEN_WORK, -nk",
    "wrf.exe, BUSY_SIDE, quilting servers hold the others back",
    "lmp_sweep.py, SERIAL_SECTION, mpi4py.futures",
    "python3.11, IDLE_SIDE, mpi4py.futures"
  })
  void leadsWithTheApplicationsOwnRemedy(String program, Topic topic, String remedy) {
    assertThat(advice(program, topic)).contains(remedy).endsWith(". General.");
  }

  @ParameterizedTest
  @CsvSource({
    "hpcc, UNEVEN_WORK",
    "lmpar, UNEVEN_WORK",
    "pw2wannier90.x, UNEVEN_WORK",
    "lmp, IDLE_SIDE",
    "wrf.exe ocean, BUSY_SIDE",
    "'', UNEVEN_WORK"
  })
  void givesOnlyTheGeneralOneOtherwise(String programs, Topic topic) {
    assertThat(advice(programs, topic)).isEqualTo("General.");
  }

  private static String advice(String programs, Topic topic) {
    var executables =
        Arrays.stream(programs.split(" "))
            .filter(name -> !name.isEmpty())
            .map(name -> new Executable(name, "/opt/" + name, null))
            .toList();
    return Advice.byApplication(
        Software.newBuilder().setExecutables(executables).build(), topic, "General.");
  }
}
