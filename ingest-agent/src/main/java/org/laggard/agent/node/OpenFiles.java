package org.laggard.agent.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps open the one-line files of /proc that are read every second, as opening is half the cost.
 */
final class OpenFiles {
  /** Two for each rank of a large node. */
  static final int MOST_OPEN = 1024;

  private final Map<String, RandomAccessFile> leastRecentFirst =
      new LinkedHashMap<>(16, 0.75f, true);
  private final byte[] buffer = new byte[2048];

  /** Empty when unreadable. */
  String text(String path) {
    RandomAccessFile kept = leastRecentFirst.get(path);
    if (kept != null) {
      try {
        return read(kept);
      } catch (IOException ended) {
        close(path); // Its process id may have passed to another.
      }
    }
    makeRoom();
    try {
      var file = new RandomAccessFile(path, "r");
      leastRecentFirst.put(path, file);
      return read(file);
    } catch (IOException e) {
      return "";
    }
  }

  /** Closes those of processes that have ended, which are no longer asked for and so come first. */
  private void makeRoom() {
    while (!leastRecentFirst.isEmpty()) {
      var first = leastRecentFirst.entrySet().iterator().next();
      if (leastRecentFirst.size() < MOST_OPEN && isReadable(first.getValue())) {
        return;
      }
      close(first.getKey());
    }
  }

  private boolean isReadable(RandomAccessFile file) {
    try {
      return !read(file).isEmpty();
    } catch (IOException ended) {
      return false;
    }
  }

  private String read(RandomAccessFile file) throws IOException {
    file.seek(0);
    return new String(buffer, 0, Math.max(0, file.read(buffer)), ISO_8859_1);
  }

  private void close(String path) {
    try {
      requireNonNull(leastRecentFirst.remove(path)).close();
    } catch (IOException ignored) {
      // The descriptor is gone all the same.
    }
  }
}
