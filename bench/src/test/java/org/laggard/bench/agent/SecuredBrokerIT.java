package org.laggard.bench.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.bench.agent.TestNode.until;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Command;
import org.laggard.cli.local.Ports;
import org.laggard.cli.stack.EmbeddedBroker;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.RunSample;

/** A real broker that admits clients over TLS with a SASL password only. */
class SecuredBrokerIT {
  private static final String PASSWORD = "right-test-secret";
  private static final String STORE_PASSWORD = "store-test-secret";
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  @TempDir static Path site;
  private static EmbeddedBroker broker;
  @TempDir Path folder;

  @BeforeAll
  static void startBroker() throws IOException {
    Path keys = site.resolve("broker.p12");
    keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "SAN=ip:127.0.0.1");
    keytool("-exportcert", "-rfc", "-file", site.resolve("ca.pem"));
    broker =
        EmbeddedBroker.start(
            site.resolve("kafka"),
            Ports.free(),
            Map.of(
                "listener.security.protocol.map",
                "CLIENTS:SASL_SSL,LOCAL:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "listener.name.clients.sasl.enabled.mechanisms",
                "PLAIN",
                "listener.name.clients.plain.sasl.jaas.config",
                LOGIN + "user_agent=\"" + PASSWORD + "\";",
                "listener.name.clients.ssl.keystore.location",
                keys.toString(),
                "listener.name.clients.ssl.keystore.password",
                STORE_PASSWORD));
    TopicSetup.ensure(KafkaSettings.plain(broker.localAddress()));
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @Test
  void spoolsUnderAWrongPasswordAndDeliversUnderTheRightOne() throws IOException {
    var node = new TestNode(folder);
    try (Command.Running refused = agent(node, config("wrong-test-secret", true))) {
      until(() -> refused.err().contains("authentication failed"));
      node.job("secured", 0).run().orThrow();
      until(() -> !node.hasFilesOfJobs());

      assertThat(refused.err()).doesNotContain("test-secret").doesNotContain("\tat ");
    }

    try (Command.Running admitted = agent(node, config(PASSWORD, true));
        var samples = new SampleReader(broker.localAddress())) {
      RunSample run = samples.awaitRun(RunSample::getLast);

      assertThat(TestNode.sendrecvs(run)).isEqualTo(2 * TestNode.SENDRECVS_AT_START);
      assertThat(admitted.err()).doesNotContain("test-secret");
      assertThat(
              Command.of("grep", "-rl", "test-secret", node.directory(), node.data()).run().out())
          .isEmpty();
    }
  }

  @Test
  void doctorTellsAnUntrustedCertificateFromGoodSettings() throws IOException {
    assertThat(doctor(config(PASSWORD, true))).contains("ok    broker");
    assertThat(doctor(config(PASSWORD, false))).contains("FAIL  broker", "certification path");
  }

  private String doctor(Path config) {
    return new TestNode(folder)
        .laggard("doctor", "--kafka", broker.address(), "--kafka-config", config)
        .run()
        .out();
  }

  private static Command.Running agent(TestNode node, Path config) {
    return node.agent(broker.address()).args("--kafka-config", config).start();
  }

  private Path config(String password, boolean trusting) throws IOException {
    String login =
        """
        security.protocol=SASL_SSL
        sasl.mechanism=PLAIN
        sasl.jaas.config=%s username="agent" password="%s";
        """
            .formatted(LOGIN, password);
    String trust = "ssl.truststore.type=PEM\nssl.truststore.location=" + site.resolve("ca.pem");
    return Files.writeString(folder.resolve("client.properties"), login + (trusting ? trust : ""));
  }

  private static void keytool(Object... arguments) {
    Command.of(Path.of(System.getProperty("java.home"), "bin", "keytool"))
        .args(arguments)
        .args(
            "-alias",
            "broker",
            "-keystore",
            site.resolve("broker.p12"),
            "-storepass",
            STORE_PASSWORD)
        .run()
        .orThrow();
  }
}
