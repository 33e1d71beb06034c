package org.laggard.analysis.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MediansTest {
  @Test
  void isTheLowerMiddleOfTheSortedValuesHoweverManyAreEqual() {
    var random = new Random(1);
    for (int size = 1; size < 300; size++) {
      double[] values = random.ints(size, 0, 1 + size % 17).asDoubleStream().toArray();
      double[] sorted = Arrays.stream(values).sorted().toArray();

      assertThat(Medians.lower(values)).isEqualTo(sorted[(size - 1) / 2]);
    }
    assertThat(Medians.lower(new double[0])).isZero();
  }
}
