package org.laggard.cli.stack;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledIf;
import org.laggard.agent.send.Broker;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.utility.DockerImageName;

/** LAGGARD_KAFKA_IMAGE names another image laid out as Apache's is. */
@EnabledIf(value = "anEngineAnswers", disabledReason = "needs a Docker engine")
class ContainerKafkaIT extends KafkaContract {
  static boolean anEngineAnswers() {
    boolean named =
        System.getenv("DOCKER_HOST") != null || Files.exists(Path.of("/run/docker.sock"));
    return named && DockerClientFactory.instance().isDockerAvailable();
  }

  @Override
  Broker startBroker(Path folder) {
    var image =
        DockerImageName.parse(
            System.getenv().getOrDefault("LAGGARD_KAFKA_IMAGE", "apache/kafka:4.2.2"));
    var container = new KafkaContainer(image.asCompatibleSubstituteFor("apache/kafka"));
    container.start();
    return new Broker(container.getBootstrapServers(), container);
  }
}
