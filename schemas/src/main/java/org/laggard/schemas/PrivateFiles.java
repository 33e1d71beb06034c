package org.laggard.schemas;

import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;

/** Files and folders for their owner alone, whatever the umask and whoever made them. */
public final class PrivateFiles {
  private static final Set<PosixFilePermission> FOLDER = fromString("rwx------");
  private static final Set<PosixFilePermission> FILE = fromString("rw-------");

  private PrivateFiles() {}

  /** Makes the folder, or closes the one that is there. */
  public static Path folder(Path path) throws IOException {
    return restrict(Files.createDirectories(path, asFileAttribute(FOLDER)));
  }

  /** Makes a missing folder. One that is there is left as it is: it may be someone's home. */
  public static Path folderIfMissing(Path path) throws IOException {
    return Files.isDirectory(path) ? path : folder(path);
  }

  /** Makes an empty file, or closes the one that is there, without opening it. */
  public static Path file(Path path) throws IOException {
    return Files.exists(path) ? restrict(path) : Files.createFile(path, asFileAttribute(FILE));
  }

  /** Replaces the file in one step. */
  public static Path write(Path path, String text) throws IOException {
    Path partial =
        Files.createTempFile(
            path.toAbsolutePath().getParent(), ".laggard", null, asFileAttribute(FILE));
    return Files.move(Files.writeString(partial, text), path, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Takes away the rights of group and others, if the path exists. */
  public static Path restrict(Path path) throws IOException {
    if (Files.exists(path)) {
      Set<PosixFilePermission> rights = Files.getPosixFilePermissions(path);
      if (rights.retainAll(FOLDER)) {
        Files.setPosixFilePermissions(path, rights);
      }
    }
    return path;
  }
}
