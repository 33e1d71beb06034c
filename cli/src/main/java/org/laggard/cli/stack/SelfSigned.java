package org.laggard.cli.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * A key and its certificate. Java has no interface for making one, but every runtime has keytool.
 */
record SelfSigned(String keyPem, String certificatePem) {
  /** Clients trust this one certificate and no authority, so nothing is gained by an early end. */
  private static final String VALID_DAYS = "7300";

  /** The store lasts for a moment, in a private folder. */
  private static final String STORE_PASSWORD = "transient";

  private static final String ALIAS = "site";

  /** For host names and IPv4 addresses. */
  static SelfSigned of(List<String> names) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("laggard");
    Path file = folder.resolve("store");
    try {
      generate(names, file);
      char[] password = STORE_PASSWORD.toCharArray();
      KeyStore store = KeyStore.getInstance(file.toFile(), password);
      return new SelfSigned(
          pem("PRIVATE KEY", store.getKey(ALIAS, password).getEncoded()),
          pem("CERTIFICATE", store.getCertificate(ALIAS).getEncoded()));
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    } finally {
      Files.deleteIfExists(file);
      Files.delete(folder);
    }
  }

  private static void generate(List<String> names, Path store)
      throws IOException, InterruptedException {
    String subjects =
        names.stream()
            .map(name -> (name.matches("[\\d.]+") ? "ip:" : "dns:") + name)
            .collect(joining(","));
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(
        List.of("-genkeypair", "-keyalg", "EC", "-alias", ALIAS, "-dname", "CN=laggard"));
    // From yesterday, as nodes' clocks may be behind.
    command.addAll(
        List.of("-startdate", "-1d", "-validity", VALID_DAYS, "-ext", "SAN=" + subjects));
    command.addAll(List.of("-keystore", store.toString(), "-storepass", STORE_PASSWORD));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    if (keytool.waitFor() != 0) {
      throw new IOException(said.strip().replace('\n', ' '));
    }
  }

  private static String pem(String kind, byte[] content) {
    String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    return "-----BEGIN " + kind + "-----\n" + lines + "\n-----END " + kind + "-----\n";
  }

  @Override
  public String toString() {
    return certificatePem;
  }
}
