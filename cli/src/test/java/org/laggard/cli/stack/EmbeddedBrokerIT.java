package org.laggard.cli.stack;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerIT {
  @Test
  void keepsItsTopicsAcrossARestartOnAnotherPort(@TempDir Path data) throws Exception {
    try (var broker = EmbeddedBroker.start(data, Ports.free());
        var admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
      admin.createTopics(List.of(new NewTopic("kept", 1, (short) 1))).all().get();
    }
    try (var broker = EmbeddedBroker.start(data, Ports.free());
        var admin = Admin.create(Map.of("bootstrap.servers", broker.localAddress()))) {
      assertThat(admin.listTopics().names().get()).containsExactly("kept");
    }
  }
}
