package org.laggard.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.UserError;
import picocli.CommandLine;

class AgentCommandTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"500ms, 500", "1.5s, 1500", "2, 2000", "1m, 60000"})
  void readsAnInterval(String text, long millis) {
    assertThat(settings("--interval", text).interval()).isEqualTo(Duration.ofMillis(millis));
  }

  @ParameterizedTest
  @CsvSource({
    "--interval, 0s",
    "--interval, soon",
    "--interval, 9m",
    "--spool-mib, 0",
    "--host, a/b",
    "--cluster, ' '"
  })
  void namesTheOptionThatIsWrong(String option, String value) {
    assertThatThrownBy(() -> settings(option, value))
        .isInstanceOf(UserError.class)
        .hasMessageStartingWith(option);
  }

  @Test
  void takesAHostNameInPlaceOfTheKernels() {
    assertThat(settings("--host", "n7").host()).isEqualTo("n7");
    assertThat(settings("--cluster", "c").host()).isNull();
  }

  @Test
  void refusesToStartWithAKeyStoreThatIsNotThere() throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("client.properties"),
            "security.protocol=SSL\nssl.truststore.location=" + folder.resolve("gone.p12"));

    assertThatThrownBy(() -> start(config))
        .hasMessageEndingWith("gone.p12: there is no such file or folder.");
  }

  @Test
  void doesNotQuoteAPasswordThatKafkaStumblesOver() throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("client.properties"),
            """
            security.protocol=SASL_PLAINTEXT
            sasl.mechanism=PLAIN
            sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required password=open sesame;
            """);

    assertThatThrownBy(() -> start(config))
        .hasMessage("The Kafka settings cannot be used: sasl.jaas.config is missing or malformed.");
  }

  private void start(Path config) {
    KafkaSettings kafka = KafkaSettings.load("127.0.0.1:0", config);
    Agent.start(
            new AgentSettings(
                kafka,
                "c",
                folder,
                folder.resolve("data"),
                Duration.ofSeconds(1),
                AgentSettings.DEFAULT_SPOOL_MIB,
                null))
        .close();
  }

  private static AgentSettings settings(String option, String value) {
    return CommandLine.populateCommand(new AgentCommand(), "--kafka", "127.0.0.1:0", option, value)
        .settings();
  }
}
