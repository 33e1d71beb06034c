package org.laggard.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.SocketFactory;
import org.eclipse.jetty.util.IO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.alerts.monitoring.Tool;
import org.laggard.schemas.UserError;
import org.laggard.schemas.net.Tls;
import org.laggard.server.client.ServerClient;

class HttpListenerIT {
  private static final String ELLIPTIC = "ec -pkeyopt ec_paramgen_curve:P-256";
  private static final String START_OF_HANDSHAKE = "\026\003\001";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"rsa:2048", ELLIPTIC, "ed25519"})
  void servesTlsToAClientThatTrustsItAndHasTheToken(String keyType) throws Exception {
    certify("own", keyType);
    try (HttpListener listener = listen("own.crt", "own.key")) {
      listener.serve(List.of(), request -> request.result("[]"), Context::result);
      String url = listener.localUrl().toString();
      String authority = folder.resolve("own.crt").toString();

      assertThat(url).startsWith("https://");
      assertThat(client(url, authority, "open-sesame").nodes()).isEmpty();
      assertThatThrownBy(client(url, authority, "")::nodes).hasMessageContaining("needs a token");
      assertThatThrownBy(client(url, authority, "wrong")::nodes).hasMessageContaining("is not the");
      assertThatThrownBy(() -> client(url, authority, "").clear("n1"))
          .hasMessageContaining("needs a token");
      assertThatThrownBy(client(url, "", "open-sesame")::nodes)
          .hasMessageContaining("LAGGARD_CA_FILE");
    }
  }

  @Test
  void aWrongKeyOrCertificateIsNamedAtTheStart() throws Exception {
    certify("own", ELLIPTIC);
    certify("other", ELLIPTIC);

    assertThatThrownBy(() -> listen("own.crt", "other.key")).hasMessageContaining("not belong");
    assertThatThrownBy(() -> listen("own.key", "own.key")).hasMessageContaining("no certificate");
    assertThatThrownBy(() -> listen("own.crt", "own.crt")).hasMessageContaining("openssl pkey");
    assertThatThrownBy(() -> listen("own.crt", "none")).hasMessageContaining("no such file");
  }

  @Test
  void aPortInUseAndAnotherProgramsAnswerEachGetOneSentence() {
    Path token = folder.resolve("operator");
    try (var listener = new HttpListener(HttpSettings.loopback(0), token)) {
      listener.serve(
          List.of(), request -> request.status(404).html("<h1>Not found</h1>"), Context::result);
      var samePort = HttpSettings.loopback(listener.localUrl().getPort());

      assertThatThrownBy(() -> new HttpListener(samePort, token))
          .isInstanceOf(UserError.class)
          .hasMessageContainingAll("already in use", "--listen");
      assertThatThrownBy(() -> new ServerClient(listener.localUrl(), null).job("a", 0))
          .hasMessageContaining("is not a laggard server");
    }
  }

  /** Each kind alone far outnumbers the server's threads. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void hundredsOfHalfSentRequestsHoldNothingUp(boolean secure) throws Exception {
    certify("own", ELLIPTIC);
    Path authority = folder.resolve("own.crt");
    SocketFactory sockets =
        secure ? Tls.trusting(authority).getSocketFactory() : SocketFactory.getDefault();
    List<Socket> open = new ArrayList<>();
    try (HttpListener listener =
        secure
            ? listen("own.crt", "own.key")
            : new HttpListener(HttpSettings.loopback(0), folder.resolve("operator"))) {
      listener.serve(
          List.of(
              new Route(HandlerType.GET, "/healthy", request -> request.result("Alive.")),
              new Route(
                  HandlerType.PUT, "/echo", request -> Http.withBody(request, request::result))),
          request -> request.status(404),
          Context::result);
      URI url = listener.localUrl();
      String get = "GET /healthy HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n";
      String put = get.replace("GET /healthy", "PUT /echo") + "Content-Length: 5\r\n";
      String operator = "Authorization: Bearer " + Tokens.read(folder.resolve("operator"));
      List<Socket> headers = new ArrayList<>();
      List<Socket> bodies = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        headers.add(send(sockets, url, get, open));
        bodies.add(send(sockets, url, put + operator + "\r\n\r\nwh", open));
        send(sockets, url, put + "\r\nwh", open);
        send(SocketFactory.getDefault(), url, secure ? START_OF_HANDSHAKE : "GE", open);
      }

      assertThat(finish(send(sockets, url, get, open), "\r\n")).endsWith("Alive.");

      // These were open all along: the server did not make room by dropping them.
      for (int i = 0; i < headers.size(); i++) {
        assertThat(finish(headers.get(i), "\r\n")).endsWith("Alive.");
        assertThat(finish(bodies.get(i), "ole")).startsWith("HTTP/1.1 200").endsWith("whole");
      }
    } finally {
      open.forEach(IO::close);
    }
  }

  @Test
  void clientsThatNeverTakeTheirAnswersDoNotHoldUpTheProbe() throws Exception {
    byte[] large = new byte[32 << 20];
    var begun = new Semaphore(0);
    var ended = new AtomicInteger();
    List<Socket> open = new ArrayList<>();
    try (var listener = new HttpListener(HttpSettings.loopback(0), folder.resolve("operator"))) {
      listener.serve(
          List.of(new Route(HandlerType.GET, "/healthy", request -> request.result("Alive."))),
          request -> {
            begun.release();
            try {
              request.res().getOutputStream().write(large);
            } finally {
              ended.incrementAndGet();
            }
          },
          Context::result);
      String rest = " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n";
      for (int i = 0; i < 50; i++) {
        send(SocketFactory.getDefault(), listener.localUrl(), "GET /large" + rest + "\r\n", open);
      }
      begun.acquire(20);

      Socket probe =
          send(SocketFactory.getDefault(), listener.localUrl(), "GET /healthy" + rest, open);

      assertThat(finish(probe, "\r\n")).endsWith("Alive.");
      assertThat(ended).as("answers that timed out first").hasValue(0);
    } finally {
      open.forEach(IO::close);
    }
  }

  private static Socket send(SocketFactory sockets, URI server, String text, List<Socket> open)
      throws IOException {
    Socket socket = sockets.createSocket(server.getHost(), server.getPort());
    open.add(socket);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  private static String finish(Socket socket, String rest) throws IOException {
    socket.getOutputStream().write(rest.getBytes(UTF_8));
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }

  private void certify(String name, String keyType) throws Exception {
    Files.writeString(folder.resolve("token"), "open-sesame");
    String command =
        "openssl req -x509 -nodes -newkey %s -keyout %s.key -out %s.crt -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    Tool.run(folder, command.formatted(keyType, name, name).split(" "));
  }

  private HttpListener listen(String certificate, String key) {
    var tls = new HttpSettings.TlsFiles(folder.resolve(certificate), folder.resolve(key));
    return new HttpListener(
        new HttpSettings(
            HttpSettings.loopback(0).listen(),
            null,
            folder.resolve("token"),
            false,
            tls,
            HttpSettings.People.NONE),
        folder.resolve("operator"));
  }

  private static ServerClient client(String url, String authority, String token) {
    return ServerClient.from(
        Map.of("LAGGARD_URL", url, "LAGGARD_CA_FILE", authority, "LAGGARD_TOKEN", token));
  }
}
