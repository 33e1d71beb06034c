package org.laggard.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Runs the system's own tools, which know the site's users. */
public final class Programs {
  private static final long PATIENCE_SECONDS = 5;

  private Programs() {}

  /** What it printed, which must be little; empty if it is missing, fails or takes too long. */
  public static Optional<String> output(String input, String... command) {
    try {
      Process process = new ProcessBuilder(command).redirectError(Redirect.DISCARD).start();
      try {
        try (OutputStream in = process.getOutputStream()) {
          in.write(input.getBytes(UTF_8));
        }
        return process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS) && process.exitValue() == 0
            ? Optional.of(new String(process.getInputStream().readAllBytes(), UTF_8).strip())
            : Optional.empty();
      } finally {
        process.destroyForcibly();
      }
    } catch (IOException e) {
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }
}
