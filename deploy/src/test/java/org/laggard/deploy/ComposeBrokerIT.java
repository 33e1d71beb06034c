package org.laggard.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import javax.security.auth.login.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.bench.site.Rights;
import org.laggard.cli.local.Ports;
import org.laggard.cli.stack.EmbeddedBroker;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.KafkaSettings;

/** A real broker with the settings and the password that Compose would give its own. */
class ComposeBrokerIT {
  private static final String LOGINS = "java.security.auth.login.config";

  @TempDir Path folder;

  @AfterEach
  void forgetLogins() {
    System.clearProperty(LOGINS);
    Configuration.setConfiguration(null);
  }

  @Test
  void thePublishedPortGivesNoRightThatWasNotGranted() throws Exception {
    JsonNode services =
        new YAMLMapper()
            .readTree(Checkout.path("deploy/compose/compose.yaml").toFile())
            .path("services");
    String script = services.at("/password/command/0").asText().replace("$$", "$");
    Command.of("sh", "-ec", script.replace("chown", ":")).in(folder).run().orThrow();
    System.setProperty(LOGINS, folder.resolve("broker.conf").toString());
    Configuration.setConfiguration(null);
    InetSocketAddress nodes = Ports.free();
    String inside = Ports.text(Ports.free());
    Map<String, String> settings = settings(services.at("/kafka/environment"), nodes, inside);

    try (var broker = EmbeddedBroker.start(folder.resolve("kafka"), nodes, settings)) {
      Path client = folder.resolve("client.properties");
      TopicSetup.ensure(KafkaSettings.load(inside, client));

      assertThat(Rights.of(KafkaSettings.plain(broker.address()))).isEmpty();
      assertThat(Files.getPosixFilePermissions(client))
          .doesNotContain(PosixFilePermission.OTHERS_READ);
    }
  }

  /** As the image reads its environment, but on loopback and in the test's folder. */
  private static Map<String, String> settings(
      JsonNode environment, InetSocketAddress nodes, String inside) {
    Map<String, String> settings = new HashMap<>();
    environment.forEachEntry(
        (name, value) ->
            settings.put(
                name.replaceFirst("KAFKA_", "").replace('_', '.').toLowerCase(Locale.ROOT),
                value.asText()));
    String controller = Ports.text(Ports.free());
    String advertised = "NODES://%s,INSIDE://%s".formatted(Ports.text(nodes), inside);
    settings.put("advertised.listeners", advertised);
    settings.put("listeners", advertised + ",CONTROLLER://" + controller);
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.remove("log.dirs");
    return settings;
  }
}
