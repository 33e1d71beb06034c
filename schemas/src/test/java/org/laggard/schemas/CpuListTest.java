package org.laggard.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuListTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"0-3,8|0-3,8", "2,0,1,1|0-2", "7-2,9|9", "8190-999999999|8190-8191", "none|''"})
  void namesEachCpuOnceAndNoneThatCannotExist(String list, String written) {
    assertThat(CpuList.text(CpuList.parse(list))).isEqualTo(written);
  }
}
