package org.laggard.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.UserError;
import org.laggard.server.http.Tls;

/** One request at a time, on the JDK's older client, which starts far sooner than its newer one. */
final class Transport {
  private static final int CONNECT_MILLIS = 5_000;
  private static final int READ_MILLIS = 30_000;

  private final URI url;
  private final @Nullable String token;
  private final @Nullable SSLSocketFactory sockets;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Answer(int status, byte[] body) {}

  Transport(URI url, @Nullable String token, @Nullable Path authorityFile) {
    this.url = URI.create(url.toString().replaceFirst("/+$", ""));
    this.token = token;
    this.sockets = authorityFile == null ? null : Tls.trusting(authorityFile).getSocketFactory();
  }

  URI url() {
    return url;
  }

  Answer send(String method, String apiPath, @Nullable String body) {
    try {
      HttpURLConnection connection = open(method, apiPath);
      if (body != null) {
        connection.setDoOutput(true);
        try (OutputStream out = connection.getOutputStream()) {
          out.write(body.getBytes(UTF_8));
        }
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

  private HttpURLConnection open(String method, String apiPath) throws IOException {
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
    if (token != null) {
      connection.setRequestProperty("Authorization", "Bearer " + token);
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
