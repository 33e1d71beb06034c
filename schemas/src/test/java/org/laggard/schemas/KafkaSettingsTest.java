package org.laggard.schemas;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaSettingsTest {
  @TempDir Path folder;

  @Test
  void readsAFileSavedOnWindowsAndLetsTheOptionNameTheBrokers() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("client.properties"),
            "\uFEFFsecurity.protocol = SSL\r\nssl.key.password=s\u00e9same\r\nbootstrap.servers=old:1\r\n");

    KafkaSettings settings = KafkaSettings.load("a:1,[::1]:2", file);

    assertThat(settings.properties())
        .isEqualTo(
            Map.of(
                "security.protocol",
                "SSL",
                "ssl.key.password",
                "s\u00e9same",
                "bootstrap.servers",
                "a:1,[::1]:2"));
    assertThat(settings).hasToString("a:1,[::1]:2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "kafka", "kafka:", ":9092", "kafka:99999", "a:1,", "a b:1"})
  void refusesWhatIsNoAddress(String text) {
    assertThatThrownBy(() -> KafkaSettings.plain(text))
        .hasMessageStartingWith("--kafka takes HOST:PORT");
  }

  @Test
  void saysWhyAFileCannotBeRead() throws IOException {
    Path wide = Files.writeString(folder.resolve("wide"), "security.protocol=SSL", UTF_16);

    assertThatThrownBy(() -> KafkaSettings.load("a:1", wide))
        .hasMessageEndingWith("it is not UTF-8 text.");
    assertThatThrownBy(() -> KafkaSettings.load("a:1", folder.resolve("gone")))
        .hasMessageEndingWith("there is no such file or folder.");
  }
}
