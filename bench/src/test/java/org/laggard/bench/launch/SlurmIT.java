package org.laggard.bench.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.laggard.bench.launch.LaunchReports.onlyFinding;
import static org.laggard.bench.launch.LaunchReports.texts;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.support.Stack;

/** Jobs of a real Slurm on three nodes, with the probe preloaded and no {@code laggard run}. */
class SlurmIT {
  @TempDir static Path folder;
  private static TestCluster cluster;
  private static Stack stack;
  private static Slurm slurm;
  private static Path program;

  @BeforeAll
  static void start() throws IOException {
    assumeTrue(TestCluster.isPossible(), "needs root");
    Path source = Checkout.path("bench/src/test/c/launch/late_rank.c");
    program = Mpi.OPEN_MPI_4.compile(source, folder.resolve("solver"));
    cluster = TestCluster.start(3);
    slurm = new Slurm(cluster, folder.resolve("slurm"), "SrunProlog=/bin/true\n").start();
    stack = Stack.startOn(cluster.bridgeAddress(), folder);
    cluster.startAgents(stack);
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable part : new AutoCloseable[] {stack, slurm, cluster}) {
      if (part != null) {
        part.close();
      }
    }
  }

  @Test
  void showsEachLaunchOfABatchJobUnderItsId() {
    String script =
        "srun --mpi=pmix %s && srun hostname && mpirun.openmpi --bind-to none -n 3 %s"
            .formatted(program, program);
    String id = submit("--account=physics", "--wrap", script).run().orThrow().out().strip();

    for (int step = 0; step < 3; step++) {
      JsonNode report = stack.awaitCompleteReport(id + "." + step);
      assertThat(report.path("application").asText()).isEqualTo(step == 1 ? "hostname" : "solver");
      assertThat(report.path("nodes").asInt()).isEqualTo(3);
      assertThat(report.at("/identity/user").asText()).isEqualTo("root");
      assertThat(report.at("/identity/account").asText()).isEqualTo("physics");
      assertThat(report.at("/identity/partition").asText()).isEqualTo("small");
      assertThat(report.at("/startup/launchSeconds").asDouble()).isPositive();
    }
    assertThat(stack.laggard("report", id).run().orThrow().out()).contains(id + ".0", id + ".1");
  }

  @Test
  void showsTheTasksOfAnArrayAndBothTriesOfARequeuedOneUnderOneId() {
    String script =
        "srun hostname; [ $SLURM_ARRAY_TASK_ID${SLURM_RESTART_COUNT:-} != 2 ]"
            + " || { scontrol requeue ${SLURM_ARRAY_JOB_ID}_2; sleep 60; }";
    String id = submit("--array=1-2", "--wrap", script).run().orThrow().out().strip();

    JsonNode latest = stack.awaitJson("/api/jobs/" + id, job -> job.path("otherRuns").size() == 2);

    JsonNode own = latest.path("identity");
    List<String> tries = new ArrayList<>();
    tries.add(id + "_" + own.path("arrayTaskId").asText() + ".0 " + own.path("restartCount"));
    for (JsonNode other : latest.path("otherRuns")) {
      tries.add(other.path("schedulerId").asText() + " " + other.path("restartCount"));
    }
    assertThat(tries).containsExactlyInAnyOrder(id + "_1.0 0", id + "_2.0 0", id + "_2.0 1");
  }

  @Test
  void namesANodeWhileItsTaskPrologHoldsAStepUp() throws IOException {
    Files.createFile(slurm.holdFile("n2"));
    String script = "srun --mpi=pmix " + program;
    try (Command.Running job = submit("--job-name=held", "--wrap", script).start()) {
      try {
        assertThat(texts(stack.awaitFinding("held", "slow_launch").path("hosts")))
            .containsExactly("n2");
      } finally {
        Files.delete(slurm.holdFile("n2"));
      }
      job.await(Duration.ofMinutes(2)).orThrow();
    }

    JsonNode finding = onlyFinding(stack.awaitCompleteReport("held"), "slow_launch");
    assertThat(texts(finding.path("hosts"))).isEqualTo(List.of("n2"));
    assertThat(finding.path("advice").asText()).contains("TaskProlog");
  }

  @ParameterizedTest
  @CsvSource({
    "none, ALL, --export=NONE",
    "listed, ALL, -n 3 --export KEPT",
    "inherited, NONE, --ntasks=3"
  })
  void recordsAStepThatExportsLittleAndExportsNoMoreOfTheUsers(
      String name, String inherited, String options) {
    Command srun =
        Command.of("srun", "--mpi=pmix", "--nodes=3")
            .args((Object[]) options.split(" "))
            .args("/bin/sh", "-c", "echo $KEPT$DROPPED $1; exec $0", program, "--export=own");
    Command job =
        Checkout.laggard("run", "--job", name, "--")
            .wrapping(srun)
            .env("SLURM_EXPORT_ENV", inherited)
            .env("KEPT", "kept")
            .env("DROPPED", "dropped");

    assertThat(slurm.on("n1", job).run().orThrow().out().lines())
        .containsOnly(name.equals("listed") ? "kept --export=own" : "--export=own");
    JsonNode report = stack.awaitCompleteReport(name);
    assertThat(report.path("perRank")).hasSize(3);
    assertThat(report.path("otherRuns")).isEmpty();
  }

  @Test
  void theSpankPluginPreloadsOnlyWhereTheTaskCanLoadIt() throws IOException {
    Path library = Checkout.path("ingest-agent/target/native/liblaggard.so").toRealPath();
    var plugins = new StringBuilder();
    for (String source :
        List.of("bench/src/test/c/launch/container_plugin.c", "deploy/slurm/spank.c")) {
      Path plugin = folder.resolve(Path.of(source).getFileName() + ".so");
      Command.of("cc", "-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-o", plugin)
          .args(
              "-DLIBRARY=\"" + library + "\"",
              "-DDIRECTORY=\"" + folder + "\"",
              Checkout.path(source))
          .run()
          .orThrow();
      plugins.append("required ").append(plugin).append('\n');
    }
    Path stackFile = Files.writeString(folder.resolve("slurm/plugstack.conf"), plugins);
    try {
      assertThat(preloadOfATask("A=1", "NONE")).isEqualTo(library + "\n");
      assertThat(preloadOfATask("LAGGARD_OFF=1", "NONE")).isBlank();
      assertThat(preloadOfATask("HIDDEN=" + library.getParent(), "ALL,LD_PRELOAD=" + library))
          .isBlank();
    } finally {
      Files.delete(stackFile);
    }
  }

  /** With whatever the loader has to say. */
  private static String preloadOfATask(String variable, String export) {
    Command srun =
        Command.of(
            "env", variable, "srun", "--export=" + export, "/bin/sh", "-c", "echo $LD_PRELOAD");
    Command.Result result = slurm.on("n1", srun).run().orThrow();
    return result.out() + result.err();
  }

  @ParameterizedTest
  @CsvSource({
    "812.pbs01, 812, , PBS_JOBID=812.pbs01 PBS_QUEUE=short PBS_ACCOUNT=physics",
    "813, 813, , LSB_JOBID=813 LSB_JOBINDEX=0 LSB_QUEUE=short LSB_PROJECT_NAME=physics",
    "814, 814_3, 3, LSB_JOBID=814 LSB_JOBINDEX=3 LSB_QUEUE=short LSB_PROJECT_NAME=physics",
    "815, 815, , SGE_ROOT=/sge JOB_ID=815 SGE_TASK_ID=undefined QUEUE=short SGE_ACCOUNT=physics",
    "f2Xy9K, f2Xy9K, , FLUX_JOB_ID=f2Xy9K FLUX_QUEUE=short"
  })
  void knowsOtherSchedulersJobsByTheirVariables(
      String id, String alias, String task, String variables) {
    // Open MPI 4 crashes on FLUX_JOB_ID where there is no Flux.
    Command launcher = Mpi.MPICH.mpirun(1).args("hostname");
    Command.of("env")
        .args((Object[]) variables.split(" "))
        .wrapping(stack.job("other", launcher))
        .run()
        .orThrow();

    JsonNode identity =
        stack
            .awaitJson("/api/jobs/" + alias, job -> job.path("state").asText().equals("finished"))
            .path("identity");
    assertThat(identity.path("schedulerJobId").asText()).isEqualTo(id);
    assertThat(identity.path("arrayTaskId").textValue()).isEqualTo(task);
    assertThat(identity.path("partition").asText()).isEqualTo("short");
    assertThat(identity.path("account").textValue())
        .isEqualTo(variables.contains("physics") ? "physics" : null);
  }

  private static Command submit(Object... options) {
    return slurm.on(
        "n1",
        Command.of("sbatch", "--parsable", "--wait", "--nodes=3", "--ntasks-per-node=1")
            .args(options)
            .env("LD_PRELOAD", Checkout.path("ingest-agent/target/native/liblaggard.so")));
  }
}
