package org.laggard.cli.stack;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.PrivateFiles;
import org.laggard.schemas.Topics;
import org.laggard.server.http.Tokens;

/**
 * The broker of {@code laggard up}. Every user of a login node can reach its loopback, so each
 * listener takes a password, but for the one that was asked for on behalf of plain agents.
 */
final class GuardedBroker implements AutoCloseable {
  private static final String OWNER = "laggard";

  // This may be someone's home directory, and the server has the history.
  private static final Map<String, String> SMALL_LOGS =
      Map.of("log.retention.bytes", "" + (1L << 30), "log.segment.bytes", "" + (128 << 20));

  private static final String CLIENT_FILE =
      """
      # Every right on this stack's broker. Written anew, with another password, at every start.
      bootstrap.servers=%s
      security.protocol=SASL_PLAINTEXT
      sasl.mechanism=PLAIN
      sasl.jaas.config=%s;
      """;

  private final EmbeddedBroker broker;
  private final Path clientFile;
  private final boolean plainAgents;
  private final String login;

  GuardedBroker(Path data, InetSocketAddress listen, boolean plainAgents) throws IOException {
    this.clientFile = data.resolve("kafka.properties");
    this.plainAgents = plainAgents;
    // Never an earlier one: while the stack was down, anyone could listen where clients send it.
    String password = Tokens.random();
    this.login =
        "%s required username=\"%s\" password=\"%s\""
            .formatted(PlainLoginModule.class.getName(), OWNER, password);
    this.broker =
        EmbeddedBroker.start(
            PrivateFiles.folder(data.resolve("kafka")), listen, settings(password));
  }

  /** Gives out the rights, and returns the settings for the stack's own parts. */
  KafkaSettings admitClients() throws IOException, ExecutionException, InterruptedException {
    String address = plainAgents ? broker.localAddress() : broker.address();
    PrivateFiles.write(clientFile, CLIENT_FILE.formatted(address, login));
    KafkaSettings owner = KafkaSettings.load(broker.localAddress(), clientFile);
    if (plainAgents) {
      // The right to write includes the right to describe.
      var write =
          new AclBinding(
              new ResourcePattern(ResourceType.TOPIC, Topics.SAMPLES, PatternType.LITERAL),
              new AccessControlEntry(
                  KafkaPrincipal.ANONYMOUS.toString(),
                  "*",
                  AclOperation.WRITE,
                  AclPermissionType.ALLOW));
      try (Admin admin = Admin.create(owner.properties())) {
        admin.createAcls(List.of(write)).all().get();
      }
    }
    return owner;
  }

  /** Where it listens, and for whom. */
  String status() {
    return plainAgents
        ? "%s for agents; other clients need %s".formatted(broker.address(), clientFile)
        : "%s for clients that have %s".formatted(broker.address(), clientFile);
  }

  @Override
  public void close() {
    broker.close();
  }

  private Map<String, String> settings(String password) {
    Map<String, String> settings = new HashMap<>(SMALL_LOGS);
    settings.put(
        "listener.security.protocol.map",
        "LOCAL:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT,CLIENTS:"
            + (plainAgents ? "PLAINTEXT" : "SASL_PLAINTEXT"));
    for (String listener : List.of("local", "controller", "clients")) {
      settings.put(
          "listener.name." + listener + ".plain.sasl.jaas.config",
          "%s user_%s=\"%s\";".formatted(login, OWNER, password));
    }
    settings.put("sasl.enabled.mechanisms", "PLAIN");
    settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    settings.put("sasl.mechanism.controller.protocol", "PLAIN");
    settings.put("authorizer.class.name", StandardAuthorizer.class.getName());
    settings.put("super.users", "User:" + OWNER);
    return settings;
  }
}
