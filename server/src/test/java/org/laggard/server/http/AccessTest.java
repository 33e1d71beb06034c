package org.laggard.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTest {
  private static final InetSocketAddress EVERYWHERE = new InetSocketAddress("0.0.0.0", 9470);
  private static final String READ = "GET /metrics";
  private static final String CHANGE = "PUT /api/drained";

  @TempDir Path folder;

  @Test
  void beyondLoopbackItNeedsATokenOrToBeToldToBeOpen() {
    assertThatThrownBy(() -> new HttpSettings(EVERYWHERE, null, null, false, null))
        .hasMessageContainingAll("--token-file", "--open");

    Access open = access(new HttpSettings(EVERYWHERE, null, null, true, null));
    assertThat(status(open, READ, null, "head1")).isEqualTo(200);
    assertThat(status(open, CHANGE, null, "head1")).isEqualTo(403);
  }

  @Test
  void aTokenIsTakenAsBearerOrAsPasswordAndProbesNeedNone() throws IOException {
    Access access = withToken("\uFEFFopen-sesame\r\n");
    String basic = Base64.getEncoder().encodeToString("anyone:open-sesame".getBytes(UTF_8));

    assertThat(status(access, READ, "Bearer open-sesame", "head1")).isEqualTo(200);
    assertThat(status(access, READ, "Basic " + basic, "head1")).isEqualTo(200);
    assertThat(status(access, "GET /ready", null, "x")).isEqualTo(200);
    assertThat(status(access, READ, null, "head1")).isEqualTo(401);
    assertThat(status(access, READ, "Bearer open-sesam", "head1")).isEqualTo(401);
    assertThat(status(access, READ, "Basic !", "head1")).isEqualTo(401);
    assertThat(status(access, CHANGE, "Bearer open-sesame", "head1")).isEqualTo(403);
  }

  @Test
  void anEmptyTokenFileIsRefused() {
    assertThatThrownBy(() -> withToken("\n")).hasMessageContaining("at least 8");
  }

  @Test
  void theOperatorsTokenIsPrivateAndOutlivesARestart() throws IOException {
    access(HttpSettings.loopback(0));
    Path file = folder.resolve("operator");
    String bearer = "Bearer " + Files.readString(file).strip();

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(status(withToken("open-sesame"), CHANGE, bearer, "head1")).isEqualTo(200);
  }

  @Test
  void withoutATokenItAnswersOnlyToItsOwnNames() {
    var proxied = URI.create("https://hpc.example.org/laggard");
    Access access =
        access(new HttpSettings(HttpSettings.loopback(0).listen(), proxied, null, false, null));

    for (String name : List.of("localhost:8000", "127.0.0.1", "[::1]:9470", "HPC.example.org")) {
      assertThat(status(access, READ, null, name)).as(name).isEqualTo(200);
    }
    assertThat(status(access, READ, null, "other.example.org:9470")).isEqualTo(403);
  }

  private Access withToken(String content) throws IOException {
    Path file = Files.writeString(folder.resolve("token"), content);
    return access(new HttpSettings(EVERYWHERE, null, file, false, null));
  }

  private Access access(HttpSettings settings) {
    return new Access(settings, folder.resolve("operator"));
  }

  private static int status(Access access, String request, String authorization, String host) {
    try {
      access.check(request.substring(4), request.startsWith("GET"), authorization, host);
      return 200;
    } catch (HttpResponseException refusal) {
      return refusal.getStatus();
    }
  }
}
