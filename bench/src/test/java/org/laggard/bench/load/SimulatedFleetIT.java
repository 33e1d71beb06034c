package org.laggard.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SimulatedFleetIT {
  @Test
  void findsEveryPlantedFaultInABacklogOfManyPartitions() throws Exception {
    CatchUp result = CatchUp.measure(new Fleet("job", 100, 15, 1), 2);

    assertThat(result.verdicts().planted()).isGreaterThan(1);
    assertThat(result.verdicts().missed()).isEmpty();
    assertThat(result.verdicts().unfounded()).isEmpty();
  }
}
