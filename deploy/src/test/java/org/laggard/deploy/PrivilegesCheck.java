package org.laggard.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.utils.SecurityUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;
import org.laggard.cli.stack.EmbeddedBroker;
import org.laggard.flink.kafka.TopicSetup;
import org.laggard.schemas.KafkaSettings;

/** Each part signs in by SCRAM, with no right but those that the Kubernetes manifests give it. */
class PrivilegesCheck {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String PASSWORD = "test-secret";
  private static final String SCRAM =
      "org.apache.kafka.common.security.scram.ScramLoginModule required";
  private static final Map<String, String> BROKER =
      Map.of(
          "listener.security.protocol.map",
              "CLIENTS:SASL_PLAINTEXT,LOCAL:PLAINTEXT,CONTROLLER:PLAINTEXT",
          "listener.name.clients.sasl.enabled.mechanisms", "SCRAM-SHA-512",
          "listener.name.clients.scram-sha-512.sasl.jaas.config", SCRAM + ";",
          "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
          "super.users", "User:ANONYMOUS");

  @TempDir Path folder;
  private final String listen = Ports.text(Ports.free());

  @Test
  void aJobIsReportedAndBothJobsCommitTheirOffsets() throws Exception {
    try (var broker = EmbeddedBroker.start(folder.resolve("kafka"), Ports.free(), BROKER);
        Admin admin = Admin.create(KafkaSettings.plain(broker.localAddress()).properties())) {
      TopicSetup.ensure(KafkaSettings.plain(broker.localAddress()));
      addUsers(admin);
      try (Command.Running unusedJobs = part("pipeline", "laggard-jobs", broker).start();
          Command.Running unusedAgent = part("agent", "laggard-agent", broker).start();
          Command.Running unusedServer =
              part("server", "laggard-server", broker).args("--listen", listen).start()) {
        laggard("run", "--job", "least", "--")
            .wrapping(Mpi.OPEN_MPI_4.mpirun(1).args("true"))
            .run()
            .orThrow();

        await()
            .atMost(PATIENCE)
            .until(
                () -> Stack.fetch(URI.create("http://" + listen + "/api/jobs/least")).isPresent());
        for (String group : List.of("laggard-run", "laggard-fleet")) {
          await()
              .atMost(PATIENCE)
              .until(
                  () ->
                      !admin
                          .listConsumerGroupOffsets(group)
                          .partitionsToOffsetAndMetadata()
                          .get()
                          .isEmpty());
        }
        assertThat(laggard("nodes").env("LAGGARD_URL", "http://" + listen).run().orThrow().out())
            .contains("reporting");
      }
    }
  }

  private static void addUsers(Admin admin) throws Exception {
    List<JsonNode> users =
        new YAMLMapper()
            .readerFor(JsonNode.class)
            .<JsonNode>readValues(Checkout.path("k8s/kafka/users.yaml").toFile())
            .readAll();
    var rights = new ArrayList<AclBinding>();
    for (JsonNode user : users) {
      String name = user.at("/metadata/name").asText();
      var hash = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
      admin
          .alterUserScramCredentials(
              List.of(new UserScramCredentialUpsertion(name, hash, PASSWORD)))
          .all()
          .get();
      for (JsonNode acl : user.at("/spec/authorization/acls")) {
        var resource =
            new ResourcePattern(
                ResourceType.fromString(acl.at("/resource/type").asText()),
                acl.at("/resource/name").asText(),
                acl.path("resource").has("patternType")
                    ? PatternType.PREFIXED
                    : PatternType.LITERAL);
        for (JsonNode operation : acl.path("operations")) {
          AclOperation allowed = SecurityUtils.operation(operation.asText());
          rights.add(
              new AclBinding(
                  resource,
                  new AccessControlEntry("User:" + name, "*", allowed, AclPermissionType.ALLOW)));
        }
      }
    }
    admin.createAcls(rights).all().get();
  }

  private Command part(String command, String user, EmbeddedBroker broker) throws IOException {
    String login =
        "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=SCRAM-SHA-512\nsasl.jaas.config=%s username=\"%s\" password=\"%s\";"
            .formatted(SCRAM, user, PASSWORD);
    return laggard(command, "--kafka", broker.address())
        .args(
            "--kafka-config",
            Files.writeString(folder.resolve(user), login),
            "--data",
            folder.resolve(command));
  }

  private Command laggard(String... arguments) {
    return Checkout.laggard(arguments).env("LAGGARD_DIR", folder.resolve("probes"));
  }
}
