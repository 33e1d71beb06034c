package org.laggard.schemas.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.UserError;

/** One request at a time, on the JDK's older client, which starts far sooner than its newer one. */
public final class Transport {
  private static final String DEFAULT_URL = "http://127.0.0.1:9470";
  private static final int CONNECT_MILLIS = 5_000;
  private static final int READ_MILLIS = 30_000;

  private final URI url;
  private final @Nullable String token;
  private final @Nullable SSLSocketFactory sockets;

  /** No credential is made for a server that has not asked for one. */
  private volatile String challenge = "";

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Answer(int status, byte[] body) {}

  public Transport(URI url, @Nullable String token, @Nullable Path authorityFile) {
    this.url = URI.create(url.toString().replaceFirst("/+$", ""));
    this.token = token;
    this.sockets = authorityFile == null ? null : Tls.trusting(authorityFile).getSocketFactory();
  }

  /** From LAGGARD_URL, LAGGARD_TOKEN and LAGGARD_CA_FILE. */
  public static Transport from(Map<String, String> environment) {
    String url = environment.getOrDefault("LAGGARD_URL", "").strip();
    String token = environment.getOrDefault("LAGGARD_TOKEN", "").strip();
    String authority = environment.getOrDefault("LAGGARD_CA_FILE", "");
    if (!token.matches("\\p{Graph}*")) {
      throw UserError.usage("LAGGARD_TOKEN must be one word of ASCII.");
    }
    return new Transport(
        parseUrl("LAGGARD_URL", url.isEmpty() ? DEFAULT_URL : url),
        token.isEmpty() ? null : token,
        authority.isEmpty() ? null : Path.of(authority));
  }

  /** A server's address as a person gave it to a setting, less any slash at its end. */
  public static URI parseUrl(String setting, String text) {
    UserError refusal =
        UserError.usage(
            "%s takes an address such as http://head1:9470, and not '%s'."
                .formatted(setting, text));
    try {
      URI url = new URI(text.replaceFirst("/+$", ""));
      if (!text.matches("https?://[^/?#]+[^?#]*") || url.getPort() > 65_535) {
        throw refusal;
      }
      return url;
    } catch (URISyntaxException e) {
      throw refusal;
    }
  }

  public URI url() {
    return url;
  }

  public Answer send(String method, String apiPath, @Nullable String body) {
    try {
      Optional<String> authorization =
          token != null ? Optional.of("Bearer " + token) : Munge.answer(challenge);
      HttpURLConnection connection = request(method, apiPath, body, authorization);
      if (connection.getResponseCode() == 401 && authorization.isEmpty()) {
        challenge = String.valueOf(connection.getHeaderFields().get("WWW-Authenticate"));
        Optional<String> proof = Munge.answer(challenge);
        connection = proof.isEmpty() ? connection : request(method, apiPath, body, proof);
      }
      return read(connection);
    } catch (ConnectException e) {
      throw UserError.failed(
          "No laggard server answers at " + url + "; start 'laggard up', or set LAGGARD_URL.");
    } catch (UnknownHostException e) {
      throw UserError.failed("The host of " + url + " is unknown; check LAGGARD_URL.");
    } catch (SSLException e) {
      throw UserError.failed(
          "TLS with %s failed (%s); LAGGARD_CA_FILE names the certificate to trust."
              .formatted(url, e.getMessage()));
    } catch (IOException e) {
      throw UserError.failed("The server at " + url + " did not answer: " + e.getMessage() + ".");
    }
  }

  private HttpURLConnection request(
      String method, String apiPath, @Nullable String body, Optional<String> authorization)
      throws IOException {
    var connection =
        (HttpURLConnection) URI.create(url + "/api/" + apiPath).toURL().openConnection();
    if (sockets != null && connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(sockets);
    }
    connection.setRequestMethod(method);
    connection.setConnectTimeout(CONNECT_MILLIS);
    connection.setReadTimeout(READ_MILLIS);
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("Accept-Encoding", "gzip");
    authorization.ifPresent(value -> connection.setRequestProperty("Authorization", value));
    if (body != null) {
      connection.setDoOutput(true);
      try (OutputStream out = connection.getOutputStream()) {
        out.write(body.getBytes(UTF_8));
      }
    }
    return connection;
  }

  private static Answer read(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    InputStream raw = status < 400 ? connection.getInputStream() : connection.getErrorStream();
    if (raw == null) {
      return new Answer(status, new byte[0]);
    }
    try (InputStream in =
        "gzip".equals(connection.getContentEncoding()) ? new GZIPInputStream(raw) : raw) {
      return new Answer(status, in.readAllBytes());
    }
  }
}
