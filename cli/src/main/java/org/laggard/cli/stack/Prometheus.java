package org.laggard.cli.stack;

import static java.nio.charset.StandardCharsets.US_ASCII;

import at.favre.lib.crypto.bcrypt.BCrypt;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategies;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.laggard.cli.local.Ports;
import org.laggard.schemas.PrivateFiles;
import org.laggard.server.http.HttpSettings.TlsFiles;
import org.laggard.server.http.Tokens;

/** A Prometheus server as a child process that does not outlive this one. */
record Prometheus(Process process, URI address, Web web) implements AutoCloseable {
  // The pipe on standard input closes however this JVM ends, SIGKILL included.
  private static final String UNTIL_INPUT_ENDS =
      "exec 3<&0; (read -r _ <&3; kill $$) & exec \"$@\" </dev/null 3<&-";
  private static final long STOP_SECONDS = 10;

  private static final String USER = "laggard";
  private static final int BCRYPT_COST = 10;
  private static final int BCRYPT_MAX_BYTES = 72;

  /**
   * Where it listens, and who may ask.
   *
   * @param tokenFile holds the password, and is made if it is missing
   * @param serversTls used where the password would otherwise cross the network in the clear
   */
  record Web(InetSocketAddress listen, @Nullable Path tokenFile, @Nullable TlsFiles serversTls) {
    @Nullable TlsFiles tls() {
      return tokenFile == null || listen.getAddress().isLoopbackAddress() ? null : serversTls;
    }
  }

  /** Keeps its series beside {@code config}. */
  static Prometheus start(Path program, Path config, Web web, Path log) throws IOException {
    Process process =
        new ProcessBuilder(
                "/bin/sh",
                "-c",
                UNTIL_INPUT_ENDS,
                "sh",
                program.toString(),
                "--config.file=" + config,
                "--storage.tsdb.path=" + config.resolveSibling("series"),
                "--storage.tsdb.retention.size=2GB",
                "--web.listen-address=" + Ports.text(web.listen()),
                "--web.config.file="
                    + PrivateFiles.write(config.resolveSibling("web.yml"), webConfig(web)),
                // By default, a page from any site may read it through a browser.
                "--web.cors.origin=^$",
                "--log.level=warn")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    String scheme = web.tls() == null ? "http://" : "https://";
    return new Prometheus(
        process, URI.create(scheme + Ports.text(Ports.advertised(web.listen()))), web);
  }

  /** As JSON, which is YAML too. */
  private static String webConfig(Web web) {
    ObjectNode config = JsonNodeFactory.instance.objectNode();
    if (web.tokenFile() != null) {
      byte[] token = Tokens.read(Tokens.makeIfMissing(web.tokenFile())).getBytes(US_ASCII);
      byte[] hash =
          BCrypt.with(LongPasswordStrategies.none())
              .hash(BCRYPT_COST, Arrays.copyOf(token, Math.min(token.length, BCRYPT_MAX_BYTES)));
      config.putObject("basic_auth_users").put(USER, new String(hash, US_ASCII));
    }
    TlsFiles tls = web.tls();
    if (tls != null) {
      config
          .putObject("tls_server_config")
          .put("cert_file", tls.certificate().toAbsolutePath().toString())
          .put("key_file", tls.key().toAbsolutePath().toString());
    }
    return config.toString();
  }

  /** A clause to follow its address. */
  String loginAdvice() {
    return web.tokenFile() == null
        ? ""
        : ", for the user %s with the password in %s".formatted(USER, web.tokenFile());
  }

  /** Empty if it has ended, as when it refuses its configuration. */
  Optional<URI> url() {
    return process.isAlive() ? Optional.of(address) : Optional.empty();
  }

  @Override
  public void close() throws InterruptedException {
    process.destroy();
    if (!process.waitFor(STOP_SECONDS, TimeUnit.SECONDS)) {
      process.destroyForcibly();
    }
  }
}
