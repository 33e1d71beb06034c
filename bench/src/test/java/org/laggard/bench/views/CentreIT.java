package org.laggard.bench.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.support.Stack;

/** A centre's users, its mail, its switches and its nodes, with every part real. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CentreIT {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Deque<AutoCloseable> PARTS = new ArrayDeque<>();

  @TempDir static Path folder;
  private static Centre centre;
  private static Stack stack;

  @BeforeAll
  static void start() throws IOException {
    assumeTrue(TestCluster.isPossible(), "needs root");
    centre = new Centre(folder, PARTS);
    stack = centre.stack;
    for (String name : List.of("steady", "stuck", "ring")) {
      Mpi.OPEN_MPI_4.compile(
          Checkout.path("bench/src/test/resources/faults/" + name + ".c"), folder.resolve(name));
    }
  }

  @AfterAll
  static void stop() throws Exception {
    while (!PARTS.isEmpty()) {
      PARTS.pop().close();
    }
  }

  @Test
  @Order(1)
  void twoUsersAndACoordinatorEachSeeTheirShare() throws IOException {
    assumeTrue(Files.isExecutable(SignInProxy.PROGRAM), "oauth2-proxy is not installed");
    Path work = workFolder("shares");
    String step = "srun --mpi=pmix -N 2 -n 2 ./steady " + work;
    String forged = "SLURM_JOB_ACCOUNT=chemistry SLURM_JOB_PARTITION=gold ";
    String first =
        centre.submit(
            "bin",
            step + "; " + step.replace("./", "env " + forged + "./"),
            "-J",
            "of-bin",
            "-A",
            "physics",
            "-N",
            "3",
            "--exclusive");
    stack.awaitJson("/api/jobs/" + first, job -> job.path("wallSeconds").asDouble() > 8);
    Files.createFile(work.resolve("stop"));
    String second = centre.submit("nobody", step, "-J", "of-nobody", "-A", "chemistry", "-N", "2");
    for (String run : List.of(first + ".0", first + ".1", second)) {
      stack.awaitJson(
          "/api/jobs/" + run, job -> job.at("/allocation/state").asText().equals("COMPLETED"));
    }

    assertThat(stack.json("/api/jobs/" + first + ".1").path("identity").toString())
        .contains("physics", "small");
    assertThat(stack.json("/api/capacity?by=partition").findValuesAsText("name"))
        .containsOnly("small");
    assertThat(
            centre.laggard("bin", "report", first + ".0").env("COLUMNS", 400).run().orThrow().out())
        .contains("asked for 6 cores and used 2", "Job " + first + " holds 2 runs")
        .containsPattern("Host +Peak\\s+n\\d +[\\d.]+ MB");

    Map<String, List<String>> shares =
        Map.of(
            "bin",
            List.of("of-bin", "of-bin"),
            "nobody",
            List.of("of-nobody"),
            "daemon",
            List.of("of-bin", "of-bin"),
            "games",
            List.of());
    try (var browser = new Chromium();
        var proxy = new SignInProxy(folder, stack.url(), Centre.PROXY_SECRET)) {
      shares.forEach(
          (user, jobs) -> {
            assertThat(
                    Stack.parse(centre.laggard(user, "jobs", "--json").run().orThrow().out())
                        .findValuesAsText("job"))
                .as(user)
                .isEqualTo(jobs);
            Page page = proxy.signIn(browser, user, "/jobs");
            assertThat(page.locator("main tbody a").allInnerTexts()).as(user).isEqualTo(jobs);
            assertThat(page.navigate(proxy.origin() + "/jobs/" + first).status())
                .isEqualTo(jobs.contains("of-bin") ? 200 : 404);
          });
      Page page = proxy.signIn(browser, "daemon", "/jobs/" + first + ".0");
      page.getByText("All its steps on one page").click();
      assertThat(page.locator("#steps").innerText())
          .contains(first + ".0", first + ".1", "Its 2 runs used");
      Chromium.audit(page, "batch");
    }
  }

  @Test
  @Order(2)
  void aDeadlockBringsOneWarningAndTheVerdictInSlurmsMailWhileAccountingHangs() throws Exception {
    String id = deadlock("~! doomed", "--mail-type=END,FAIL", "--time=5", "--hold");
    // Slurm changes no job that its database has not yet heard of.
    await().atMost(PATIENCE).until(() -> centre.run("sacct", "-j", id).contains("PENDING"));
    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .until(() -> centre.run("scontrol", "release", id).isEmpty());
    centre.database.signal("STOP");
    try {
      assertThat(centre.mail.waitForIncomingEmail(PATIENCE.toMillis(), 1)).isTrue();
      centre.run("scontrol", "update", "jobid=" + id, "endtime=now+1");
      assertThat(centre.mail.waitForIncomingEmail(PATIENCE.toMillis(), 2)).isTrue();
    } finally {
      centre.database.signal("CONT");
      centre.run("scancel", id);
    }

    MimeMessage[] mails = centre.mail.getReceivedMessagesForDomain("bin@centre.test");
    assertThat(mails).hasSize(2);
    assertThat(mails[0].getSubject()).isEqualTo("Job " + id + " (~! doomed) is stuck");
    assertThat(text(mails[0]))
        .contains("deadlocked", "so far", stack.url() + "/jobs/", "LAGGARD_WARNINGS=0");
    assertThat(mails[1].getSubject()).contains("Slurm Job_id=" + id, "TIMEOUT");
    assertThat(text(mails[1]))
        .contains("killed at its time limit while deadlocked", "It used", stack.url() + "/jobs/");
    assertThat(centre.posted)
        .singleElement()
        .matches(posted -> posted.path("schedulerJobId").asText().equals(id));
    stack.awaitJson(
        "/api/jobs/" + id, job -> job.at("/allocation/state").asText().equals("TIMEOUT"));
    assertThat(centre.laggard("bin", "report").run().orThrow().out())
        .startsWith("Failed: The job was killed at its time limit while deadlocked.");
  }

  @Test
  @Order(3)
  void aMailServerThatHangsDelaysNoWebhookAndAUserMayOptOut() throws IOException {
    var relay =
        new InetSocketAddress(centre.cluster.bridgeAddress(), centre.mail.getSmtp().getPort());
    centre.mail.stop();
    centre.posted.clear();
    try (var silent = new ServerSocket()) {
      silent.setReuseAddress(true);
      silent.bind(relay);
      String quiet = deadlock("quiet", "--export=ALL,LAGGARD_WARNINGS=0");
      stack.awaitFinding(quiet, "stall");
      String loud = deadlock("loud");
      await().atMost(PATIENCE).until(() -> !centre.posted.isEmpty());
      centre.run("scancel", quiet, loud);
      stack.awaitCompleteReport(loud);
    }
    assertThat(centre.posted)
        .extracting(posted -> posted.path("job").asText())
        .containsExactly("loud");
  }

  @Test
  @Order(4)
  void aThrottledUplinkIsOneFindingThatNamesItAndNoHost() throws IOException {
    Path work = workFolder("uplink");
    try (Command.Running job = launch("ring", folder.resolve("ring"), work)) {
      stack.awaitJson("/api/jobs/ring", report -> report.path("wallSeconds").asDouble() > 8);
      centre.cluster.apply("throttle-uplink", "s2", "40mbit");
      // The place takes two looks, so the finding may open before it has one.
      JsonNode open = stack.awaitJson("/api/findings", seen -> !seen.at("/0/switches").isEmpty());
      centre.cluster.apply("throttle-uplink", "s2", "100gbit");
      Files.createFile(work.resolve("stop"));
      job.await(PATIENCE).orThrow();

      assertThat(open).hasSize(1);
      assertThat(open.at("/0/summary").asText())
          .endsWith("the uplink between switches s1 and s2 is at fault.");
      assertThat(open.at("/0/hosts")).isEmpty();
    }
  }

  @Test
  @Order(5)
  void aBadNodeIsDrainedAndResumedOnceCleared() throws IOException {
    Path work = workFolder("bad");
    var jobs = new ArrayList<Command.Running>();
    for (String name : List.of("wind", "waves", "rain")) {
      jobs.add(launch(name, Files.copy(folder.resolve("steady"), work.resolve(name)), work));
      PARTS.push(jobs.get(jobs.size() - 1));
    }
    stack.awaitJson("/api/jobs/rain", report -> report.path("wallSeconds").asDouble() > 10);
    Files.createFile(work.resolve("slow.2"));
    stack.awaitJson("/api/findings", open -> open.findValuesAsText("kind").contains("bad_node"));
    Files.createFile(work.resolve("stop"));
    jobs.forEach(job -> job.await(PATIENCE).orThrow());
    centre.run("scontrol", "update", "nodename=n4", "state=drain", "reason=new memory");

    assertThat(centre.laggard("root", "nodes", "check", "n3").run().status()).isOne();
    assertThat(
            centre
                .laggard("root", "nodes", "check", "n3")
                .env("LAGGARD_URL", "http://127.0.0.1:1")
                .run()
                .status())
        .isZero();
    assertThat(afterHealthChecks())
        .containsExactly(
            "n3 laggard: bad_node, the culprit in several unrelated jobs", "n4 new memory");

    String token = Files.readString(stack.data().resolve("server/operator.token"));
    stack.laggard("nodes", "clear", "n3").env("LAGGARD_TOKEN", token).run().orThrow();
    stack.awaitJson("/api/findings", open -> !open.findValuesAsText("kind").contains("bad_node"));
    assertThat(afterHealthChecks()).containsExactly("n4 new memory");
  }

  @Test
  @Order(6)
  void drainedNodesAreReportedFromAHiddenPartitionToo() throws IOException {
    centre.run("scontrol", "update", "nodename=n4", "state=drain", "reason=new memory");
    centre.run("scontrol", "update", "partition=small", "hidden=yes");
    Command report =
        Command.of(Checkout.path("deploy/slurm/report-drained"))
            .env("LAGGARD", Checkout.path("laggard"))
            .env("LAGGARD_BUILD", "never")
            .env("LAGGARD_URL", stack.url())
            .env("LAGGARD_TOKEN", Files.readString(stack.data().resolve("server/operator.token")));

    centre.as("bin", report).run().orThrow();

    assertThat(stack.json("/api/nodes"))
        .filteredOn(node -> node.path("state").asText().equals("drained"))
        .extracting(node -> node.path("host").asText())
        .containsExactly("n4");
  }

  private static List<String> afterHealthChecks() {
    for (String node : centre.cluster.nodes()) {
      centre.slurm.on(node, Command.of(folder.resolve("health-check"))).run().orThrow();
    }
    return centre.run("sinfo", "-h", "-N", "-t", "drain", "-o", "%N %E").lines().toList();
  }

  private static Command.Running launch(String name, Path program, Path work) {
    Command mpirun =
        TestCluster.mpirun(Mpi.OPEN_MPI_4, centre.cluster.nodes(), 1).args(program, work);
    return centre.cluster.job(name, "n1", mpirun).start();
  }

  private static String deadlock(String name, String... options) throws IOException {
    Path work = workFolder("stuck" + name.length());
    var all = new ArrayList<>(List.of("-J", name, "-N", "2"));
    all.addAll(List.of(options));
    return centre.submit(
        "bin", "srun --mpi=pmix ./stuck deadlock " + work, all.toArray(String[]::new));
  }

  private static Path workFolder(String name) throws IOException {
    return Files.setAttribute(Files.createDirectory(folder.resolve(name)), "unix:mode", 0777);
  }

  private static String text(MimeMessage mail) throws IOException, MessagingException {
    return mail.getContent().toString().replaceAll("\\s+", " ");
  }
}
