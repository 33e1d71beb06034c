package org.laggard.bench.launch;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.agent.support.ProbeFiles;
import org.laggard.schemas.Hop;
import org.laggard.schemas.RunSample;

/** {@code laggard run} with no stack and no privileges: the job must stay the job. */
class LaggardRunIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String REMOTE_SHELL =
      """
      #!/bin/sh
      while [ "${1#-}" != "$1" ]; do shift; done
      echo "Welcome to $1" >&2
      shift
      exec env -i PATH="$PATH" LD_PRELOAD=libm.so.6 sh -c "$*"
      """;

  @TempDir Path folder;

  private Command run(String... arguments) {
    return Checkout.laggard("run")
        .args((Object[]) arguments)
        .env("LAGGARD_DIR", folder.resolve("probe"));
  }

  private List<RunSample> recorded() throws IOException {
    return ProbeFiles.read(folder.resolve("probe"));
  }

  @Test
  void leavesStreamsAndStatusToTheJobEvenWithNowhereToRecord() {
    var result =
        run("--", "sh", "-c", "echo out; echo err >&2; exit 7")
            .env("LAGGARD_DIR", "/dev/null/none")
            .run();

    assertThat(List.of(result.status(), result.out(), result.err()))
        .containsExactly(7, "out\n", "err\n");
  }

  @Test
  void becomesTheJobSoThatSignalsReachIt() {
    try (var job =
        run("--", "sh", "-c", "trap 'exit 9' TERM; echo $$; while :; do sleep 0.1; done").start()) {
      await().atMost(PATIENCE).until(() -> job.out().endsWith("\n"));
      assertThat(job.out().strip()).isEqualTo(Long.toString(job.process().pid()));
      job.process().destroy();
      assertThat(job.await(PATIENCE).status()).isEqualTo(9);
    }
  }

  @Test
  void answersMisuseInOneLine() {
    assertThat(run("--job").run().status()).isEqualTo(2);
    assertThat(run("--jbo", "x", "true").run().err()).contains("--jbo").hasLineCount(1);
    assertThat(run("--", "no-such-launcher").run().status()).isEqualTo(127);
  }

  @Test
  void givesEachLaunchOfAScriptARunOfItsOwnWithItsStatus() throws IOException {
    run("--", "bash", "-c", "mpirun.mpich -n 1 true; mpirun.mpich -n 1 false").run();

    assertThat(recorded())
        .extracting(run -> run.getLaunch().getLauncher().getExitStatus())
        .containsExactlyInAnyOrder(0, 1);
  }

  @Test
  void keepsTheCommandsMarkLockedWhenTheCommandIsTheLauncher() throws IOException {
    String locks = run("--", "mpirun.mpich", "-n", "1", "cat", "/proc/locks").run().orThrow().out();

    List<Object> commandInodes = new ArrayList<>();
    try (var marks = Files.newDirectoryStream(folder.resolve("probe"), "*.launch")) {
      for (Path mark : marks) {
        if (Files.readString(mark).contains("role=command")) {
          commandInodes.add(Files.getAttribute(mark, "unix:ino"));
        }
      }
    }
    assertThat(commandInodes).hasSize(1);
    assertThat(locks).contains(":" + commandInodes.get(0) + " ");
  }

  @Test
  void keepsAPreloadThatTheUserSetForTheRanks() {
    Command launcher =
        Mpi.OPEN_MPI_4.mpirun(1).args("-x", "LD_PRELOAD=libm.so.6", "printenv", "LD_PRELOAD");

    assertThat(run("--").wrapping(launcher).run().orThrow().out())
        .matches("libm.so.6:.*/liblaggard.so\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"laggard", "my laggard"})
  void startsTheJobOnAHostThatLacksLaggard(String name) throws IOException {
    Path installed = install(name);
    String removal = "rm -r '%s'%nexec env".formatted(installed);
    Command launcher = throughShell(Mpi.MPICH, REMOTE_SHELL.replace("exec env", removal));

    var result =
        Command.of(installed.resolve("laggard-run"), "--")
            .wrapping(launcher.args("echo", "ran"))
            .env("LAGGARD_DIR", folder.resolve("probe"))
            .run()
            .orThrow();

    assertThat(result.out()).isEqualTo("ran\n");
    assertThat(recorded().get(0).getLaunch().getHops().get(0).getArrivedNanos()).isNotNull();
  }

  @ParameterizedTest
  @EnumSource(names = {"OPEN_MPI_4", "MPICH"})
  void timesTheUsersOwnRemoteShellFromAPathWithASpace(Mpi mpi) throws IOException {
    Path installed = install("it's my laggard");
    Command launcher = throughShell(mpi, REMOTE_SHELL);
    String name = "a $job; with `odd', \"signs\" 100%";

    var result =
        Command.of(installed.resolve("laggard-run"), "--job", name, "--")
            .wrapping(launcher.args("printenv", "LAGGARD_JOB"))
            .env("LAGGARD_DIR", folder.resolve("probe"))
            .run()
            .orThrow();

    assertThat(result.out()).isEqualTo(name + "\n");
    assertThat(result.err()).isEqualTo("Welcome to 127.0.0.2\n");
    RunSample run = recorded().get(0);
    assertThat(run.getLaunch().getTasks()).hasSize(1);
    assertThat(run.getLaunch().getHops()).extracting(Hop::getTarget).containsExactly("127.0.0.2");
    assertThat(run.getLaunch().getHops().get(0).getArrivedNanos())
        .isGreaterThan(run.getLaunch().getArrivedNanos());
  }

  private Path install(String folderName) throws IOException {
    Path installed = Files.createDirectory(folder.resolve(folderName));
    for (String name : List.of("laggard-run", "liblaggard.so")) {
      Files.copy(
          Checkout.path("ingest-agent/target/native/" + name),
          installed.resolve(name),
          COPY_ATTRIBUTES);
    }
    return installed;
  }

  private Command throughShell(Mpi mpi, String script) throws IOException {
    Path shell = Files.writeString(folder.resolve("my-ssh"), script);
    Files.setPosixFilePermissions(shell, PosixFilePermissions.fromString("rwx------"));
    return mpi == Mpi.MPICH
        ? mpi.mpirun(1)
            .args("-launcher-exec", shell, "-localhost", "127.0.0.1", "-hosts", "127.0.0.2")
        : mpi.mpirun(1).args("--mca", "plm_rsh_agent", shell, "-H", "127.0.0.2");
  }
}
