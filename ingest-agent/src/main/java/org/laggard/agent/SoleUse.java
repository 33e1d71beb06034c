package org.laggard.agent;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.Set;
import org.laggard.schemas.UserError;

/**
 * A lock file that keeps a second process out of a directory, and remembers the last start. The
 * lock dies with its holder.
 */
record SoleUse(FileChannel file) implements Closeable {
  /** {@code refusal} is the sentence for whoever comes second. */
  static SoleUse claim(Path lockFile, String refusal) throws IOException {
    // Whoever can open the file can lock it, so only its owner may.
    var file =
        FileChannel.open(
            lockFile, Set.of(CREATE, READ, WRITE), asFileAttribute(fromString("rw-------")));
    if (!lock(file)) {
      file.close();
      throw UserError.failed(refusal);
    }
    return new SoleUse(file);
  }

  /** 0 before the first start. */
  long lastStartMillis() throws IOException {
    ByteBuffer saved = ByteBuffer.allocate(Long.BYTES);
    return file.read(saved, 0) == Long.BYTES ? saved.getLong(0) : 0;
  }

  void rememberStart(long millis) {
    try {
      file.write(ByteBuffer.allocate(Long.BYTES).putLong(0, millis), 0);
    } catch (IOException e) {
      // A full disk must not keep the agent from starting; the other directory remembers too.
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static boolean lock(FileChannel file) throws IOException {
    try {
      return file.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }
}
