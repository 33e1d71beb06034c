package org.laggard.agent.code;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * One run's {@code laggard-stacks}. It is spoken to on another thread, as a user's files can make
 * it hang.
 */
final class StackReader {
  private static final int LONGEST_ANSWER_BYTES = 1 << 20;
  private static final long PATIENCE_SECONDS = 45;

  record Line(InputStream in, OutputStream out, Closeable end) {}

  interface Opener {
    Line open() throws IOException;
  }

  private final Executor threads;
  private final Runnable whenClosed;
  private final CompletableFuture<Line> line;

  StackReader(Opener opener, String greeting, Executor threads, Runnable whenClosed) {
    this.threads = threads;
    this.whenClosed = whenClosed;
    line =
        CompletableFuture.supplyAsync(
            () -> {
              try {
                Line opened = opener.open();
                opened.out().write((greeting + "\n").getBytes(US_ASCII));
                return opened;
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            },
            threads);
  }

  /** Sends the commands, and asks for a report. One at a time. */
  CompletableFuture<Readout> ask(List<String> commands) {
    byte[] request =
        (commands.stream().map(command -> command + "\n").collect(Collectors.joining())
                + "report\n")
            .getBytes(US_ASCII);
    return line.thenApplyAsync(opened -> exchange(opened, request), threads)
        .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS);
  }

  /** Once. */
  void close() {
    whenClosed.run();
    var unused =
        line.thenAccept(
            opened -> {
              try {
                opened.end().close();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }

  private static Readout exchange(Line line, byte[] request) {
    try {
      line.out().write(request);
      line.out().flush();
      return Readout.parse(readAnswer(line.in()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String readAnswer(InputStream in) throws IOException {
    var answer = new StringBuilder();
    byte[] chunk = new byte[8192];
    while (!isWhole(answer)) {
      int bytes = in.read(chunk);
      if (bytes < 0 || answer.length() > LONGEST_ANSWER_BYTES) {
        throw new IOException("The answer has no end");
      }
      answer.append(new String(chunk, 0, bytes, ISO_8859_1));
    }
    return new String(answer.toString().getBytes(ISO_8859_1), UTF_8);
  }

  private static boolean isWhole(StringBuilder answer) {
    int last = answer.length() - 1;
    return last > 0
        && answer.charAt(last) == '\n'
        && answer.substring(answer.lastIndexOf("\n", last - 1) + 1).startsWith("end\t");
  }
}
