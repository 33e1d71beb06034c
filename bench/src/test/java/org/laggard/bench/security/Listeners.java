package org.laggard.bench.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.laggard.agent.support.Command;
import org.laggard.cli.local.Ports;
import org.laggard.schemas.KafkaSettings;

/** The TCP and UDP ports of a process that a test started, and of its descendants. */
final class Listeners {
  /** For the stack's own parts, and the controller's. */
  static final int INNER_BROKER_PORTS = 2;

  private Listeners() {}

  static List<InetSocketAddress> of(Command.Running program) {
    ProcessHandle root = program.process().toHandle();
    List<String> owners =
        Stream.concat(Stream.of(root), root.descendants())
            .map(process -> "pid=" + process.pid() + ",")
            .toList();
    return Command.of("ss", "--no-header", "--listening", "--numeric", "--processes", "-tu")
        .run()
        .orThrow()
        .out()
        .lines()
        .filter(line -> owners.stream().anyMatch(line::contains))
        .map(line -> Ports.parse("ss", line.split(" +", -1)[4].replace("*", "0.0.0.0")))
        .toList();
  }

  /** Only a Kafka listener that checks passwords answers so. */
  static void assertIsABrokersAndRefusesAWrongPassword(InetSocketAddress address) {
    assertThat(address.getAddress().isLoopbackAddress()).as("%s is on loopback", address).isTrue();
    Properties client = KafkaSettings.plain(Ports.LOOPBACK + ":" + address.getPort()).properties();
    client.setProperty("security.protocol", "SASL_PLAINTEXT");
    client.setProperty("sasl.mechanism", "PLAIN");
    client.setProperty(
        "sasl.jaas.config",
        "org.apache.kafka.common.security.plain.PlainLoginModule required"
            + " username=\"laggard\" password=\"a-guess\";");
    try (Admin admin = Admin.create(client)) {
      assertThat(admin.listTopics().names())
          .as("%s", address)
          .failsWithin(Duration.ofMinutes(1))
          .withThrowableThat()
          .withCauseInstanceOf(SaslAuthenticationException.class);
    }
  }
}
