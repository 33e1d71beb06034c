package org.laggard.server.routes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.laggard.server.fixtures.Results.NOON;
import static org.laggard.server.fixtures.Results.detail;
import static org.laggard.server.fixtures.Results.finding;
import static org.laggard.server.fixtures.Results.fleet;
import static org.laggard.server.fixtures.Results.heard;
import static org.laggard.server.fixtures.Results.running;
import static org.laggard.server.fixtures.Results.snapshot;
import static org.laggard.server.fixtures.Results.with;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.javalin.http.HandlerType;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.report.api.CapacityQuery;
import org.laggard.report.api.JobFilter;
import org.laggard.report.api.Operations;
import org.laggard.report.api.Parameters;
import org.laggard.report.api.Site;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.Severity;
import org.laggard.server.client.ServerClient;
import org.laggard.server.fixtures.WithLedger;
import org.laggard.server.http.HttpListener;
import org.laggard.server.http.HttpSettings;
import org.laggard.server.http.Route;
import org.laggard.server.http.Tokens;

class RoutesTest extends WithLedger implements Operations {
  private static final String NAME = "=a/b c+d?e#%s<é>\n\"";

  private final List<String> operations = new ArrayList<>();
  private HttpListener listener;
  private ServerClient client;
  private Routes routes;

  @BeforeEach
  void serve() {
    JobReport report = with(running("a"), finding(FindingKind.STRAGGLER, Severity.WARNING, "n1"));
    report.setJob(NAME);
    add(snapshot(1, report, "n1"), detail("a", "n1", 1, 0, 400, RankPhase.RUNNING));
    add(heard("n1", NOON), fleet(NOON, finding(FindingKind.BAD_NODE, Severity.CRITICAL, "n1")));
    listener = new HttpListener(HttpSettings.loopback(0), folder.resolve("token"));
    routes =
        new Routes(
            this::queriesOf,
            by -> this,
            this::scrapeAs,
            () -> Optional.of("No data."),
            new Site(listener.publicUrl(), 1),
            clock);
    listener.serve(routes.table(), routes::noRoute, routes::errorPage);
    client = new ServerClient(listener.localUrl(), null);
  }

  @AfterEach
  void stop() {
    listener.close();
  }

  @Test
  void theClientReadsBackWhatTheLedgerHolds() {
    JobFilter filter = Parameters.jobFilter(Map.of("job", NAME, "since", "2026-03-10"));
    CapacityQuery query = Parameters.capacityQuery(Map.of("by", "user"), LocalDate.of(2026, 3, 10));

    assertThat(client.job(NAME, 0)).isPresent().isEqualTo(queries.job(NAME, 0));
    assertThat(client.jobs(filter)).hasSize(1).isEqualTo(queries.jobs(filter));
    assertThat(client.heatMap("a", 1, 9, 2)).isPresent().isEqualTo(queries.heatMap("a", 1, 9, 2));
    assertThat(client.openFindings()).hasSize(2).isEqualTo(queries.openFindings());
    assertThat(client.nodes()).hasSize(1).isEqualTo(queries.nodes());
    assertThat(client.node("n1")).isPresent().isEqualTo(queries.node("n1"));
    assertThat(client.capacity(query)).isEqualTo(queries.capacity(query));
    assertThat(client.countJobs(filter)).isOne();
    assertThat(client.cluster()).isEqualTo(queries.cluster());
    assertThat(client.job("nothing", 0)).isEmpty();
    assertThat(client.lastComparable("a")).isEmpty();
  }

  @Test
  void aReportAndAFindingAreFlatAndUnknownIsNull() throws Exception {
    JsonNode report = new ObjectMapper().readTree(get("/api/jobs/a").body());
    JsonNode findings = new ObjectMapper().readTree(get("/api/findings").body());

    assertThat(report.at("/state").asText()).isEqualTo("running");
    assertThat(report.at("/efficiency/loadBalance").isNull()).isTrue();
    assertThat(report.at("/perRank/3/usefulSeconds").asDouble()).isEqualTo(0.5);
    assertThat(report.at("/findings/0/openedAt").asText()).isEqualTo("2026-03-10T11:59:00Z");
    assertThat(findings.at("/0/kind").asText()).isEqualTo("bad_node");
    assertThat(findings.at("/1/job").asText()).isEqualTo(NAME);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /api/jobs/nothing                            | 404 | No job goes by
          /api/nodes/nowhere                           | 404 | No host
          /api                                         | 404 | nothing to GET
          /api/jobs?limit=0                            | 400 | from 1 to 10000
          /api/jobs?offset=99999999999                 | 400 | a whole number
          /api/jobs?finding=slow                       | 400 | slow_launch
          /api/jobs?since=yesterday                    | 400 | a time such as
          /api/jobs?until=%2B999999999-01-01           | 400 | a time such as
          /api/capacity?from=2026-03-02&to=2026-03-01  | 400 | after its end
          """)
  void aBadRequestGetsOneSentence(String path, int status, String words) throws Exception {
    HttpResponse<String> response = get(path);

    assertThat(response.statusCode()).isEqualTo(status);
    assertThat(response.body()).startsWith("{\"error\":").contains(words);
  }

  @Test
  void aPageIsSentToItsAddressWithoutASlashAtTheEnd() throws Exception {
    assertThat(get("/jobs/a/?x=1").headers().firstValue("Location")).hasValue("../a?x=1");
    assertThat(get("/api/nodes/").statusCode()).isEqualTo(200);
  }

  @Test
  void onlyTheOperatorMayChangeAnythingEvenOnLoopback() throws Exception {
    assertThatThrownBy(() -> client.clear("n1"))
        .hasMessageContaining(folder.resolve("token").toString());
    assertThat(operations).isEmpty();

    var operator =
        new ServerClient(listener.localUrl(), Files.readString(folder.resolve("token")).strip());
    operator.clear("n1");
    operator.retire("n2");
    operator.setDrained("n3 n4");
    assertThat(operations).containsExactly("clear n1", "retire n2", "drained n3 n4");
  }

  @Test
  void theClientSaysSoWhenNothingAnswersOrTheAddressIsNone() {
    var elsewhere = new ServerClient(URI.create(listener.localUrl() + "/"), null);
    listener.close();

    assertThatThrownBy(elsewhere::nodes).hasMessageStartingWith("No laggard server answers at");
    assertThatThrownBy(() -> ServerClient.from(Map.of("LAGGARD_URL", "head1:9470")))
        .hasMessageContaining("such as http://");
  }

  @Test
  void everyRouteIsGuardedAndAnswersHeadAsItDoesGet() throws Exception {
    assertThat(routes.table()).hasSizeGreaterThan(20);
    for (Route route : routes.table()) {
      String path = route.path().replace("{name}", "a");
      HttpResponse<String> response = send(route.method().name(), path, "");

      assertThat(response.headers().firstValue("X-Content-Type-Options")).hasValue("nosniff");
      assertThat(response.headers().firstValue("Cache-Control")).hasValue("no-store");
      assertThat(response.headers().firstValue("Content-Security-Policy")).isPresent();
      if (route.method().equals(HandlerType.GET)) {
        assertThat(response.statusCode()).as(path).isNotEqualTo(500);
        assertThat(send("HEAD", path, "").statusCode()).as(path).isEqualTo(response.statusCode());
      } else {
        assertThat(response.statusCode()).as(path).isEqualTo(403);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "/, 200, The cluster now",
    "/jobs/a?lastRank=x, 400, a whole number",
    "/compare, 200, Name two runs",
    "/compare?b=a, 200, first run of this program",
    "/runbooks/Nothing, 404, no such alert",
    "/jobs?days=x, 400, Back to this page",
    "/nodes/nowhere, 404, No host is known",
    "/no/such/page, 404, ../../assets/pages.css",
    "/assets/nothing, 404, no page at this address",
    "/runbooks, 200, runbooks/MpiSlowIo",
    "/runbooks/MpiStall, 200, <table>"
  })
  void aPageIsHtmlEvenWhenItFails(String path, int status, String words) throws Exception {
    HttpResponse<String> response = get(path);

    assertThat(response.statusCode()).isEqualTo(status);
    assertThat(response.body()).contains("<!DOCTYPE html>", words);
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", ".", "../..", "a;b", "a\\b", "%2F", "a//b", "\t\033", "*", "a+b"})
  void anyNameReachesItsRoute(String name) throws Exception {
    JobReport report = running("b");
    report.setJob(name);
    add(snapshot(1, report));

    assertThat(client.job(name, 0)).isPresent().isEqualTo(queries.job("b", 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"/api/jobs?user=100%", "/api/jobs/%zz", "/api/jobs/a b"})
  void aMalformedAddressGetsOneSentence(String path) throws Exception {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), listener.localUrl().getPort())) {
      socket.getOutputStream().write(("GET " + path + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));

      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .contains(" 400 ", "{\"error\":");
    }
  }

  @Test
  void onlyLargeAnswersAreCompressedAndOnlyAssetsAreCached() throws Exception {
    HttpHeaders large = send("GET", "/assets/pages.css", "", "Accept-Encoding", "gzip").headers();
    HttpResponse<String> small = send("GET", "/ready", "", "Accept-Encoding", "gzip");

    assertThat(large.allValues("Content-Encoding")).containsExactly("gzip");
    assertThat(large.allValues("Cache-Control")).containsExactly("max-age=600");
    assertThat(small.statusCode()).isEqualTo(503);
    assertThat(small.body()).isEqualTo("No data.\n");
  }

  @Test
  void aListThatIsCutShortChangesNothing() throws Exception {
    String request =
        "PUT /api/drained HTTP/1.0\r\nAuthorization: Bearer %s\r\nContent-Length: 5\r\n\r\nn1"
            .formatted(Tokens.read(folder.resolve("token")));
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), listener.localUrl().getPort())) {
      socket.getOutputStream().write(request.getBytes(UTF_8));
      socket.shutdownOutput();

      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8)).contains(" 400 ");
    }
    assertThat(operations).isEmpty();
  }

  @Test
  void anOperatorIsRefusedAWrongMethodAndABodyPastFourMebibytes() throws Exception {
    String[] token = {"Authorization", "Bearer " + Tokens.read(folder.resolve("token"))};
    String most = "n".repeat(4 << 20);

    assertThat(send("POST", "/api/drained", "", token).statusCode()).isEqualTo(405);
    assertThat(send("DELETE", "/jobs", "", token).body()).contains("takes only GET");
    assertThat(send("PUT", "/api/drained", most + "n", token).statusCode()).isEqualTo(413);
    assertThat(operations).isEmpty();
    assertThat(send("PUT", "/api/drained", most, token).body()).isEqualTo("{}");
    assertThat(operations).singleElement().asString().hasSize("drained ".length() + most.length());
  }

  private HttpResponse<String> get(String path) throws Exception {
    return send("GET", path, "");
  }

  private HttpResponse<String> send(String method, String path, String body, String... headers)
      throws Exception {
    var request =
        HttpRequest.newBuilder(listener.localUrl().resolve(path))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    return HttpClient.newHttpClient()
        .send(
            (headers.length == 0 ? request : request.headers(headers)).build(),
            HttpResponse.BodyHandlers.ofString());
  }

  @Override
  public void clear(String host) {
    operations.add("clear " + host);
  }

  @Override
  public void retire(String host) {
    operations.add("retire " + host);
  }

  @Override
  public void setDrained(String names) {
    operations.add("drained " + names);
  }
}
