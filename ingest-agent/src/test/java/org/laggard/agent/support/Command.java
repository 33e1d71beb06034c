package org.laggard.agent.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A program to run, with its output kept. */
public final class Command {
  private static final Duration USUAL_LIMIT = Duration.ofMinutes(3);

  private final List<String> words = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private @Nullable File directory;

  private Command() {}

  public static Command of(Object... words) {
    return new Command().args(words);
  }

  public Command args(Object... more) {
    for (Object word : more) {
      words.add(word.toString());
    }
    return this;
  }

  public Command env(String name, Object value) {
    environment.put(name, value.toString());
    return this;
  }

  public Command in(Path workingDirectory) {
    directory = workingDirectory.toFile();
    return this;
  }

  /** Has this command run another, as {@code env} or {@code laggard run --} do. */
  public Command wrapping(Command inner) {
    words.addAll(inner.words);
    environment.putAll(inner.environment);
    directory = inner.directory;
    return this;
  }

  public Result run() {
    try (Running running = start()) {
      return running.await(USUAL_LIMIT);
    }
  }

  public Running start() {
    try {
      Path out = Files.createTempFile("laggard-", ".out");
      Path err = Files.createTempFile("laggard-", ".err");
      var builder = new ProcessBuilder(words).directory(directory);
      builder.environment().putAll(environment);
      builder
          .redirectInput(new File("/dev/null"))
          .redirectOutput(out.toFile())
          .redirectError(err.toFile());
      return new Running(String.join(" ", words), builder.start(), out, err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public record Result(String command, int status, String out, String err) {
    /** Throws, with all that the program printed, unless its exit status is 0. */
    public Result orThrow() {
      if (status != 0) {
        throw new IllegalStateException(
            "%s exited with %d:%n%s%s".formatted(command, status, out, err));
      }
      return this;
    }
  }

  /** Closing it kills the program and its descendants, if they are still there. */
  public static final class Running implements AutoCloseable {
    private final String command;
    private final Process process;
    private final Path out;
    private final Path err;

    private Running(String command, Process process, Path out, Path err) {
      this.command = command;
      this.process = process;
      this.out = out;
      this.err = err;
    }

    public Process process() {
      return process;
    }

    public String out() {
      return read(out);
    }

    public String err() {
      return read(err);
    }

    public Result await(Duration limit) {
      if (!hasEndedWithin(limit)) {
        throw new IllegalStateException(
            "%s still runs after %s:%n%s%s".formatted(command, limit, out(), err()));
      }
      return new Result(command, process.exitValue(), out(), err());
    }

    public boolean hasEndedWithin(Duration limit) {
      try {
        return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException(e);
      }
    }

    @Override
    public void close() {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
      hasEndedWithin(USUAL_LIMIT);
      out.toFile().delete();
      err.toFile().delete();
    }

    private static String read(Path file) {
      try {
        return new String(Files.readAllBytes(file), UTF_8);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
