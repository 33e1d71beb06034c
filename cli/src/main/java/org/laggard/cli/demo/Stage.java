package org.laggard.cli.demo;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.cli.local.Ports;
import org.laggard.cli.stack.LocalStack;
import org.laggard.cli.stack.UpOptions;
import org.laggard.schemas.UserError;

/**
 * A stack in a scratch folder, and the commands run against it. All of it goes when the JVM does.
 */
final class Stage {
  private final Path folder;
  private @Nullable LocalStack stack;
  private Path probes;

  Stage() throws IOException {
    folder = Files.createTempDirectory("laggard-demo-");
    probes = folder.resolve("probe");
    Runtime.getRuntime().addShutdownHook(new Thread(this::strike, "clear-demo"));
  }

  /**
   * A stack that is to be kept takes the usual port and directory, unless another stack has them.
   */
  LocalStack start(boolean keep, Consumer<String> progress) throws InterruptedException {
    String data = folder.resolve("data").toString();
    if (keep) {
      try {
        stack =
            LocalStack.start(UpOptions.parse("--data", data), ProbeDirectory.locate(), progress);
        probes = ProbeDirectory.locate();
        return stack;
      } catch (UserError taken) {
        progress.accept(
            taken.getMessage() + " The demo uses a free port and a directory of its own.");
      }
    }
    stack =
        LocalStack.start(
            UpOptions.parse("--data", data, "--listen", Ports.text(Ports.free())),
            probes,
            progress);
    return stack;
  }

  Path folder() {
    return folder;
  }

  /** What another shell needs to reach this stack. */
  Map<String, String> environment() {
    return Map.of(
        "LAGGARD_URL",
        Objects.requireNonNull(stack).url().toString(),
        "LAGGARD_DIR",
        probes.toString());
  }

  /** The very command that a user would type. */
  ProcessBuilder laggard(List<String> arguments) {
    var command = new ArrayList<>(List.of(System.getProperty("laggard.command")));
    command.addAll(arguments);
    var builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectInput(new File("/dev/null"));
    builder.environment().putAll(environment());
    builder
        .environment()
        .putAll(
            Map.of(
                "LAGGARD_BUILD",
                "never",
                "OMPI_ALLOW_RUN_AS_ROOT",
                "1",
                "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM",
                "1"));
    return builder;
  }

  private void strike() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
    if (stack != null) {
      stack.close();
    }
    FileUtils.deleteQuietly(folder.toFile());
  }
}
