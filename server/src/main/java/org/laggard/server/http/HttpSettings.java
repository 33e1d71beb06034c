package org.laggard.server.http;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.UserError;

/**
 * Where the server listens, and who may ask.
 *
 * @param publicUrl how people reach it, for links in alerts; null to go by the address
 * @param tokenFile holds the token that every reader must show
 * @param open anyone may read, even beyond loopback
 */
public record HttpSettings(
    InetSocketAddress listen,
    @Nullable URI publicUrl,
    @Nullable Path tokenFile,
    boolean open,
    @Nullable TlsFiles tls,
    People people) {

  /**
   * Those who are known by name.
   *
   * @param staff users, and groups with an {@code @} in front, who see everyone's jobs
   * @param proxySecretFile holds the password with which a proxy vouches for a user's name
   */
  public record People(List<String> staff, @Nullable Path proxySecretFile) {
    public static final People NONE = new People(List.of(), null);
  }

  /** Both in PEM. */
  public record TlsFiles(Path certificate, Path key) {}

  public HttpSettings {
    if (open && tokenFile != null) {
      throw UserError.usage("--open and --token-file rule each other out.");
    }
    if (!open && tokenFile == null && !listen.getAddress().isLoopbackAddress()) {
      throw UserError.usage(
          "Other hosts could read every user's jobs on %s; give --token-file FILE, or --open if that is meant."
              .formatted(listen.getHostString()));
    }
  }

  public static HttpSettings loopback(int port) {
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress().getHostAddress(), port);
    return new HttpSettings(address, null, null, false, null, People.NONE);
  }
}
