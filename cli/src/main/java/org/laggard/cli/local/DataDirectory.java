package org.laggard.cli.local;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.PrivateFiles;
import org.laggard.schemas.UserError;

/**
 * The directory of {@code --data}, held by one process at a time. The lock dies with its holder.
 */
public final class DataDirectory implements AutoCloseable {
  private final Path path;
  private final FileChannel lock;

  private DataDirectory(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Where {@code command} keeps its state unless told otherwise. */
  public static Path defaultFor(String command) {
    String state = System.getenv().getOrDefault("XDG_STATE_HOME", "");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return (state.isEmpty() ? Path.of(home, ".local", "state") : Path.of(state))
        .resolve("laggard")
        .resolve(command);
  }

  public static DataDirectory claim(Path directory) {
    Path path = directory.toAbsolutePath().normalize();
    try {
      PrivateFiles.folderIfMissing(path);
      FileChannel lock = FileChannel.open(PrivateFiles.file(path.resolve("lock")), WRITE);
      if (lock.tryLock() == null) {
        lock.close();
        throw UserError.failed(
            "Another laggard is running on " + path + "; stop it, or give another --data.");
      }
      return new DataDirectory(path, lock);
    } catch (FileAlreadyExistsException e) {
      throw unusable(path, e.getFile() + " is not a directory");
    } catch (AccessDeniedException e) {
      throw unusable(path, "permission is denied");
    } catch (IOException e) {
      throw unusable(path, KafkaSettings.causeOf(e));
    }
  }

  public Path path() {
    return path;
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private static UserError unusable(Path path, String cause) {
    return UserError.failed("Cannot keep data in " + path + ": " + cause + ".");
  }
}
