package org.laggard.cli.stack;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.laggard.schemas.KafkaOptions;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.OwnUser;
import org.laggard.schemas.PrivateFiles;
import org.laggard.schemas.UserError;
import org.laggard.server.http.Tokens;

/** What {@code laggard setup} makes and {@code laggard up --site} reads. */
record SiteFiles(Path folder) {
  static final String NODE_USER = "node";

  private static final Pattern PASSWORD = Pattern.compile("password=\"([^\"]+)\"");

  private static final String NODE =
      """
      # Lets a node's agent write samples, and nothing else. Keep it from users, who could forge them.
      bootstrap.servers=%s:%d
      security.protocol=SASL_SSL
      sasl.mechanism=PLAIN
      sasl.jaas.config=%s required username="%s" password="%s";
      ssl.truststore.type=PEM
      ssl.truststore.certificates=%s
      """;

  /** Holds the certificate too, as Kafka takes both from one file. */
  Path key() {
    return folder.resolve("site.key");
  }

  Path certificate() {
    return folder.resolve("site.pem");
  }

  Path node() {
    return folder.resolve(Path.of(KafkaOptions.NODE_FILE).getFileName());
  }

  Path client() {
    return folder.resolve("client.env");
  }

  /** It is written last, so an earlier attempt that was cut short is made again. */
  boolean exist() {
    return Files.exists(node());
  }

  /** The nodes reach this host by the first name. */
  void make(List<String> names, int kafkaPort) throws IOException, InterruptedException {
    if (!Files.isDirectory(folder)) {
      Files.setPosixFilePermissions(
          Files.createDirectories(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    var made = SelfSigned.of(names);
    forService(PrivateFiles.write(key(), made.keyPem() + made.certificatePem()));
    forAll(PrivateFiles.write(certificate(), made.certificatePem()));
    if (!Files.exists(client())) {
      String settings =
          "LAGGARD_URL=%s\nLAGGARD_CA_FILE='%s'\n"
              .formatted(pagesAt(names.get(0)), certificate().toAbsolutePath());
      forAll(PrivateFiles.write(client(), settings));
    }
    String settings =
        NODE.formatted(
            names.get(0),
            kafkaPort,
            PlainLoginModule.class.getName(),
            NODE_USER,
            Tokens.random(),
            made.certificatePem().strip().replace("\n", " \\\n"));
    forService(PrivateFiles.write(node(), settings));
  }

  /** As the nodes know it, and not looked up. */
  InetSocketAddress broker() {
    URI address = URI.create("kafka://" + nodeSettings().bootstrap());
    return InetSocketAddress.createUnresolved(address.getHost(), address.getPort());
  }

  String pages() {
    return pagesAt(broker().getHostString());
  }

  String nodePassword() {
    Matcher password =
        PASSWORD.matcher(nodeSettings().properties().getProperty("sasl.jaas.config", ""));
    if (!password.find()) {
      throw UserError.usage(
          node() + " holds no password; delete it, and run 'laggard setup' again.");
    }
    return password.group(1);
  }

  private KafkaSettings nodeSettings() {
    if (!exist()) {
      throw UserError.usage("There is no " + node() + "; run 'laggard setup' first.");
    }
    return KafkaSettings.load(node());
  }

  private static String pagesAt(String host) {
    return "https://" + host + ":" + Addresses.SERVER_PORT;
  }

  private static void forAll(Path file) throws IOException {
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
  }

  /** The owner and not the group, as scp carries a file's mode to the nodes and not its group. */
  private static void forService(Path file) throws IOException {
    try {
      if (OwnUser.uid() == 0) {
        Files.setOwner(
            file,
            file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("laggard"));
      }
    } catch (UserPrincipalNotFoundException noPackage) {
      // Then root runs the service itself.
    }
  }
}
