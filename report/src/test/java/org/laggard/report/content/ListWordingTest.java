package org.laggard.report.content;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListWordingTest {
  @Test
  void longNamesKeepThePlaceAtWhichTheyDiffer() {
    List<String> names =
        Stream.of("0250", "0500", "0501")
            .map(
                step ->
                    "coupled_ocean_atmosphere_timestep_" + step + "_production_rerun_with_restart")
            .toList();
    var shortNames = new ShortNames(names);

    assertThat(names.stream().map(shortNames::of))
        .doesNotHaveDuplicates()
        .allMatch(name -> name.length() == 40 && name.startsWith("coupled_"));
    assertThat(ShortNames.alone("x".repeat(60) + "-7")).endsWith("-7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Rank 2 now takes 2 times as long to compute as before, while its peers have not slowed down. | Rank 2 took 2 times as long to compute as before, while its peers had not slowed down.
          It spends 63% of its time in run (a.c:2), where the others spend none. | It spent 63% of its time in run (a.c:2), where the others spent none.
          Ranks 0 and 1 wait for a core 30% of the time: wait (process 7) is using it. | Ranks 0 and 1 waited for a core 30% of the time: wait (process 7) was using it.
          The slowest rank writes files at 2 MB/s, against 9 MB/s in earlier runs. | The slowest rank wrote files at 2 MB/s, against 9 MB/s in earlier runs.
          """)
  void aFindingThatIsOverSpeaksOfThePast(String open, String over) {
    assertThat(PastTense.of(open)).isEqualTo(over);
  }
}
