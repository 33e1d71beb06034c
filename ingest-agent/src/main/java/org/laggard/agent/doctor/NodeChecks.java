package org.laggard.agent.doctor;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.laggard.schemas.OwnUser;

/** Checks what a job on this node needs in order to be recorded. */
record NodeChecks(Path nativeFolder, Path probeDirectory, InstalledPrograms programs) {
  private static final Path OFF_FILE = Path.of("/etc/laggard/off");
  private static final int WRITABLE_BY_OTHERS = 0022;
  private static final int STICKY = 01000;
  private static final Set<String> SHARED_FILE_SYSTEMS =
      Set.of("nfs", "nfs4", "lustre", "gpfs", "beegfs", "ceph", "cifs", "panfs", "wekafs");
  private static final Pattern VERSION =
      Pattern.compile("(?:Version:?|\\)|slurm\\S*)\\s+(\\d[\\w.]*)");

  Check probe() {
    for (String name : List.of("liblaggard.so", "laggard-run")) {
      if (!Files.isReadable(nativeFolder.resolve(name))) {
        return Check.fail(
            "probe",
            nativeFolder.resolve(name) + " is missing or unreadable.",
            "Install laggard again; in a checkout, install gcc and make.");
      }
    }
    // The loader parts LD_PRELOAD at blanks, so the folder is given separately.
    String said =
        programs.output(
            List.of("/bin/sh", "-c", "echo loaded"),
            Map.of("LD_PRELOAD", "liblaggard.so", "LD_LIBRARY_PATH", nativeFolder.toString()));
    if (!said.equals("loaded")) {
      return Check.fail(
          "probe",
          "liblaggard.so does not load: " + said.lines().findFirst().orElse("it crashes"),
          "Install the package for this processor. It needs glibc 2.28 or newer.");
    }
    if (Files.exists(OFF_FILE)) {
      return Check.fail("probe", "It is switched off for this node.", "Remove " + OFF_FILE + ".");
    }
    if (!Set.of("", "0").contains(programs.environment().getOrDefault("LAGGARD_OFF", ""))) {
      return Check.fail("probe", "It is switched off in this shell.", "Unset LAGGARD_OFF.");
    }
    return Check.ok("probe", nativeFolder.resolve("liblaggard.so") + " loads.");
  }

  Check directory() {
    if (!Files.isDirectory(probeDirectory)) {
      return Check.fail(
          "directory", probeDirectory + " does not exist.", "Start the agent, which creates it.");
    }
    if (!Files.isWritable(probeDirectory)) {
      return Check.fail(
          "directory",
          "This user may not write to " + probeDirectory + ", so jobs go unrecorded.",
          "Run 'chmod 1777 " + probeDirectory + "' as its owner, or set LAGGARD_DIR.");
    }
    try {
      return fileSystem(Files.getFileStore(probeDirectory));
    } catch (IOException e) {
      return Check.warn(
          "directory", probeDirectory + " cannot be examined: " + e.getMessage() + ".", "");
    }
  }

  Check mpi() {
    Optional<Path> launcher =
        Stream.of("mpirun", "mpiexec", "srun")
            .flatMap(name -> programs.find(name).stream())
            .findFirst();
    if (launcher.isEmpty()) {
      return Check.warn(
          "mpi",
          "There is no mpirun, mpiexec or srun on the PATH.",
          "Load your MPI module, or install Open MPI or MPICH.");
    }
    String said = programs.output(List.of(launcher.get().toString(), "--version"), Map.of());
    return library(said)
        .map(library -> Check.ok("mpi", launcher.get() + " is " + library + "."))
        .orElse(
            Check.warn(
                "mpi",
                launcher.get() + " is none of Open MPI 4 or 5, MPICH, Intel MPI and Slurm.",
                "Run a short job: its report says so if the probe does not know the library."));
  }

  Check network() {
    return programs.find("ss").isPresent()
        ? Check.ok("network", "ss is installed, for TCP round-trip times.")
        : Check.warn(
            "network",
            "There is no ss on the PATH, so a slow TCP link cannot be traced to this node.",
            "Install iproute2.");
  }

  Check stacks(Path helperSocket, String paranoia) {
    Path reader = nativeFolder.resolve("laggard-stacks");
    if (!Files.isExecutable(reader)
        || !programs.output(List.of(reader.toString()), Map.of()).isEmpty()) {
      return Check.warn(
          "stacks",
          reader + " is missing or does not start, so reports name no functions.",
          "Install elfutils' libdw; in a checkout, its headers too (libdw-dev or elfutils-devel).");
    }
    if (Files.exists(helperSocket)) {
      return Check.ok("stacks", "The helper listens on " + helperSocket + ".");
    }
    if (paranoia.strip().matches("[3-9]") && OwnUser.uid() != 0) {
      return Check.warn(
          "stacks",
          "Without the helper, this kernel lets no running rank be sampled.",
          "Start laggard-stacks.socket, or set kernel.perf_event_paranoid to 2.");
    }
    return probeDirectory.equals(Path.of("/run/laggard")) && OwnUser.uid() != 0
        ? Check.warn(
            "stacks",
            "No helper listens, so the agent reads only its own user's stacks.",
            "Run 'systemctl start laggard-stacks.socket'.")
        : Check.ok("stacks", "An agent of this user reads its jobs' stacks.");
  }

  /** Names the library from what its launcher prints for {@code --version}. */
  static Optional<String> library(String said) {
    Matcher number = VERSION.matcher(said);
    String version = number.find() ? " " + number.group(1) : "";
    if (said.contains("Intel(R) MPI")) {
      return Optional.of("Intel MPI" + version);
    } else if (said.contains("Open MPI") || said.contains("OpenRTE")) {
      return Optional.of("Open MPI" + version).filter(name -> name.matches("Open MPI [45]\\..*"));
    } else if (said.contains("HYDRA")) {
      return Optional.of("MPICH" + version);
    }
    return said.startsWith("slurm") ? Optional.of("Slurm" + version) : Optional.empty();
  }

  private Check fileSystem(FileStore store) throws IOException {
    int mode = (Integer) Files.getAttribute(probeDirectory, "unix:mode");
    if (SHARED_FILE_SYSTEMS.contains(store.type())) {
      return Check.fail(
          "directory",
          probeDirectory + " is on " + store.type() + ", which other nodes share.",
          "Set LAGGARD_DIR to a directory under /run or /dev/shm.");
    }
    if ((mode & WRITABLE_BY_OTHERS) != 0 && (mode & STICKY) == 0) {
      return Check.fail(
          "directory",
          "Users can delete each other's files in " + probeDirectory + ".",
          "Run 'chmod +t " + probeDirectory + "'.");
    }
    return new DirectoryRoom(probeDirectory, programs).check(store);
  }
}
