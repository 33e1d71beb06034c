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
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.PrivateFiles;
import org.laggard.schemas.Topics;
import org.laggard.server.http.Tokens;

/**
 * The broker of {@code laggard up}. Every user of a login node can reach its loopback, so each
 * listener takes a password, but for one that was asked for on behalf of plain agents.
 */
final class GuardedBroker implements AutoCloseable {
  private static final String OWNER = "laggard";

  static final String CLIENT_FILE_NAME = "kafka.properties";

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
  private final String login;

  /** Who may write samples from other hosts, if anyone may. */
  private final @Nullable String agents;

  GuardedBroker(Path data, InetSocketAddress listen, UpOptions options) throws IOException {
    this.clientFile = data.resolve(CLIENT_FILE_NAME);
    SiteFiles site = options.site();
    this.agents =
        site != null
            ? SiteFiles.NODE_USER
            : options.kafkaListen != null ? KafkaPrincipal.ANONYMOUS.getName() : null;
    // Never an earlier one: while the stack was down, anyone could listen where clients send it.
    String password = Tokens.random();
    this.login =
        "%s required username=\"%s\" password=\"%s\""
            .formatted(PlainLoginModule.class.getName(), OWNER, password);
    Map<String, String> settings =
        guarded(
            password, site != null ? "SASL_SSL" : agents != null ? "PLAINTEXT" : "SASL_PLAINTEXT");
    settings.putAll(options.disk().brokerSettings());
    this.broker =
        site == null
            ? EmbeddedBroker.start(PrivateFiles.folder(data.resolve("kafka")), listen, settings)
            : EmbeddedBroker.start(
                PrivateFiles.folder(data.resolve("kafka")),
                listen,
                site.broker(),
                forNodes(site, settings));
  }

  /** Gives out the rights, and returns the settings for the stack's own parts. */
  KafkaSettings admitClients() throws IOException, ExecutionException, InterruptedException {
    String address = agents != null ? broker.localAddress() : broker.address();
    PrivateFiles.write(clientFile, CLIENT_FILE.formatted(address, login));
    KafkaSettings owner = KafkaSettings.load(broker.localAddress(), clientFile);
    if (agents != null) {
      // The right to write includes the right to describe.
      var write =
          new AclBinding(
              new ResourcePattern(ResourceType.TOPIC, Topics.SAMPLES, PatternType.LITERAL),
              new AccessControlEntry(
                  "User:" + agents, "*", AclOperation.WRITE, AclPermissionType.ALLOW));
      try (Admin admin = Admin.create(owner.properties())) {
        admin.createAcls(List.of(write)).all().get();
      }
    }
    return owner;
  }

  /** Where it listens, and for whom. */
  String status() {
    return agents != null
        ? "%s for agents; other clients need %s".formatted(broker.address(), clientFile)
        : "%s for clients that have %s".formatted(broker.address(), clientFile);
  }

  @Override
  public void close() {
    broker.close();
  }

  private static Map<String, String> forNodes(SiteFiles site, Map<String, String> settings) {
    String listener = "listener.name.clients.";
    settings.put(
        listener + "plain.sasl.jaas.config",
        "%s required user_%s=\"%s\";"
            .formatted(PlainLoginModule.class.getName(), SiteFiles.NODE_USER, site.nodePassword()));
    settings.put(listener + "ssl.keystore.type", "PEM");
    settings.put(listener + "ssl.keystore.location", site.key().toString());
    // All nodes connect at once after a restart.
    settings.put("socket.listen.backlog.size", "1024");
    return settings;
  }

  private Map<String, String> guarded(String password, String clientsProtocol) {
    Map<String, String> settings = new HashMap<>();
    settings.put(
        "listener.security.protocol.map",
        "LOCAL:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT,CLIENTS:" + clientsProtocol);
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
