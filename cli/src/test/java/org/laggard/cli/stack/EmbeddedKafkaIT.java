package org.laggard.cli.stack;

import java.io.IOException;
import java.nio.file.Path;
import org.laggard.cli.local.Ports;

class EmbeddedKafkaIT extends KafkaContract {
  @Override
  Broker startBroker(Path folder) throws IOException {
    var broker = EmbeddedBroker.start(folder, Ports.free());
    return new Broker(broker.address(), broker);
  }
}
