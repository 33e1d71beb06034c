package org.laggard.agent.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Lists established TCP connections: each has a line, and its figures the next. The kernel tells
 * them over netlink only, which Java cannot speak, so this runs iproute2's {@code ss}.
 */
final class SocketListing {
  private static final String COMMAND =
      "ss --tcp --info --numeric --extended --no-header state established ";
  private static final int TIMEOUT_SECONDS = 2;

  private SocketListing() {}

  /** The listing is empty if there is no {@code ss}. */
  static void read(String filter, Consumer<Stream<String>> reader) {
    try {
      Process ss =
          new ProcessBuilder((COMMAND + filter).split(" ")).redirectError(Redirect.DISCARD).start();
      CompletableFuture.delayedExecutor(TIMEOUT_SECONDS, SECONDS, Runnable::run)
          .execute(ss::destroyForcibly);
      try (BufferedReader output = ss.inputReader(ISO_8859_1)) {
        reader.accept(output.lines());
      } finally {
        ss.destroyForcibly();
      }
    } catch (IOException | UncheckedIOException e) {
      reader.accept(Stream.empty());
    }
  }

  /** ss leaves out a figure that is 0. */
  static long figure(String line, String label) {
    return Objects.requireNonNullElse(KernelFiles.labelled(line, label), 0L);
  }
}
