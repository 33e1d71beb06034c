package org.laggard.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.report.api.Share;

class AccessTest {
  private static final InetSocketAddress EVERYWHERE = new InetSocketAddress("0.0.0.0", 9470);
  private static final String READ = "GET /metrics";
  private static final String CHANGE = "PUT /api/drained";

  @TempDir Path folder;

  @Test
  void beyondLoopbackItNeedsATokenOrToBeToldToBeOpen() {
    assertThatThrownBy(
            () -> new HttpSettings(EVERYWHERE, null, null, false, null, HttpSettings.People.NONE))
        .hasMessageContainingAll("--token-file", "--open");

    Access open =
        access(new HttpSettings(EVERYWHERE, null, null, true, null, HttpSettings.People.NONE));
    assertThat(status(open, READ, null, "head1")).isEqualTo(200);
    assertThat(status(open, CHANGE, null, "head1")).isEqualTo(403);
  }

  @Test
  void aTokenIsTakenAsBearerOrAsPassword() throws IOException {
    Access access = withToken("\uFEFFopen-sesame\r\n");
    String basic = Base64.getEncoder().encodeToString("anyone:open-sesame".getBytes(UTF_8));

    assertThat(status(access, READ, "Bearer open-sesame", "head1")).isEqualTo(200);
    assertThat(status(access, READ, "Basic " + basic, "head1")).isEqualTo(200);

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
        access(
            new HttpSettings(
                HttpSettings.loopback(0).listen(),
                proxied,
                null,
                false,
                null,
                HttpSettings.People.NONE));

    for (String name : List.of("localhost:8000", "127.0.0.1", "[::1]:9470", "HPC.example.org")) {
      assertThat(status(access, READ, null, name)).as(name).isEqualTo(200);
    }
    assertThat(status(access, READ, null, "other.example.org:9470")).isEqualTo(403);
  }

  @Test
  void aProxyVouchesForAUserOnlyWithItsSecretAndNeverForRoot() throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "proxy-secret");
    var people = new HttpSettings.People(List.of("grace", "@daemon"), secret);
    Access access =
        access(
            new HttpSettings(HttpSettings.loopback(0).listen(), null, null, false, null, people));
    Function<String, Share> seen =
        pair -> access.identify(basic(pair), null, () -> Optional.of("0")).share();

    assertThat(seen.apply("ada:proxy-secret").user()).isEqualTo("ada");
    assertThat(seen.apply("root:proxy-secret").user()).isEqualTo("root");
    assertThat(seen.apply("grace:proxy-secret")).isEqualTo(Share.STAFF);
    assertThat(seen.apply("daemon:proxy-secret")).isEqualTo(Share.STAFF);
    for (String pair :
        List.of("grace:guess", "1:proxy-secret", ":proxy-secret", "-s:proxy-secret")) {
      assertThat(status(access, "GET /", basic(pair), "localhost")).as(pair).isEqualTo(403);
    }
    assertThat(status(access, READ, basic("grace:proxy-secret"), "localhost")).isEqualTo(401);
    assertThatThrownBy(
            () -> access(new HttpSettings(EVERYWHERE, null, secret, false, null, people)))
        .hasMessageContaining("another secret");
  }

  @Test
  void aSocketThatWasClosedIsNotTakenForRoots() {
    var client = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0xA000);
    var server = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0x24FE);
    String row =
        "1: 0100007F:A000 0100007F:24FE 01 00000000:00000000 00:00000000 00000000 %d 0 %d 1";

    assertThat(LocalSockets.uidIn(Stream.of(row.formatted(1000, 77)), client, server))
        .hasValue("1000");
    assertThat(LocalSockets.uidIn(Stream.of(row.formatted(0, 0)), client, server)).isEmpty();
    assertThat(LocalSockets.uidIn(Stream.of(row.formatted(0, 77)), server, client)).isEmpty();
  }

  private static String basic(String pair) {
    return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
  }

  private Access withToken(String content) throws IOException {
    Path file = Files.writeString(folder.resolve("token"), content);
    return access(new HttpSettings(EVERYWHERE, null, file, false, null, HttpSettings.People.NONE));
  }

  private Access access(HttpSettings settings) {
    return new Access(settings, folder.resolve("operator"));
  }

  private static int status(Access access, String request, String authorization, String host) {
    try {
      access.check(
          access.identify(authorization, host, () -> Optional.of("0")),
          request.equals(CHANGE),
          request.equals(READ));
      return 200;
    } catch (HttpResponseException refusal) {
      return refusal.getStatus();
    }
  }
}
