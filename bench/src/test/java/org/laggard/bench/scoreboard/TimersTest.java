package org.laggard.bench.scoreboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class TimersTest {
  @Test
  void leavesLammpsWaitingOutOfItsWork() {
    String log =
        """
        Loop time of 40 on 2 procs for 3000 steps with 16000 atoms
        Pair    | 0          | 15         | 30         | 200.1 | 37.50
        Neigh   | 0          | 3          | 6          |  90.0 |  7.50
        Comm    | 0.5        | 20         | 39.5       | 300.0 | 50.00
        Output  | 0          | 2          | 4          |  50.0 |  5.00
        """;
    assertThat(Timers.ofLammps(log)).isEqualTo(new Timers(0.5, 0.1, null));
  }

  @Test
  void readsGromacsWithAndWithoutARankForTheMesh() {
    String shared = " Part of the total run time spent waiting due to load imbalance: 12.0%.";
    String apart =
        """
         Total                                                150000.000   100.0
         PME wait for PP *                              8.000         19.500  40.0
         Wait + Recv. PME F     1    1        481       0.000          0.000   0.0
         Total                                         10.000         48.800 100.0
        """;
    assertThat(Timers.ofGromacs(shared).imbalanceShare()).isCloseTo(0.12, within(1e-9));
    assertThat(Timers.ofGromacs(apart).loadBalance()).isCloseTo(0.6, within(1e-9));
  }

  @Test
  void takesEspressosDiagonalisationAndUntimedWorkAsTheFirstRanks() {
    String output =
        """
             init_run     :      0.50s CPU      1.00s WALL (       1 calls)
             electrons    :     80.00s CPU    100.00s WALL (      90 calls)
             forces       :      8.00s CPU      9.00s WALL (      89 calls)
             rdiaghg      :      9.00s CPU     10.00s WALL (    3000 calls)
             PWSCF        :   1m40.00s CPU   2m 5.00s WALL
        """;
    assertThat(Timers.ofEspresso(output).imbalanceShare()).isCloseTo(0.1, within(1e-9));
  }

  @Test
  void takesTheGreatestShareOfHpccsSingleSections() {
    String report =
        """
        Current time (100) is then

        Current time (115) is then

        End of StarDGEMM section.
        Current time (120) is then

        End of SingleDGEMM section.
        Current time (200) is then

        End of HPL section.
        """;
    assertThat(Timers.ofHpcc(report).serialShare()).isEqualTo(0.25);
  }

  @Test
  void refusesAnOutputWithoutTimers() {
    assertThatThrownBy(() -> Timers.ofPython("step 50")).isInstanceOf(IllegalStateException.class);
  }
}
