package org.laggard.analysis.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.laggard.schemas.Baseline;
import org.laggard.schemas.state.BaselineUpdate;

class BaselinesTest {
  private static BaselineUpdate run(int number) {
    return new BaselineUpdate(
        "key", "run-" + number, (long) number, Map.of("seconds", (double) number));
  }

  @Test
  void learnsFromAReplayedRunOnce() {
    Baseline once = Baselines.learn(null, run(1));

    assertThat(Baselines.learn(once, run(1))).isSameAs(once);
  }

  @Test
  void keepsOnlyTheLatestRuns() {
    Baseline baseline = null;
    for (int number = 1; number <= 20; number++) {
      baseline = Baselines.learn(baseline, run(number));
    }

    assertThat(baseline.getMeasures().get("seconds")).hasSize(9).startsWith(12.0).endsWith(20.0);
  }
}
