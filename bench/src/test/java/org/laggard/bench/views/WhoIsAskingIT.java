package org.laggard.bench.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.bench.support.Stack;
import org.laggard.cli.server.ServerOptions;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunState;
import org.laggard.server.http.HttpListener;
import org.laggard.server.http.HttpSettings;
import org.laggard.server.ledger.Ledger;
import org.laggard.server.ledger.LedgerQueries;
import org.laggard.server.routes.Routes;

/** Real users, proved by the kernel and by a real MUNGE, with the real commands. */
class WhoIsAskingIT {
  private static final Path MUNGE_SOCKET = Path.of("/run/munge/munge.socket.2");

  @TempDir Path folder;

  @BeforeEach
  void needsRoot() {
    assumeTrue(ProbeDirectory.ownUid() == 0, "only root can act as other users");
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
    Path key = folder.resolve("munge.key");
    Command.of("mungekey", "--keyfile", key).run().orThrow();
    Files.createDirectories(MUNGE_SOCKET.getParent());
    Command munged =
        Files.exists(MUNGE_SOCKET)
            ? Command.of("true")
            : Command.of(
                "munged",
                "--foreground",
                "--force",
                "--key-file",
                key,
                "--pid-file",
                folder.resolve("pid"),
                "--seed-file",
                folder.resolve("seed"));
    try (Command.Running daemon = munged.start()) {
      await().until(() -> Command.of("munge", "--no-input").run().status() == 0);
      try {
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
      } finally {
        // Asked to end, it takes its socket away.
        daemon.process().destroy();
        daemon.hasEndedWithin(Duration.ofMinutes(1));
      }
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
      var routes =
          new Routes(
              share -> new LedgerQueries(ledger, Optional::empty, share),
              by -> null,
              scraper -> "",
              Optional::empty,
              Clock.systemUTC());
      listener.serve(routes.table(), routes::noRoute, routes::errorPage);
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
