package org.laggard.agent.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file that a user's process wrote. It is opened once, so that whatever later happens to its name
 * cannot lead elsewhere, and it is read rather than mapped, so that truncation is only an error.
 */
public final class UserFile implements Closeable {
  private final Path path;
  private final FileStatus status;
  private final FileChannel channel;
  private boolean writerGone;

  private UserFile(Path path, FileStatus status, FileChannel channel) {
    this.path = path;
    this.status = status;
    this.channel = channel;
  }

  /** May block for as long as the owner likes: see {@link Opener}. */
  static UserFile open(Path path, FileStatus expected) throws IOException {
    var file = new UserFile(path, expected, FileChannel.open(path, READ, NOFOLLOW_LINKS));
    try {
      FileStatus now = FileStatus.of(path);
      if (!now.isPlainFile() || !now.isSameFile(expected)) {
        throw new IOException("it was replaced while being opened");
      }
      return file;
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  public String name() {
    return path.getFileName().toString();
  }

  public Path path() {
    return path;
  }

  public long uid() {
    return status.uid();
  }

  /** Tells this file from the others of its run, across restarts of the agent. */
  public long mark() {
    return Long.rotateLeft(status.inode(), Integer.SIZE) ^ name().hashCode();
  }

  public FileStatus status() {
    return status;
  }

  /**
   * Whether the writer still holds its lock. Ask before reading: after a no, the bytes are final.
   */
  public boolean isLocked() {
    if (!writerGone) {
      try (FileLock ours = channel.tryLock(0, Long.MAX_VALUE, true)) {
        writerGone = ours != null;
      } catch (OverlappingFileLockException e) {
        return true; // The writer is a thread of this JVM.
      } catch (IOException e) {
        writerGone = true;
      }
    }
    return !writerGone;
  }

  /** Fills the buffer from its position to its limit, from the same offsets in the file. */
  public void read(ByteBuffer into) throws IOException, MalformedFileException {
    while (into.hasRemaining()) {
      if (channel.read(into, into.position()) < 0) {
        throw new MalformedFileException("it is cut short");
      }
    }
  }

  public ByteBuffer readAll(int maxBytes) throws IOException, MalformedFileException {
    long size = channel.size();
    if (size > maxBytes) {
      throw new MalformedFileException("it is larger than " + maxBytes + " bytes");
    }
    ByteBuffer bytes = ByteBuffer.allocate((int) size);
    read(bytes);
    return bytes.flip();
  }

  /** Unlinks the name, unless it has come to stand for another file. */
  public void delete() throws IOException {
    if (Files.exists(path, NOFOLLOW_LINKS) && FileStatus.of(path).isSameFile(status)) {
      Files.deleteIfExists(path);
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
