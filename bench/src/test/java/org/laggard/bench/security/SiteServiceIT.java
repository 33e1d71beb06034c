package org.laggard.bench.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.bench.site.Rights;
import org.laggard.cli.local.Ports;
import org.laggard.schemas.KafkaSettings;

/** {@code laggard setup}, and the service that its files open. */
class SiteServiceIT {
  @TempDir Path site;

  @Test
  void theNodesFileWritesSamplesOverTlsAndDoesNothingElse() throws Exception {
    laggard("setup", "127.0.0.1", "--site", site, "--kafka-port", Ports.free().getPort())
        .run()
        .orThrow();
    Path node = site.resolve("node.properties");
    KafkaSettings kafka = KafkaSettings.load(node);
    String listen = Ports.text(Ports.free());
    Command up =
        laggard(
            "up",
            "--site",
            site,
            "--data",
            site.resolve("data"),
            "--listen",
            listen,
            "--kafka-listen",
            kafka.bootstrap());
    try (Command.Running service = up.start()) {
      await().atMost(Duration.ofMinutes(2)).until(service::err, said -> said.contains("is ready"));

      assertThat(Rights.of(kafka)).containsExactly("describe samples", "write laggard.samples");
      assertThat(laggard("doctor", "--kafka-config", node).run().out()).contains("ok    broker");
      Path wrong =
          Files.writeString(
              site.resolve("wrong"), Files.readString(node).replace("password=\"", "password=\"x"));
      assertThat(laggard("doctor", "--kafka-config", wrong).run().out())
          .contains("authentication failed");
      Command nodes = laggard("nodes").env("LAGGARD_URL", "https://" + listen);
      assertThat(nodes.run().err()).contains("TLS");
      assertThat(nodes.env("LAGGARD_CA_FILE", site.resolve("site.pem")).run().status()).isZero();
    }
    for (Path secret : new Path[] {node, site.resolve("site.key")}) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void mistakesGetOneSentenceAndReplaceNothing() throws Exception {
    assertThat(laggard("up", "--site", site).run().err()).hasLineCount(1).contains("laggard setup");
    assertThat(laggard("setup", "a,dns:b", "--site", site).run().err())
        .hasLineCount(1)
        .contains("host name");
    laggard("setup", "--site", site).run().orThrow();
    String first = Files.readString(site.resolve("node.properties"));

    assertThat(laggard("setup", "--site", site).run().err()).hasLineCount(1).contains("exists");
    assertThat(site.resolve("node.properties")).hasContent(first);
  }

  private Command laggard(Object... arguments) {
    return Checkout.laggard().args(arguments).env("LAGGARD_DIR", site.resolve("probes"));
  }
}
