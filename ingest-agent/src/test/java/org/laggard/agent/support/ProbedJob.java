package org.laggard.agent.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.laggard.schemas.RunSample;

/** A working directory in which MPI programs run with the probe preloaded, and no agent. */
public record ProbedJob(Path directory) {
  public static final Path PROBE = Checkout.path("ingest-agent/target/native/liblaggard.so");

  /** The library is copied in, as LD_PRELOAD cannot name a path with a space. */
  public static ProbedJob in(Path parent) throws IOException {
    var job = new ProbedJob(Files.createTempDirectory(parent, "job"));
    Files.createDirectory(job.probeDirectory());
    Files.copy(PROBE, job.probe());
    return job;
  }

  public Path probe() {
    return directory.resolve("liblaggard.so");
  }

  public Path probeDirectory() {
    return directory.resolve("files");
  }

  /** Add the program. */
  public Command probed(Mpi mpi, int ranks) {
    return preloading(mpi, ranks, probe());
  }

  public Command bare(Mpi mpi, int ranks) {
    return preloading(mpi, ranks, "");
  }

  /** Only the ranks get the preload, and they talk through shared memory. */
  public Command preloading(Mpi mpi, int ranks, Object libraries) {
    return launcher(mpi, ranks).args("env", "LD_PRELOAD=" + libraries);
  }

  public Command launcher(Mpi mpi, int ranks) {
    return mpi.mpirun(ranks)
        .in(directory)
        .env("LAGGARD_DIR", probeDirectory())
        .env("OMPI_MCA_pml", "ob1")
        .env("OMPI_MCA_btl", mpi == Mpi.OPEN_MPI_4 ? "self,vader" : "self,sm")
        .env("UCX_TLS", "self,sm")
        .env("FI_TCP_IFACE", "lo");
  }

  public List<RunSample> samples() throws IOException {
    return ProbeFiles.read(probeDirectory());
  }

  public RunSample sample() throws IOException {
    List<RunSample> samples = samples();
    if (samples.size() != 1) {
      throw new IllegalStateException("Expected one run, but found " + samples);
    }
    return samples.get(0);
  }
}
