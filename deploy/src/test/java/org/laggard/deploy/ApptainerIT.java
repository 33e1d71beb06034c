package org.laggard.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;

/** A job in real Apptainer or SingularityCE is either recorded or wholly unchanged. */
class ApptainerIT {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "apptainer, , false, 0",
    "apptainer, , true, 0",
    "apptainer, APPTAINER_BINDPATH, true, 0",
    "apptainer, APPTAINER_BINDPATH, false, 2",
    "singularity, APPTAINER_BINDPATH, false, 0",
    "singularity, SINGULARITY_BINDPATH, false, 2"
  })
  void printsWhatItWouldWithoutLaggard(
      String runtime, String binding, boolean cleanEnvironment, int recordedRanks)
      throws IOException {
    Path apptainer = Release.condaTool(runtime, runtime);
    Path probes = Files.createDirectory(folder.resolve("probes"));
    Path work = Files.createDirectory(folder.resolve("work"));
    Command container =
        Command.of(
                apptainer,
                "exec",
                "--userns",
                "--no-mount",
                "home,cwd",
                "--pwd",
                work,
                "--bind",
                "/usr,/etc/alternatives,/etc/openmpi," + work)
            .args(cleanEnvironment ? new Object[] {"--cleanenv"} : new Object[0])
            .args(emptyImage(), Release.compileJob(work), work);
    Command job =
        Mpi.OPEN_MPI_4
            .mpirun(2)
            .wrapping(container)
            .env("PATH", apptainer.getParent() + ":" + System.getenv("PATH"));
    // Open MPI would warn, with its process id, that each rank has its own user namespace.
    job.env("OMPI_MCA_btl_vader_single_copy_mechanism", "none");
    Command.Result alone = job.run().orThrow();

    Command watched = Checkout.laggard("run", "--").wrapping(job).env("LAGGARD_DIR", probes);
    if (binding != null) {
      watched.env(binding, Checkout.path("ingest-agent/target/native").toRealPath() + "," + probes);
    }
    Command.Result result = watched.run().orThrow();

    assertThat(result.out()).isEqualTo(alone.out()).contains("0 failures");
    assertThat(result.err()).isEqualTo(alone.err());
    try (Stream<Path> files = Files.list(probes)) {
      assertThat(files.filter(file -> file.toString().endsWith(".rank"))).hasSize(recordedRanks);
    }
  }

  /** An image that takes its programs from the host's /usr, and so holds nothing of laggard. */
  private Path emptyImage() throws IOException {
    Path image = folder.resolve("image");
    for (String name :
        List.of("usr", "etc/alternatives", "etc/openmpi", "tmp", "proc", "sys", "dev", "var/tmp")) {
      Files.createDirectories(image.resolve(name));
    }
    for (String name : List.of("bin", "lib", "lib64")) {
      Files.createSymbolicLink(image.resolve(name), Path.of("usr", name));
    }
    for (String name : List.of("passwd", "group", "hosts", "resolv.conf", "localtime")) {
      Files.createFile(image.resolve("etc").resolve(name));
    }
    return image;
  }
}
