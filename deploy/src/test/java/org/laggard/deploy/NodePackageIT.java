package org.laggard.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.support.Stack;

class NodePackageIT {
  private static final String HELPER_SOCKET = "/run/laggard-stacks.socket";
  private static final String PROLOG = "/usr/share/laggard/deploy/slurm/task-prolog";
  private static final String PRELOAD = "export LD_PRELOAD=/usr/lib/laggard/live/liblaggard.so\n";

  @TempDir Path folder;
  @TempDir Path layers;

  @Test
  void theRpmAndTheArchiveHoldTheFilesOfTheDeb() throws IOException {
    String unpack =
        """
        mkdir -p deb rpm tar/usr
        dpkg-deb --extract "$0" deb
        rpm2cpio "$1" | cpio --quiet --extract --make-directories --directory rpm
        tar -xf "$2" --strip-components=1 -C tar/usr
        diff -r deb rpm
        diff -r deb tar
        find deb/usr/bin rpm/usr/bin rpm/usr/lib/laggard/native -type f -perm 755 | sort
        """;

    Command.Result result =
        Command.of(
                "sh",
                "-ec",
                unpack,
                Release.artifact("laggard-node_*.deb"),
                Release.artifact("laggard-node-*.rpm"),
                Release.artifact("laggard-node-*.tar.gz"))
            .in(folder)
            .run()
            .orThrow();

    assertThat(result.out()).hasLineCount(5);
    assertThat(Files.size(Release.artifact("laggard-node_*.deb"))).isLessThan(25 << 20);
  }

  @Test
  void itsAgentReportsAJobThatOutlivesAnUpgradeAndTheRemoval() throws IOException {
    Release.openToAll(folder);
    Path stop = folder.resolve("stop");
    Command mpirun = Mpi.OPEN_MPI_4.mpirun(2).args(Release.compileJob(folder), stop);
    try (var node = new ScratchNode(layers);
        Stack stack = Stack.start(folder.resolve("stack"), "--no-prometheus")) {
      node.install();
      node.run("install", "-d", "-o", "laggard", "/var/lib/laggard/agent");
      Command watched = Command.of("laggard", "run", "--job", "packaged", "--").wrapping(mpirun);
      try (Command.Running job = node.on(Release.unprivileged(folder, watched)).start()) {
        try (Command.Running agent = node.on(agent(stack)).start()) {
          JsonNode report =
              stack.awaitJson("/api/jobs/packaged", seen -> !seen.path("calls").isEmpty());
          assertThat(report.at("/identity/user").asText()).isEqualTo("nobody");
          assertThat(agent.process().isAlive()).isTrue();
        }

        node.install();
        node.run("dpkg", "--no-triggers", "--purge", "laggard-node");
        Files.createFile(stop);

        assertUnharmed(job.await(Duration.ofMinutes(2)));
      }
      // A shell that loaded the module before the removal still has the preload.
      Command next =
          Command.of("env", "LD_PRELOAD=/usr/lib/laggard/live/liblaggard.so").wrapping(mpirun);
      assertUnharmed(node.on(Release.unprivileged(folder, next)).run());
      node.run("systemd-tmpfiles", "--boot", "--remove", "laggard-removed.conf");
      assertThat(node.run("find", "/usr", "/run", "/etc", "-maxdepth", "2", "-name", "laggard*"))
          .isEmpty();
    }
  }

  @Test
  void itsUnprivilegedAgentHasCallSitesAloneAndFunctionsThroughTheHelper() throws IOException {
    Release.openToAll(folder);
    Path program =
        Mpi.OPEN_MPI_4.compile(
            Checkout.path("deploy/src/test/c/asleep.c"), folder.resolve("asleep"), "-g");
    Command job =
        Command.of("laggard", "run", "--job", "asleep", "--")
            .wrapping(Mpi.OPEN_MPI_4.mpirun(2).args(program));
    try (var node = new ScratchNode(layers);
        Stack stack = Stack.start(folder.resolve("stack"), "--no-prometheus")) {
      node.install();
      node.run("install", "-d", "-o", "laggard", "/var/lib/laggard/agent");
      try (Command.Running unusedAgent = node.on(agent(stack)).start();
          Command.Running unusedJob = node.on(Release.unprivileged(folder, job)).start()) {
        JsonNode bare =
            stack.awaitJson(
                "/api/jobs/asleep",
                seen -> !seen.path("callSites").isEmpty() && !seen.path("codeLacks").isEmpty());
        assertThat(bare.path("codeLacks")).hasToString("[\"no_helper\"]");
        assertThat(bare.at("/callSites/0/place/library").asText()).isEqualTo("asleep");
        assertThat(bare.path("functions")).isEmpty();

        try (Command.Running helper = node.on(helper()).start()) {
          stack.await("the helper's socket", helper::err, said -> said.contains("Listening"));
          node.run("chown", "laggard", HELPER_SOCKET);
          JsonNode named =
              stack.awaitJson("/api/jobs/asleep", seen -> !seen.path("functions").isEmpty());

          assertThat(named.at("/functions/0/function").asText()).isEqualTo("doze");
          assertThat(named.at("/functions/0/file").asText()).isEqualTo("asleep.c");
          assertThat(named.path("codeLacks")).isEmpty();
          long namer =
              helper
                  .process()
                  .children()
                  .flatMap(ProcessHandle::children)
                  .findFirst()
                  .orElseThrow()
                  .pid();
          assertThat(Files.readString(Path.of("/proc/" + namer + "/status")))
              .contains("Uid:\t65534\t65534\t65534", "CapPrm:\t0000000000000000");
        }
      }
    }
  }

  /** As its units start it, with the capabilities that they give. */
  private static Command helper() throws IOException {
    String capabilities =
        Files.readString(Checkout.path("deploy/systemd/laggard-stacks@.service"))
            .replaceFirst("(?s).*\nAmbientCapabilities=([^\n]*).*", "$1")
            .replace("CAP_", "+")
            .replace(' ', ',')
            .toLowerCase(Locale.ROOT);
    return Command.of("systemd-socket-activate", "--accept", "--inetd", "--listen", HELPER_SOCKET)
        .wrapping(Release.as("laggard", "laggard"))
        .args("--inh-caps", capabilities, "--ambient-caps", capabilities, "--no-new-privs")
        .args("/usr/lib/laggard/native/laggard-stacks");
  }

  private static Command agent(Stack stack) {
    return Release.as("laggard", "laggard")
        .args(
            "laggard",
            "agent",
            "--kafka",
            stack.kafka(),
            "--interval",
            "1s",
            "--data",
            "/var/lib/laggard/agent");
  }

  private static void assertUnharmed(Command.Result job) {
    assertThat(job.orThrow().out()).isEqualTo("0 failures\n");
    assertThat(job.err()).isEmpty();
  }

  @Test
  void theFullRpmInstallsRunsAndIsRemoved() {
    try (var node = new ScratchNode(layers)) {
      node.run(
          "rpm",
          "--dbpath",
          "/var/rpm",
          "--nodeps",
          "--force-debian",
          "--install",
          Release.artifact("laggard-[0-9]*.rpm"));
      assertThat(node.run("laggard", "setup", "head1")).contains("https://head1:9470");
      assertThat(node.run("stat", "-c", "%U %a", "/etc/laggard/site.key", "/run/laggard"))
          .isEqualTo("laggard 600\nlaggard 3777\n");
      assertThat(node.run(PROLOG)).isEqualTo(PRELOAD);

      node.run("rpm", "--dbpath", "/var/rpm", "--nodeps", "--force-debian", "--erase", "laggard");
      assertThat(node.run("find", "/usr/bin", "/run", "-maxdepth", "1", "-name", "laggard"))
          .isEmpty();
    }
  }

  @Test
  void systemdAcceptsTheUnits() {
    try (var node = new ScratchNode(layers)) {
      node.install();

      String verify = "systemd-analyze verify /usr/share/laggard/deploy/systemd/*.service 2>&1";
      assertThat(node.run("sh", "-c", verify)).isEmpty();
    }
  }

  @Test
  void theTaskPrologPreloadsOnlyWhereItIsWanted() {
    try (var node = new ScratchNode(layers)) {
      node.install();
      assertThat(node.run(PROLOG)).isEqualTo(PRELOAD);
      assertThat(node.run("env", "LD_PRELOAD=libm.so.6", PROLOG))
          .isEqualTo(PRELOAD.replace("=", "=libm.so.6:"));
      assertThat(node.run("env", "LAGGARD_OFF=1", PROLOG))
          .isEqualTo("export SLURM_LAGGARD_OFF=1\n");
      assertThat(node.run("env", "SLURM_LAGGARD_OFF=1", PROLOG)).doesNotContain("LD_PRELOAD");

      node.run(
          "sh", "-ec", "mkdir -p /etc/laggard; printf 'debug \\r\\ngpu' >/etc/laggard/partitions");
      assertThat(node.run("env", "SLURM_JOB_PARTITION=debug", PROLOG)).isEqualTo(PRELOAD);
      assertThat(node.run("env", "SLURM_JOB_PARTITION=batch", PROLOG)).isEmpty();

      node.run("touch", "/etc/laggard/off");
      assertThat(node.run("env", "SLURM_JOB_PARTITION=debug", PROLOG)).isEmpty();
    }
  }

  @Test
  void theModuleAddsThePreloadAndTakesItAway() {
    try (var node = new ScratchNode(layers)) {
      node.install();
      String script =
          """
          . /usr/share/modules/init/bash
          module use /usr/share/laggard/deploy/modules
          module load laggard; echo "export LD_PRELOAD=$LD_PRELOAD"
          module unload laggard; echo -n "$LD_PRELOAD"
          """;

      assertThat(node.run("bash", "-c", script)).isEqualTo(PRELOAD);
    }
  }
}
