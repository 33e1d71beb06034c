package org.laggard.bench.security;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.bench.site.TopicReader;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;
import org.laggard.cli.stack.EmbeddedBroker;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.Sample;
import org.laggard.schemas.Topics;

/**
 * The server and an agent go on by themselves once the certificate in their files has been
 * replaced.
 */
class RenewalCheck {
  private static final String CLIENT =
      """
      security.protocol=SSL
      ssl.keystore.type=PEM
      ssl.keystore.location=%1$s
      ssl.truststore.type=PEM
      ssl.truststore.location=%1$s
      """;

  @TempDir Path folder;
  private final InetSocketAddress kafka = Ports.free();
  private final String listen = Ports.text(Ports.free());

  @Test
  void aBrokerThatRefusesTheOldCertificateIsShownTheNewOne() throws Exception {
    Path own = Files.copy(certificate("old"), folder.resolve("own.pem"));
    Path config = Files.writeString(folder.resolve("client.properties"), CLIENT.formatted(own));
    EmbeddedBroker first = broker(certificate("old"));
    TopicSetup.ensure(KafkaSettings.plain(first.localAddress()));
    try (Command.Running server = part("server", config).args("--listen", listen).start();
        Command.Running agent = part("agent", config).args("--interval", "1s").start()) {
      try (first) {
        until(() -> isReady() && samplesAt(first) > 0);
      }
      try (EmbeddedBroker second = broker(certificate("new"))) {
        until(
            () ->
                !isReady()
                    && !server.err().isEmpty()
                    && agent.err().contains("authentication failed"));
        int before = samplesAt(second);

        Files.copy(certificate("new"), own, StandardCopyOption.REPLACE_EXISTING);

        until(() -> isReady() && samplesAt(second) > before);
      }
    }
  }

  private Command part(String name, Path config) {
    return Checkout.laggard(name, "--kafka", Ports.text(kafka))
        .args("--kafka-config", config, "--data", folder.resolve(name))
        .env("LAGGARD_DIR", folder.resolve("probes"));
  }

  /** With its key, in one file. */
  private Path certificate(String name) {
    Path key = folder.resolve(name).resolve("site.key");
    if (!Files.exists(key)) {
      Checkout.laggard("setup", "localhost").args("--site", key.getParent()).run().orThrow();
    }
    return key;
  }

  private EmbeddedBroker broker(Path pem) throws IOException {
    return EmbeddedBroker.start(
        folder.resolve("kafka"),
        kafka,
        Map.of(
            "listener.security.protocol.map", "CLIENTS:SSL,LOCAL:PLAINTEXT,CONTROLLER:PLAINTEXT",
            "ssl.client.auth", "required",
            "ssl.keystore.type", "PEM",
            "ssl.keystore.location", pem.toString(),
            "ssl.truststore.type", "PEM",
            "ssl.truststore.location", pem.toString()));
  }

  private boolean isReady() {
    return Stack.fetch(URI.create("http://" + listen + "/ready")).isPresent();
  }

  private static int samplesAt(EmbeddedBroker broker) {
    return TopicReader.readAll(broker.localAddress(), Topics.SAMPLES, Sample.class).size();
  }

  private static void until(Callable<Boolean> condition) {
    await().atMost(Duration.ofMinutes(2)).pollInterval(Duration.ofSeconds(1)).until(condition);
  }
}
