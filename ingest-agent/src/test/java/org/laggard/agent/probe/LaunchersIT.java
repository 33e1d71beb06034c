package org.laggard.agent.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;

/** Launchers and container runtimes that cannot be installed, known by what they set and read. */
class LaunchersIT {
  private static final Path NATIVE = Checkout.path("ingest-agent/target/native");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "PMI_ID, MPIRUN_ID=71, MPIRUN_ID=72",
    "FLUX_TASK_RANK, FLUX_JOB_ID=f2 FLUX_JOB_ID_PATH=/fA/f2, FLUX_JOB_ID=f2 FLUX_JOB_ID_PATH=/fB/f2"
  })
  void theRanksOfALaunchShareAWorldThatNoOtherHas(String rank, String first, String second) {
    Path sources = Checkout.path("ingest-agent/src/main/c");
    Path program = folder.resolve("identity");
    Command.of(
            "cc", "-D_GNU_SOURCE", "-I" + sources, "-o", program, TestPrograms.source("identity.c"))
        .args(
            List.of("identity", "facts", "process").stream()
                .map(name -> sources.resolve("common/" + name + ".c"))
                .toArray())
        .run()
        .orThrow();

    String world = identity(program, first, rank + "=0").replace("0 launch", "launch");
    assertThat(identity(program, first, rank + "=1")).isEqualTo("1 " + world);
    assertThat(identity(program, second, rank + "=0")).startsWith("0 ").doesNotContain(world);
  }

  /** Both may run within a step of Slurm. */
  private static String identity(Path program, String variables, String rank) {
    return Command.of("env", "SLURM_JOB_ID=5", "SLURM_STEP_ID=0", "SLURM_PROCID=7", rank)
        .args((Object[]) variables.split(" "))
        .args(program)
        .run()
        .orThrow()
        .out();
  }

  @ParameterizedTest
  @CsvSource({
    "singularity, A=1, --bind=HERE, true",
    "apptainer, SINGULARITY_BINDPATH=HERE, exec, true",
    "srun, A=1, --ntasks=2, true",
    "srun, APPTAINER_BINDPATH=HERE, --container-image=debian, false",
    "srun, A=1, --container-name=debian --container-mounts=HERE:HERE, true"
  })
  void thePreloadGoesIntoAContainerOnlyWithItsFolder(
      String runtime, String variable, String arguments, boolean kept) throws IOException {
    String here = NATIVE.toRealPath().toString();
    Path program = Files.copy(Path.of("/bin/sh"), folder.resolve(runtime));

    String preload =
        Command.of("env", variable.replace("HERE", here), "LD_PRELOAD=" + here + "/liblaggard.so")
            .args(program, "-c", "echo $LD_PRELOAD")
            .args((Object[]) arguments.replace("HERE", here).split(" "))
            .env("LAGGARD_DIR", folder)
            .run()
            .orThrow()
            .out();

    assertThat(preload.strip()).isEqualTo(kept ? here + "/liblaggard.so" : "");
  }
}
