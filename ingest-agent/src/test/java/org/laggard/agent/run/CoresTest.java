package org.laggard.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.agent.node.ProcessFacts;
import org.laggard.schemas.ProcessState;

class CoresTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          helper threads and a wide mask | ''  | ''   | 3  | 1 | 64 | 1
          OpenMP                         | ''  | 10,2 | 12 | 1 | 64 | 10
          OpenMP set but not used        | ''  | 10   | 3  | 1 | 64 | 1
          threads confined by the mask   | ''  | 10   | 12 | 9 | 3  | 3
          busy threads of any kind       | ''  | ''   | 9  | 6 | 64 | 6
          reserved by Slurm              | 8   | 2    | 4  | 2 | 64 | 8
          nonsense in the environment    | -4  | many | 1  | 1 | 1  | 1
          """)
  void standsFor(
      String why, String slurm, String openMp, int threads, int busy, int allowed, int cores) {
    var declared =
        Cores.declaredIn(Map.of("env.SLURM_CPUS_PER_TASK", slurm, "env.OMP_NUM_THREADS", openMp));
    var process = new ProcessFacts(ProcessState.RUNNING, 0L, 0L, 0L, threads, busy, null);

    assertThat(declared.of(process, allowed)).isEqualTo(cores);
  }

  @Test
  void goesByTheEnvironmentForARankThatWasNeverSeenAlive() {
    assertThat(new Cores(0, 10, null).of(ProcessFacts.UNKNOWN, 64)).isEqualTo(10);
    assertThat(new Cores(0, 1000, null).of(ProcessFacts.UNKNOWN, 64)).isEqualTo(64);
  }
}
