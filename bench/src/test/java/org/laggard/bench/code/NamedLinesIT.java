package org.laggard.bench.code;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.support.Stack;
import org.laggard.schemas.OwnUser;

/** Real jobs under a real stack, and the functions and lines that their reports name. */
class NamedLinesIT {
  private static final int UNTIL_STOPPED_SECONDS = 300;

  @TempDir static Path folder;
  private static Stack stack;
  private static Path program;

  @BeforeAll
  static void start() throws IOException {
    // Only the patience is shortened, so that each job needs a few seconds.
    Path config =
        Files.writeString(
            folder.resolve("laggard.toml"),
            "verdict.lasting_seconds = 3\nstall.suspected_seconds = 8\n");
    stack = Stack.start(folder.resolve("stack"), "--no-prometheus", "--config", config.toString());
    program = Planted.build(Mpi.OPEN_MPI_4, "c", folder.resolve("planted"));
  }

  @AfterAll
  static void stop() {
    stack.close();
  }

  @ParameterizedTest
  @CsvSource({
    "OPEN_MPI_4, c, -O2, rebuild_grid",
    "MPICH, c, -O0, rebuild_grid",
    "OPEN_MPI_4, cpp, -O2, mesh::Grid::rebuild_grid",
    "MPICH, cpp, -O3, mesh::Grid::rebuild_grid",
    "OPEN_MPI_4, F90, -O2, rebuild_grid",
    "OPEN_MPI_4, F90, -DF08, rebuild_grid",
    "MPICH, F90, -O0, rebuild_grid",
    "MPICH, F90, -DF08, rebuild_grid"
  })
  void namesAPlantedFunctionAndTheCallThatWaitsForIt(
      Mpi mpi, String suffix, String option, String function) throws IOException {
    String job = mpi + suffix + option;
    JsonNode report =
        awaitNamed(
            job,
            mpi.mpirun(2).args(Planted.build(mpi, suffix, folder.resolve(job), option), "uneven"),
            function);

    assertThat(Planted.line(firstNamed(report))).isEqualTo(Planted.line(suffix, "planted"));
    assertThat(firstNamed(report).path("peerShare").asDouble()).isZero();
    assertThat(report.at("/callSites/0/call").asText()).isEqualTo("MPI_Allreduce");
    assertThat(Planted.line(report.at("/callSites/0/place")))
        .isEqualTo(Planted.line(suffix, "meeting"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void namesAPythonFunction(boolean onMpich) throws IOException {
    assumeTrue(Files.isExecutable(Checkout.PY_SPY), "py-spy is not installed");
    Path conda = Path.of(System.getProperty("user.home"), ".cache/laggard/mpich-python/bin");
    assumeTrue(!onMpich || Files.isDirectory(conda), "conda-forge's Python is not installed");
    Command python =
        onMpich
            ? Command.of(conda.resolve("mpiexec"), "-n", 2, conda.resolve("python"))
            : Mpi.OPEN_MPI_4.mpirun(2).args("/usr/bin/python3");
    JsonNode report = awaitNamed("python-" + onMpich, python.args(Planted.source("py"), "uneven"));

    assertThat(Planted.line(firstNamed(report))).isEqualTo(Planted.line("py", "planted"));
    assertThat(report.at("/functions/0/function").asText()).isEqualTo("crunch");
  }

  @Test
  void readsASeparateDebugFileAndGivesOffsetsWithoutOne() throws IOException {
    Path stripped = folder.resolve("stripped");
    Path debug = folder.resolve("stripped.debug");
    Command.of("objcopy", "--only-keep-debug", program, debug).run().orThrow();
    Command.of("objcopy", "--strip-all", "--add-gnu-debuglink=" + debug, program, stripped)
        .run()
        .orThrow();
    assertThat(Planted.line(firstNamed(awaitNamed("linked", uneven(stripped)))))
        .isEqualTo(Planted.line("c", "planted"));

    Files.delete(debug);
    JsonNode site =
        awaitNamed("bare", uneven(stripped), first -> !first.isMissingNode())
            .at("/callSites/0/place");
    assertThat(site.path("library").asText()).isEqualTo("stripped");
    assertThat(
            Command.of("addr2line", "-se", program, site.path("offset").asText())
                .run()
                .orThrow()
                .out())
        .startsWith(Planted.line("c", "meeting"));
  }

  @Test
  void namesAProgramThatWasDeletedAndOneInAnotherMountNamespace() throws IOException {
    assumeTrue(OwnUser.uid() == 0, "only root can mount");
    Path hidden = Files.createDirectory(folder.resolve("hidden"));
    for (String ending :
        List.of(
            "exec $1/inner uneven 300",
            "exec 7<$1/inner; rm $1/inner; exec /proc/self/fd/7 uneven 300")) {
      String script = "mount -t tmpfs tmpfs $1; cp $0 $1/inner; " + ending;
      JsonNode report =
          awaitNamed(
              "inner" + ending.length(),
              Mpi.OPEN_MPI_4
                  .mpirun(2)
                  .args("unshare", "--mount", "sh", "-ec", script, program, hidden));
      assertThat(Planted.line(firstNamed(report))).isEqualTo(Planted.line("c", "planted"));
    }
  }

  @Test
  void aDebugFileThatHangsItsReaderCostsOnlyThatJobsNames() throws IOException {
    Path debug = folder.resolve("hanging.debug");
    Path hanging = folder.resolve("hanging");
    Command.of("objcopy", "--only-keep-debug", program, debug).run().orThrow();
    Command.of("objcopy", "--strip-all", "--add-gnu-debuglink=" + debug, program, hanging)
        .run()
        .orThrow();
    Command.of("sh", "-c", "rm $0; mkfifo $0", debug).run().orThrow();
    try (Command.Running unused =
        stack
            .job("hanging", Mpi.OPEN_MPI_4.mpirun(1).args(hanging, "wait", UNTIL_STOPPED_SECONDS))
            .start()) {
      assertThat(Planted.line(firstNamed(awaitNamed("beside", uneven(program)))))
          .isEqualTo(Planted.line("c", "planted"));
      JsonNode report =
          stack.awaitJson("/api/jobs/hanging", seen -> !seen.path("codeLacks").isEmpty());
      assertThat(report.path("codeLacks")).hasToString("[\"reader_failed\"]");
      assertThat(report.at("/calls/0/count").asInt()).isPositive();
    }
  }

  @Test
  void aDamagedProgramIsStillJudgedAndAHugeOneIsStillNamed() throws IOException {
    byte[] bytes = Files.readAllBytes(program);
    // The loader needs nothing from the compiler's signature on: debug information, symbols and
    // sections.
    int unloaded = new String(bytes, ISO_8859_1).indexOf("GCC: (");
    var random = new SplittableRandom(1);
    for (int at = unloaded; at < bytes.length; at += 1 + random.nextInt(40)) {
      bytes[at] = (byte) random.nextInt();
    }
    Path damaged = Files.write(Files.copy(program, folder.resolve("damaged")), bytes);
    Path huge = Files.copy(program, folder.resolve("huge"));
    Command.of("truncate", "--size=200G", huge).run().orThrow();

    try (Command.Running unused =
        stack.job("damaged", uneven(damaged).args(UNTIL_STOPPED_SECONDS)).start()) {
      assertThat(stack.awaitFinding("damaged", "imbalance").path("ranks")).hasToString("[1]");
    }
    assertThat(Planted.line(firstNamed(awaitNamed("huge", uneven(huge)))))
        .isEqualTo(Planted.line("c", "planted"));
  }

  @Test
  void lammpsWithADumpAtEveryStepIsToldThatOutputHoldsItBack() throws IOException {
    Path input =
        Files.writeString(
            folder.resolve("dump.in"),
            """
            lattice fcc 0.8442
            region box block 0 12 0 12 0 12
            create_box 1 box
            create_atoms 1 box
            mass 1 1.0
            velocity all create 1.44 7
            pair_style lj/cut 2.5
            pair_coeff 1 1 1.0 1.0
            fix 1 all nve
            dump 1 all custom 1 /dev/null id type x y z vx vy vz
            timer timeout 12
            run 100000000
            """);

    stack
        .job("dump", Mpi.OPEN_MPI_4.mpirun(2).args("lmp", "-in", input, "-log", "none"))
        .run()
        .orThrow();

    assertThat(stack.awaitCompleteReport("dump").at("/functions/0/function").asText())
        .startsWith("LAMMPS_NS::Dump");
    assertThat(stack.laggard("report", "dump").run().orThrow().out())
        .startsWith("Held back: Output took");
  }

  @Test
  void aStallShowsTheCulpritsLineAndTheOthers() throws IOException {
    var jobs = new ArrayList<Command.Running>();
    try {
      for (String how : List.of("cycle", "loop", "read")) {
        jobs.add(
            stack
                .job(how, Mpi.OPEN_MPI_4.mpirun(4).args(program, how, UNTIL_STOPPED_SECONDS))
                .start());
      }
      for (String how : List.of("cycle", "loop", "read")) {
        JsonNode stall = stack.awaitFinding(how, "stall");
        assertThat(Planted.line(stall.at("/code/0"))).isEqualTo(Planted.line("c", how));
        assertThat(stall.path("summary").asText())
            .contains(Planted.line("c", how), Planted.line("c", "meeting"));
        assertThat(stack.laggard("stacks", how).run().orThrow().out())
            .containsSubsequence(
                Planted.line("c", how), "MPI_Allreduce", Planted.line("c", "meeting"));
      }
      JsonNode asleep =
          Stack.parse(stack.laggard("stacks", "read", "--json").run().orThrow().out())
              .at("/stacks/0");
      assertThat(asleep.path("activity").asText()).isEqualTo("file");
      assertThat(stack.awaitFinding("read", "stall").path("advice").asText())
          .contains("gdb -p " + asleep.path("pid").asInt());
      assertThat(stack.text("/jobs/read"))
          .contains("Where the ranks are", Planted.line("c", "read"));
    } finally {
      jobs.forEach(Command.Running::close);
    }
  }

  @Test
  void aProgramThatWaitsIsSeenAndNeverInterrupted() {
    stack.job("waiting", Mpi.OPEN_MPI_4.mpirun(2).args(program, "wait", 6)).run().orThrow();

    JsonNode top = stack.awaitCompleteReport("waiting").at("/functions/0");
    assertThat(top.path("function").asText()).isEqualTo("wait_undisturbed");
    assertThat(top.path("activity").asText()).isEqualTo("sleep");
  }

  @Test
  void namesWhoIsInTheWayAndAnotherUsersProcessOnlyToAnOperator() throws IOException {
    assumeTrue(OwnUser.uid() == 0, "only root can run a process as another user");
    Command onOneCore = Command.of("taskset", "-c", 0);
    try (Command.Running stray =
            Command.of("setpriv", "--reuid=nobody")
                .wrapping(onOneCore)
                .args("sha512sum", "/dev/zero")
                .start();
        Command.Running unused =
            stack
                .job(
                    "crowded",
                    Mpi.OPEN_MPI_4
                        .mpirun(1)
                        .wrapping(onOneCore)
                        .args(program, "even", UNTIL_STOPPED_SECONDS))
                .start()) {
      stack.awaitJson(
          "/api/jobs/crowded", report -> report.toString().contains("another user's process"));

      assertThat(
              List.of(
                  stack.text("/api/jobs/crowded"),
                  stack.text("/jobs/crowded"),
                  stack.text("/api/findings"),
                  stack.text("/metrics")))
          .noneMatch(text -> text.contains("sha512sum"));
      String token = Files.readString(stack.data().resolve("server/operator.token")).strip();
      assertThat(
              stack.laggard("report", "crowded").env("LAGGARD_TOKEN", token).run().orThrow().out())
          .contains("sha512sum", "nobody", Long.toString(stray.process().pid()));
    }
  }

  @Test
  void twoJobsOnOneCoreNameEachOther() {
    Function<String, Command.Running> start =
        name ->
            stack
                .job(
                    name,
                    Mpi.OPEN_MPI_4
                        .mpirun(1)
                        .args("taskset", "-c", 0, program, "even", UNTIL_STOPPED_SECONDS))
                .start();
    try (Command.Running unusedLeft = start.apply("left");
        Command.Running unusedRight = start.apply("right")) {
      JsonNode report =
          stack.awaitJson(
              "/api/jobs/left", seen -> seen.path("findings").toString().contains("job right"));
      assertThat(report.path("findings").findValuesAsText("summary"))
          .anyMatch(summary -> summary.contains("job right, with planted"));
    }
  }

  private static Command uneven(Path executable) {
    return Mpi.OPEN_MPI_4.mpirun(2).args(executable, "uneven");
  }

  private static JsonNode awaitNamed(String job, Command launcher) {
    return awaitNamed(job, launcher, "rebuild_grid");
  }

  /** The first dozen samples may show only the helper's excess, which is as large. */
  private static JsonNode awaitNamed(String job, Command launcher, String function) {
    return awaitNamed(job, launcher, first -> first.path("function").asText().equals(function));
  }

  /** Runs the job until a finding puts such code first. */
  private static JsonNode awaitNamed(String job, Command launcher, Predicate<JsonNode> expected) {
    try (Command.Running unused = stack.job(job, launcher.args(UNTIL_STOPPED_SECONDS)).start()) {
      return stack.awaitJson("/api/jobs/" + job, report -> expected.test(firstNamed(report)));
    }
  }

  private static JsonNode firstNamed(JsonNode report) {
    return report
        .path("findings")
        .valueStream()
        .map(finding -> finding.at("/code/0"))
        .filter(first -> !first.isMissingNode())
        .findFirst()
        .orElse(MissingNode.getInstance());
  }
}
