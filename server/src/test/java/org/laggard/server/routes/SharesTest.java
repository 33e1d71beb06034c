package org.laggard.server.routes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.laggard.server.fixtures.Results.NOON;
import static org.laggard.server.fixtures.Results.detail;
import static org.laggard.server.fixtures.Results.finding;
import static org.laggard.server.fixtures.Results.fleet;
import static org.laggard.server.fixtures.Results.heard;
import static org.laggard.server.fixtures.Results.running;
import static org.laggard.server.fixtures.Results.snapshot;
import static org.laggard.server.fixtures.Results.with;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.laggard.report.api.NodeChange;
import org.laggard.report.api.Parameters;
import org.laggard.report.api.Share;
import org.laggard.report.api.Site;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.NodeHeard;
import org.laggard.schemas.RankPhase;
import org.laggard.schemas.RunState;
import org.laggard.schemas.Severity;
import org.laggard.server.fixtures.WithLedger;
import org.laggard.server.http.HttpListener;
import org.laggard.server.http.HttpSettings;
import org.laggard.server.http.Route;

/** What a user is told must not depend on anyone else's jobs, by any route. */
class SharesTest extends WithLedger {
  private static final String SECRET = "proxy-secret";
  private static final List<String> NAMES =
      List.of("mine-0001", "theirs-0001", "theirs", "shared", "812", "n1", "n9");
  private static final List<String> QUERIES =
      List.of(
          "",
          "?user=bob",
          "?search=shar",
          "?search=theirs",
          "?job=shared",
          "?by=user",
          "?host=n1",
          "?finding=stall",
          "?running=true",
          "?ended=true",
          "?account=climate",
          "?b=shared",
          "?a=theirs-0001&b=mine-0001");

  private final HttpClient http = HttpClient.newHttpClient();
  private HttpListener listener;
  private Routes routes;

  @BeforeEach
  void serve() throws IOException {
    var people =
        new HttpSettings.People(
            List.of("grace"), Files.writeString(folder.resolve("secret"), SECRET));
    listener =
        new HttpListener(
            new HttpSettings(HttpSettings.loopback(0).listen(), null, null, false, null, people),
            folder.resolve("token"));
    routes =
        new Routes(
            this::queriesOf,
            by -> null,
            this::scrapeAs,
            Optional::empty,
            new Site(listener.publicUrl(), 1),
            clock);
    listener.serve(routes.table(), routes::noRoute, routes::errorPage);
    add(
        heard("n1", NOON),
        fleet(NOON),
        snapshot(1, run("mine-0001", "ada", 0, FindingKind.STRAGGLER), "n1"));
  }

  @AfterEach
  void stop() {
    listener.close();
  }

  @Test
  void noAnswerToAUserChangesWhenSomeoneElseRunsJobs() throws Exception {
    Map<String, String> alone = everyAnswer("ada");
    Map<String, String> forStaff = everyAnswer("grace");

    JobReport ended = run("theirs-0002", "bob", -60, FindingKind.POLLING);
    ended.setState(RunState.FINISHED);
    NodeHeard busier = heard("n1", NOON.plusMillis(1));
    busier.getHeartbeat().setRanks(8);
    busier.getHeartbeat().setObservedCores(8);
    add(
        snapshot(1, run("theirs-0001", "bob", 60, FindingKind.STALL), "n1", "n9"),
        snapshot(1, ended, "n1"),
        detail("theirs-0001", "n1", 1, 0, 4, RankPhase.RUNNING),
        busier,
        fleet(NOON.plusMillis(1), finding(FindingKind.BAD_NODE, Severity.CRITICAL, "n1")));
    ledger.write(batch -> batch.note("n1", NodeChange.What.CLEARED, "grace"));

    everyAnswer("ada")
        .forEach((address, answer) -> assertThat(answer).as(address).isEqualTo(alone.get(address)));
    assertThat(alone.get("/api/jobs")).contains("mine-0001");
    assertThat(everyAnswer("grace").entrySet())
        .filteredOn(answer -> !answer.getValue().equals(forStaff.get(answer.getKey())))
        .extracting(Map.Entry::getKey)
        .contains(
            "/",
            "/api/cluster",
            "/api/job-count",
            "/api/capacity",
            "/api/nodes/n1/changes",
            "/jobs/shared",
            "/compare");
  }

  @Test
  void noAnswerToACoordinatorChangesWithJobsOfAnotherAccount() throws Exception {
    listener.setCoordinators(Map.of("carl", List.of("climate")));
    Map<String, String> before = everyAnswer("carl");
    JobReport earlier = run("theirs-0001", "ada", -60, FindingKind.STALL);
    earlier.getIdentity().setAccount("space");
    earlier.setState(RunState.FINISHED);
    add(snapshot(1, earlier, "n1"));

    everyAnswer("carl")
        .forEach(
            (address, answer) -> assertThat(answer).as(address).isEqualTo(before.get(address)));
    assertThat(before.get("/api/jobs")).contains("mine-0001");
    assertThat(before.get("/api/capacity?by=user")).contains("ada");
  }

  @Test
  void aRunFromANodeThatKnowsNoNameIsStillItsOwners() {
    add(snapshot(1, run("nameless", null, 0, FindingKind.STALL)));

    assertThat(queriesOf(Share.of("ada", "1000", List.of())).jobs(Parameters.jobFilter(Map.of())))
        .hasSize(2);
  }

  private static JobReport run(String runId, String user, int laterSeconds, FindingKind kind) {
    JobReport report = with(running(runId), finding(kind, Severity.WARNING, "n1"));
    report.setJob("shared");
    report.getIdentity().setUser(user);
    report.getIdentity().setSchedulerJobId("812");
    report.setStartedAt(report.getStartedAt().plusSeconds(laterSeconds));
    return report;
  }

  private Map<String, String> everyAnswer(String user) throws Exception {
    String authorization =
        "Basic " + Base64.getEncoder().encodeToString((user + ":" + SECRET).getBytes(UTF_8));
    Map<String, String> answers = new TreeMap<>();
    for (Route route : routes.table()) {
      for (String variant : route.path().contains("{name}") ? NAMES : QUERIES) {
        String address =
            route.path().contains("{name}")
                ? route.path().replace("{name}", variant)
                : route.path() + variant;
        HttpRequest request =
            HttpRequest.newBuilder(listener.localUrl().resolve(address))
                .method(route.method().name(), HttpRequest.BodyPublishers.noBody())
                .header("Authorization", authorization)
                .build();
        HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(address).isNotEqualTo(500);
        answers.put(address, response.statusCode() + response.body());
      }
    }
    return answers;
  }
}
