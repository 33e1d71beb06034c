package org.laggard.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitsTest {
  @ParameterizedTest
  @CsvSource({
    "0,0 s",
    "7.6e-8,76 ns",
    "0.0007608,761 µs",
    "0.99999,1 s",
    "431.02,431 s",
    "900,15 min",
    "220680,61.3 h"
  })
  void writesADurationInTheUnitThatSuitsIt(double seconds, String text) {
    assertThat(Units.seconds(seconds)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({"0,0 B", "999,999 B", "589824,590 kB", "999999,1 MB", "1.71e14,171 TB"})
  void writesBytesInPowersOfTen(double bytes, String text) {
    assertThat(Units.bytes(bytes)).isEqualTo(text);
  }

  @Test
  void keepsADecimalOnlyInSmallPercentages() {
    assertThat(List.of(Units.percent(0.04), Units.percent(0.667), Units.percent(0)))
        .containsExactly("4.0%", "67%", "0%");
  }

  @Test
  void shortensALongList() {
    assertThat(Units.list(List.of("n1"))).isEqualTo("n1");
    assertThat(Units.list(List.of(1, 2, 3))).isEqualTo("1, 2 and 3");
    assertThat(Units.list(List.of(1, 2, 3, 4, 5, 6))).isEqualTo("1, 2, 3, 4 and 2 more");
  }

  @Test
  void sizeClassesMeetWithoutGaps() {
    assertThat(Units.maxBytes(0)).isZero();
    for (int sizeClass = 1; sizeClass < 64; sizeClass++) {
      assertThat(Units.minBytes(sizeClass)).isEqualTo(Units.maxBytes(sizeClass - 1) + 1);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"11412.5|11,412.5", "1200|1,200", "65.98|65.98", "38.5312|38.53", "1.2345|1.23"})
  void keepsTheDigitsThatAToolPrinted(double value, String text) {
    assertThat(Units.precise(value)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"0|0 B", "35512|35,512 B", "262144|256 KiB", "4194304|4 MiB"})
  void writesAMessageSizeExactly(long bytes, String text) {
    assertThat(Units.messageSize(bytes)).isEqualTo(text);
  }
}
