package org.laggard.agent.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.laggard.schemas.OwnUser;
import org.laggard.schemas.PrivateFiles;

/** Finds the directory shared with the probe, by the rule in {@code common/directory.h}. */
public final class ProbeDirectory {
  public static final Path SITE = Path.of("/run/laggard");

  private ProbeDirectory() {}

  public static Path locate() {
    String chosen = System.getenv("LAGGARD_DIR");
    if (chosen != null && !chosen.isEmpty()) {
      return Path.of(chosen).toAbsolutePath();
    }
    return Files.isDirectory(SITE) && Files.isWritable(SITE) ? SITE : personal();
  }

  /** Makes the directory if it is missing: the site's for everyone, any other for this user. */
  public static void prepare(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      PrivateFiles.folder(directory);
      if (directory.equals(SITE)) {
        Files.setAttribute(directory, "unix:mode", 01777);
      }
    }
    if (directory.equals(personal()) && !isOwnDirectory(directory)) {
      throw new IOException(directory + " is a link or belongs to another user");
    }
  }

  /** Whether this is a directory of this process's user, and no link to one. */
  public static boolean isOwnDirectory(Path path) throws IOException {
    return Files.isDirectory(path, NOFOLLOW_LINKS) && ownerOf(path) == OwnUser.uid();
  }

  public static long ownerOf(Path path) throws IOException {
    return Integer.toUnsignedLong((Integer) Files.getAttribute(path, "unix:uid", NOFOLLOW_LINKS));
  }

  private static Path personal() {
    return Path.of("/dev/shm/laggard-" + OwnUser.uid());
  }
}
