package org.laggard.schemas;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The user that this process runs as. */
public final class OwnUser {
  private OwnUser() {}

  /** From the kernel: the JDK gives 0 for a user who has no name. */
  public static long uid() {
    try {
      return Integer.toUnsignedLong(
          (Integer) Files.getAttribute(Path.of("/proc/self/task"), "unix:uid"));
    } catch (IOException e) {
      throw new UncheckedIOException("laggard needs Linux with /proc mounted", e);
    }
  }
}
