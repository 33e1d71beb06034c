package org.laggard.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.schemas.UserError;
import org.laggard.server.client.ServerClient;
import org.laggard.server.fixtures.Tool;

class HttpListenerIT {
  private static final String ELLIPTIC = "ec -pkeyopt ec_paramgen_curve:P-256";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"rsa:2048", ELLIPTIC, "ed25519"})
  void servesTlsToAClientThatTrustsItAndHasTheToken(String keyType) throws Exception {
    certify("own", keyType);
    try (HttpListener listener = listen("own.crt", "own.key")) {
      listener.serve(request -> Response.text(200, "[]"));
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
      listener.serve(request -> Response.html(404, "<h1>Not found</h1>"));
      var samePort = HttpSettings.loopback(listener.localUrl().getPort());

      assertThatThrownBy(() -> new HttpListener(samePort, token))
          .isInstanceOf(UserError.class)
          .hasMessageContainingAll("already in use", "--listen");
      assertThatThrownBy(() -> new ServerClient(listener.localUrl(), null).job("a", 0))
          .hasMessageContaining("is not a laggard server");
    }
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
            HttpSettings.loopback(0).listen(), null, folder.resolve("token"), false, tls),
        folder.resolve("operator"));
  }

  private static ServerClient client(String url, String authority, String token) {
    return ServerClient.from(
        Map.of("LAGGARD_URL", url, "LAGGARD_CA_FILE", authority, "LAGGARD_TOKEN", token));
  }
}
