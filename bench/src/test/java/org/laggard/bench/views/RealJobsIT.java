package org.laggard.bench.views;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;

/** What the commands and the job's page say of real MPI jobs, through a real stack. */
class RealJobsIT {
  private static final String HOSTILE = "=<b>\"x\"</b>\n\033[2J";

  @TempDir static Path folder;
  @AutoClose private static Stack stack;

  @BeforeAll
  static void runJobs() {
    stack = Stack.start(folder.resolve("stack"));
    Path write = compile("write");
    stack.job("write-1", mpirun(2, write)).run().orThrow();
    stack.job("write-2", mpirun(2, write).env("OMPI_MCA_io", "romio321")).run().orThrow();
    stack.job(HOSTILE, mpirun(1, "false")).run();
    stack.awaitCompleteReport("write-1");
    stack.awaitCompleteReport("write-2");
    stack.awaitJson("/api/jobs", jobs -> jobs.findValuesAsText("state").contains("failed"));
  }

  @Test
  void theTerminalThePageAndTheFileGiveOneVerdictOnASlowRank() throws IOException {
    Path file = folder.resolve("report.html");
    try (var chromium = new Chromium();
        var job = stack.job("slow-rank", mpirun(4, compile("slow-rank"))).start()) {
      stack.awaitJson("/api/jobs/slow-rank", report -> report.path("ranks").asInt() == 4);
      Page live = chromium.open(stack.url().resolve("/").toString(), "jobs/slow-rank");
      live.locator("#verdict h2", new Page.LocatorOptions().setHasText("Held back: Rank 2"))
          .waitFor();
      assertThat(live.locator(".bands .culprit")).containsText("2 on ");
      Chromium.screenshot(live, "real-job");

      Files.createFile(folder.resolve("stop"));
      job.await(Duration.ofMinutes(2)).orThrow();
      stack.awaitCompleteReport("slow-rank");
      live.locator("main[data-live=false]").waitFor();
      String verdict = live.locator("#verdict h2").innerText();
      assertThat(laggard("report", "slow-rank"))
          .startsWith(verdict)
          .containsSubsequence(
              "Evidence", "Try", "Where the time went", "32,768 B", "MPI_Sendrecv");

      laggard("report", "slow-rank", "--html", file.toString());
      Page attached = chromium.open(file.toUri().toString(), "");
      assertThat(attached.locator("#verdict h2")).hasText(verdict);
      assertThat(attached.locator(".heat path").first()).isVisible();
      assertThat(attached.locator("a, script, link")).hasCount(0);
      Chromium.audit(attached, "real-job-file");
      assertThat(chromium.misdeeds()).isEmpty();
    }
  }

  @Test
  void jsonIsWhatTheRouteGives() {
    JsonNode report = Stack.parse(laggard("report", "write-1", "--json"));

    assertThat(report).isEqualTo(stack.json("/api/jobs/write-1"));
  }

  @Test
  void comparesARunWithTheLastOneLikeIt() {
    assertThat(laggard("compare", "write-2"))
        .startsWith("B (write-2) took")
        .contains("A (write-1)", "MPI-IO throughput")
        .containsPattern("OMPI_MCA_io +\\(unset\\) -> romio321");
  }

  @Test
  void listsAFailedJobUnderItsHostileNameAsText() {
    // The agent has made blanks of the control characters.
    assertThat(laggard("jobs"))
        .containsPattern("=<b>\"x\"</b> {2}\\[2J .* failed")
        .doesNotContain("\033");
  }

  @Test
  void filtersJobs() {
    String out = laggard("jobs", "--application", "write", "--since", "1h", "--newest", "--json");

    assertThat(Stack.parse(out).findValuesAsText("job")).containsExactly("write-2", "write-1");
  }

  @Test
  void listsThisHostAndWhereItsHoursWent() {
    assertThat(laggard("nodes")).startsWith("1 node: 1 reporting.");
    assertThat(laggard("capacity", "--application", "write", "--csv").lines())
        .hasSize(2)
        .anyMatch(line -> line.startsWith("write,2,0."));
  }

  @Test
  void onlyAnOperatorClearsANode() throws IOException {
    String host = stack.json("/api/nodes").path(0).path("host").asText();
    String token = Files.readString(stack.data().resolve("server/operator.token"));

    assertRefused(stack.laggard("nodes", "clear", host), 1, "LAGGARD_TOKEN");
    assertThat(stack.laggard("nodes", "clear", host).env("LAGGARD_TOKEN", token).run().out())
        .startsWith("Cleared " + host);
  }

  @Test
  void anUnknownJobAWrongOptionOrAnAbsentServerGetsOneSentence() {
    String nobody = "http://" + Ports.text(Ports.free());

    assertRefused(stack.laggard("report", "nosuch"), 1, "No job is known as \"nosuch\"");
    assertRefused(stack.laggard("jobs", "--finding", "slow"), 2, "straggler");
    assertRefused(stack.laggard("jobs").env("LAGGARD_URL", nobody), 1, nobody);
  }

  private static void assertRefused(Command command, int status, String cause) {
    Command.Result result = command.run();
    assertThat(result.status()).isEqualTo(status);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).hasLineCount(1).contains(cause);
  }

  private static String laggard(String... arguments) {
    return stack.laggard(arguments).env("COLUMNS", 500).run().orThrow().out();
  }

  private static Command mpirun(int ranks, Object program) {
    return Mpi.OPEN_MPI_4.mpirun(ranks).args(program).in(folder);
  }

  private static Path compile(String name) {
    Path source = Checkout.path("cli/src/main/resources/org/laggard/cli/demo/" + name + ".c");
    return Mpi.OPEN_MPI_4.compile(source, folder.resolve(name));
  }
}
