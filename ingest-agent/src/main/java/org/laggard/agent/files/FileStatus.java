package org.laggard.agent.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** What lstat says of a name. */
public record FileStatus(long uid, long device, long inode, int mode, int links, long bytes) {
  private static final int TYPE_MASK = 0170000;
  private static final int REGULAR = 0100000;

  public static FileStatus of(Path path) throws IOException {
    Map<String, Object> found =
        Files.readAttributes(path, "unix:uid,dev,ino,mode,nlink,size", NOFOLLOW_LINKS);
    return new FileStatus(
        Integer.toUnsignedLong(number(found, "uid").intValue()),
        number(found, "dev").longValue(),
        number(found, "ino").longValue(),
        number(found, "mode").intValue(),
        number(found, "nlink").intValue(),
        number(found, "size").longValue());
  }

  /** A second link could lead to a file that its owner never put here. */
  public boolean isPlainFile() {
    return (mode & TYPE_MASK) == REGULAR && links == 1;
  }

  boolean isSameFile(FileStatus other) {
    return device == other.device && inode == other.inode && uid == other.uid;
  }

  private static Number number(Map<String, Object> attributes, String name) {
    return (Number) Objects.requireNonNull(attributes.get(name));
  }
}
