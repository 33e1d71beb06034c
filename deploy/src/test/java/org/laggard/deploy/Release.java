package org.laggard.deploy;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;

/** The artifacts under test, and the tools that they are tried with. */
final class Release {
  static final boolean ROOT = System.getProperty("user.name").equals("root");

  private Release() {}

  static Path artifact(String glob) {
    try (DirectoryStream<Path> found =
        Files.newDirectoryStream(Checkout.path("deploy/target/release"), glob)) {
      return found.iterator().next();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Skips the test where micromamba has not installed the tool. */
  static Path condaTool(String prefix, String name) {
    Path tool = Mpi.CONDA.resolve(prefix).resolve("bin").resolve(name);
    assumeTrue(Files.isExecutable(tool), "needs micromamba, for " + name);
    return tool;
  }

  static void openToAll(Path folder) throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  /** Has a user who is not root run the command, in a home of their own. */
  static Command unprivileged(Path home, Command command) {
    Command user = ROOT ? as("nobody", "nogroup") : Command.of("env");
    return user.wrapping(command).env("HOME", home).env("PATH", "/usr/bin:/bin").in(home);
  }

  static Command as(String user, String group) {
    return Command.of("setpriv", "--reuid", user, "--regid", group, "--clear-groups");
  }

  static Path compileJob(Path folder) {
    return Mpi.OPEN_MPI_4.compile(
        Checkout.path("deploy/src/test/c/until_stopped.c"), folder.resolve("job"));
  }
}
