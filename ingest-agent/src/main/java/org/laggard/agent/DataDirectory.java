package org.laggard.agent;

import java.io.IOException;
import java.nio.file.Path;
import org.laggard.schemas.PrivateFiles;
import org.laggard.schemas.UserError;
import org.laggard.schemas.UserFiles;

/** The directory of {@code --data}, held by one process at a time. */
public final class DataDirectory {
  private DataDirectory() {}

  /** Where {@code command} keeps its state unless told otherwise. */
  public static Path defaultFor(String command) {
    String state = System.getenv().getOrDefault("XDG_STATE_HOME", "");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return (state.isEmpty() ? Path.of(home, ".local", "state") : Path.of(state))
        .resolve("laggard")
        .resolve(command);
  }

  /**
   * Makes it if need be, holds it until {@code parts} are closed, and returns its absolute path.
   */
  public static Path claim(Path directory, Parts parts) {
    Path path = directory.toAbsolutePath().normalize();
    String refusal = "Another laggard is running on " + path + "; stop it, or give another --data.";
    try {
      Path lock = PrivateFiles.restrict(PrivateFiles.folderIfMissing(path).resolve("lock"));
      parts.add(SoleUse.claim(lock, refusal));
      return path;
    } catch (IOException e) {
      throw UserError.failed("Cannot keep data in " + path + ": " + UserFiles.cause(e) + ".");
    }
  }
}
