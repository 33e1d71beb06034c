package org.laggard.agent.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * An agent's own folder within the probe directory, for what lasts as long as the probe's files do.
 * There is one for each user who runs an agent, so nobody can keep another's from starting.
 */
public record AgentFolder(Path path) {
  public static AgentFolder of(Path probeDirectory, long uid) {
    return new AgentFolder(probeDirectory.resolve(".agent-" + uid));
  }

  public Path lock() {
    return path.resolve("lock");
  }

  public Path status() {
    return path.resolve("status");
  }

  public Path memos() {
    return path.resolve("runs");
  }

  public void prepare() throws IOException {
    if (Files.exists(path, NOFOLLOW_LINKS) && !ProbeDirectory.isOwnDirectory(path)) {
      // Another user took the name first. Whatever it is, it is not followed.
      Files.move(path, path.resolveSibling(".refused-" + UUID.randomUUID()));
    }
    if (!Files.exists(path, NOFOLLOW_LINKS)) {
      Files.setPosixFilePermissions(Files.createDirectory(path), fromString("rwxr-xr-x"));
    }
    if (!ProbeDirectory.isOwnDirectory(path)) {
      throw new IOException(path + " belongs to another user");
    }
    Files.setPosixFilePermissions(Files.createDirectories(memos()), fromString("rwx------"));
  }
}
