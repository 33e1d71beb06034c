package org.laggard.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CellsTest {
  @ParameterizedTest
  @ValueSource(doubles = {0, 0.25, 1, 3, 16, 17, 1000, 8e6})
  void keepsACountWithinFourPercent(double count) {
    assertThat(stored(Cells.OPERATIONS, count)).isCloseTo(count, withinPercentage(4));
  }

  @Test
  void keepsWhatIsOutOfRangeAtItsEnd() {
    assertThat(stored(Cells.BUSY, -3)).isZero();
    assertThat(stored(Cells.BUSY, 1.5)).isOne();
    assertThat(stored(Cells.OPERATIONS, -1)).isZero();
    assertThat(stored(Cells.OPERATIONS, 1e18)).isGreaterThan(8e6);
  }

  private static double stored(int field, double value) {
    byte[] cells = new byte[2 * Cells.BYTES];
    Cells.set(cells, Cells.BYTES + field, value);
    return Cells.get(cells, Cells.BYTES + field);
  }
}
