package org.laggard.schemas.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs the site's own tools, which know its users and its jobs. */
public final class Programs {
  private static final Duration USUAL_PATIENCE = Duration.ofSeconds(5);
  private static final int LONGEST_COMPLAINT_BYTES = 300;

  private Programs() {}

  /** What it printed; empty if it is missing, fails or takes too long. */
  public static Optional<String> output(String input, String... command) {
    try {
      return Optional.of(run(new ProcessBuilder(command), input, USUAL_PATIENCE).strip());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** What it printed. The input must be little. A failure's message says what went wrong. */
  public static String run(ProcessBuilder command, String input, Duration patience)
      throws IOException {
    String name = command.command().get(0);
    Process process = command.start();
    try {
      Future<String> printed = drain(process.getInputStream(), Integer.MAX_VALUE);
      Future<String> complaint = drain(process.getErrorStream(), LONGEST_COMPLAINT_BYTES);
      try (OutputStream in = process.getOutputStream()) {
        in.write(input.getBytes(UTF_8));
      }
      String output = printed.get(patience.toMillis(), TimeUnit.MILLISECONDS);
      if (process.onExit().get(patience.toMillis(), TimeUnit.MILLISECONDS).exitValue() != 0) {
        String why = complaint.get(patience.toMillis(), TimeUnit.MILLISECONDS) + "\n" + output;
        throw new IOException(
            name + " failed: " + why.strip().lines().findFirst().orElse("it gave no reason"));
      }
      return output;
    } catch (TimeoutException | ExecutionException e) {
      throw new IOException(name + " did not answer");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(name + " was interrupted");
    } finally {
      if (process.isAlive()) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
      }
      process.destroyForcibly();
    }
  }

  private static Future<String> drain(InputStream stream, int keptBytes) {
    var text =
        new FutureTask<>(
            () -> {
              String kept = new String(stream.readNBytes(keptBytes), UTF_8);
              stream.transferTo(OutputStream.nullOutputStream());
              return kept;
            });
    var reader = new Thread(text, "program-output");
    reader.setDaemon(true);
    reader.start();
    return text;
  }
}
