package org.laggard.agent.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Finds and runs programs as the user's shell would. */
public record InstalledPrograms(Map<String, String> environment) {
  private static final int TIMEOUT_SECONDS = 15;
  private static final int MAX_OUTPUT_BYTES = 64 << 10;

  public Optional<Path> find(String name) {
    return Stream.of(environment.getOrDefault("PATH", "").split(":", -1))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> Path.of(folder, name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  /** All that the program printed, or why it did not start. */
  String output(List<String> command, Map<String, String> variables) {
    var builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectInput(new File("/dev/null"));
    builder.environment().putAll(variables);
    try {
      Process process = builder.start();
      CompletableFuture.delayedExecutor(TIMEOUT_SECONDS, SECONDS).execute(process::destroyForcibly);
      return new String(process.getInputStream().readNBytes(MAX_OUTPUT_BYTES), UTF_8).strip();
    } catch (IOException e) {
      return String.valueOf(e.getMessage());
    }
  }
}
