package org.laggard.analysis.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.analysis.detect.imbalance.ImbalanceDetector;
import org.laggard.analysis.detect.straggler.StragglerDetector;
import org.laggard.analysis.model.Settings;
import org.laggard.schemas.UserError;

class SettingsFileTest {
  private static final String FILE =
      """
      [straggler]
      ratio = 1.3  # a noisy site
      [partition.gpu.straggler]
      ratio = 2
      [partition.gpu.imbalance]
      ratio = 4
      [application."wrf.exe".straggler]
      ratio = 3
      """;

  @Test
  void anApplicationOverridesItsPartitionAndThatTheSite() {
    Settings settings = SettingsFile.parse(FILE);
    assertThat(settings.forJob(null, "lmp").get(StragglerDetector.RATIO)).isEqualTo(1.3);
    assertThat(settings.forJob("gpu", null).get(StragglerDetector.RATIO)).isEqualTo(2);
    assertThat(settings.forJob("gpu", "wrf.exe").get(StragglerDetector.RATIO)).isEqualTo(3);
    assertThat(settings.forJob("gpu", "wrf.exe").get(ImbalanceDetector.RATIO)).isEqualTo(4);
    assertThat(settings.forJob("cpu", "wrf.exe").get(ImbalanceDetector.RATIO)).isEqualTo(1.2);
  }

  @Test
  void readsAnEmptyFileAndOneSavedOnWindows() {
    assertThat(SettingsFile.parse("").forJob(null, null).get(StragglerDetector.RATIO))
        .isEqualTo(1.2);
    Settings windows = SettingsFile.parse("\uFEFF" + FILE.replace("\n", "\r\n"));
    assertThat(windows.forJob("gpu", null).get(StragglerDetector.RATIO)).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          straggler.ration = 2                   | straggler.ration is unknown
          stragler.ratio = 2                     | [stragler] is unknown
          ratio = 2                              | key ratio belongs in a table
          straggler.ratio = 0.5                  | straggler.ratio is 0.5, but must be a number from
          straggler.ratio = nan                  | straggler.ratio is
          partition.gpu.polling.share = "30%"    | partition.gpu.polling.share is "30%"
          partition.gpu = 2                      | partition.gpu belongs in a table
          partition.gpu.bad_node.jobs = 5        | partition.gpu.bad_node.jobs
          application.wrf.exe.polling.share = 1  | in quotes
          straggler.ratio = 1,5                  | line 1
          """)
  void refusesAMistakeByItsKey(String text, String message) {
    assertThatThrownBy(() -> SettingsFile.parse(text))
        .isInstanceOf(UserError.class)
        .hasMessageContaining(message);
  }

  @Test
  void theManualListsEveryThresholdWithItsDefault() throws IOException {
    Path manual = Path.of(System.getProperty("laggard.root"), "docs", "configuration.md");
    List<String> listed =
        Pattern.compile("(?m)^\\| `([\\w.]+)` \\| ([\\d.]+) \\|")
            .matcher(Files.readString(manual))
            .results()
            .map(row -> row.group(1) + " = " + row.group(2))
            .toList();

    assertThat(listed)
        .containsExactlyInAnyOrderElementsOf(
            SettingsFile.THRESHOLDS.stream()
                .map(
                    threshold ->
                        threshold.key() + " = " + SettingsFile.plain(threshold.defaultValue()))
                .toList());
  }
}
