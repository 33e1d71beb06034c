package org.laggard.bench.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.bench.support.Stack;
import org.laggard.cli.server.ServerOptions;
import org.laggard.schemas.OwnUser;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunState;
import org.laggard.server.http.HttpListener;
import org.laggard.server.http.HttpSettings;
import org.laggard.server.ledger.Ledger;

/** Real users, proved by the kernel and by a real MUNGE, with the real commands. */
class WhoIsAskingIT {
  @TempDir Path folder;

  @BeforeEach
  void needsRoot() {
    assumeTrue(OwnUser.uid() == 0, "only root can act as other users");
  }

  @Test
  void onLoopbackEachUserSeesTheirOwnJobsWithNoSetUp() {
    serve(
        null,
        url -> {
          assertThat(jobsOf("nobody", url)).containsExactly("of-nobody");
          assertThat(jobsOf("bin", url)).containsExactly("of-bin");
          assertThat(jobsOf("daemon", url)).containsExactlyInAnyOrder("of-nobody", "of-bin");
          assertThat(as("bin", url, "report", "--wait").run().orThrow().out())
              .contains("Job of-bin");
          assertThat(as("bin", url, "report", "of-nobody").run().err())
              .startsWith("No job is known as");
        });
  }

  @Test
  void whereATokenIsNeededMungeProvesTheUser() throws IOException {
    Path token = Files.writeString(folder.resolve("token"), "open-sesame");
    try (var unused = new Munged(folder)) {
      serve(
          token,
          url -> {
            assertThat(jobsOf("nobody", url)).containsExactly("of-nobody");
            assertThat(jobsOf("root", url)).hasSize(2);
            String forSlurm = Command.of("munge", "--no-input").run().out().strip();
            assertThat(
                    Command.of(
                            "curl",
                            "--silent",
                            "--noproxy",
                            "*",
                            "--header",
                            "Authorization: MUNGE " + forSlurm,
                            url + "/api/jobs")
                        .run()
                        .out())
                .contains("does not accept");
          });
    }
  }

  private void serve(Path token, Consumer<URI> test) {
    var people = new HttpSettings.People(List.of("@daemon"), null);
    try (var ledger = new Ledger(folder, Clock.systemUTC(), ServerOptions.LATE_RECORDS);
        var listener =
            new HttpListener(
                new HttpSettings(
                    HttpSettings.loopback(0).listen(), null, token, false, null, people),
                folder.resolve("operator"))) {
      for (String user : List.of("bin", "nobody")) {
        RunSnapshot run = new MadeUpCluster().newcomer("of-" + user);
        run.getReport().setRunId(user);
        run.getReport().getIdentity().setUser(user);
        run.getReport().setState(RunState.FINISHED);
        run.getReport().setComplete(true);
        ledger.write(batch -> batch.add(run));
      }
      LedgerSite.serve(ledger, listener);
      test.accept(listener.localUrl());
    }
  }

  private static List<String> jobsOf(String user, URI url) {
    return Stack.parse(as(user, url, "jobs", "--json").run().orThrow().out())
        .findValuesAsText("job");
  }

  private static Command as(String user, URI url, String... arguments) {
    return Command.of("setpriv", "--reuid", user)
        .wrapping(Checkout.laggard(arguments).in(Path.of("/")))
        .env("LAGGARD_URL", url);
  }
}
