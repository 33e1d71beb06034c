package org.laggard.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Command;
import org.laggard.bench.support.Stack;

/** The full archive, unpacked under a path with a space and run by a user who is not root. */
class ArchiveIT {
  @TempDir static Path home;
  private static Path installed;

  @BeforeAll
  static void unpack() throws IOException {
    Release.openToAll(home);
    installed = Files.createDirectory(home.resolve("my tools"));
    Command.of("tar", "-xf", Release.artifact("laggard-[0-9]*.tar.gz"), "--strip-components=1")
        .in(installed)
        .run()
        .orThrow();
  }

  private static Command laggard(Object... arguments) {
    return Release.unprivileged(home, Command.of(installed.resolve("bin/laggard")).args(arguments));
  }

  @Test
  void demoFindsEachPlantedFaultAndNothingInTheHealthyJob() {
    String[] jobs;
    try (Command.Running demo = laggard("demo").start()) {
      jobs = demo.await(Duration.ofMinutes(6)).orThrow().out().split("\\[\\d/4] ", -1);
    }

    assertThat(jobs).hasSize(5);
    assertThat(jobs[1]).startsWith("healthy").contains("no finding");
    assertThat(jobs[2])
        .contains("straggler", "Rank 2", "rebuild_grid (slow-rank.c:", "MpiStraggler is firing");
    assertThat(jobs[3]).contains("slow_init", "Rank 1", "MpiSlowInit is firing");
    assertThat(jobs[4]).contains("slow_transfer", "MpiSlowTransfer is firing");
  }

  @Test
  void demoListsTheFoundingCasesAndRefusesAnUnknownName() {
    assertThat(laggard("demo", "--list").run().orThrow().out())
        .contains("case-0", "case-1", "case-2", "case-3", "case-4");

    Command.Result unknown = laggard("demo", "case-9").run();
    assertThat(unknown.status()).isEqualTo(2);
    assertThat(unknown.err()).hasLineCount(1).contains("case-9", "--list");
  }

  @Test
  void demoSaysWhatIsMissingAndHowToInstallIt() throws IOException {
    Path bin = Files.createDirectory(home.resolve("bin"));
    for (String tool : new String[] {"readlink", "java", "cc", "make", "apt-get"}) {
      Files.createSymbolicLink(bin.resolve(tool), Path.of("/usr/bin", tool));
    }

    Command.Result result =
        Release.unprivileged(
                home, Command.of("env", "PATH=" + bin, installed.resolve("bin/laggard"), "demo"))
            .run();

    assertThat(result.status()).isOne();
    assertThat(result.err())
        .contains("Missing: MPI, Prometheus", "apt-get install", "libopenmpi-dev prometheus");
  }

  @Test
  void knowsItsVersionAndItsLibraries() throws IOException {
    var materials = Stack.parse(Files.readString(installed.resolve("share/laggard/bom.json")));

    assertThat(laggard("--version").run().orThrow().out())
        .isEqualTo("laggard " + materials.at("/metadata/component/version").asText() + "\n");
    assertThat(materials.path("components").findValuesAsText("name"))
        .contains("kafka-clients", "flink-runtime", "javalin", "jetty-server")
        .doesNotContain("junit-jupiter");
  }

  @Test
  void completesCommandsInBash() {
    String script =
        "source \"$0\"; COMP_LINE='laggard cap'; COMP_WORDS=(laggard cap); COMP_CWORD=1; _complete_laggard; echo \"${COMPREPLY[@]}\"";

    Command bash =
        Command.of(
            "bash", "-c", script, installed.resolve("share/bash-completion/completions/laggard"));

    assertThat(bash.run().orThrow().out()).isEqualTo("capacity\n");
  }
}
