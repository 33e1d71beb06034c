package org.laggard.cli.stack;

import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A Prometheus server as a child process that does not outlive this one. */
final class Prometheus implements AutoCloseable {
  // The pipe on standard input closes however this JVM ends, SIGKILL included.
  private static final String UNTIL_INPUT_ENDS =
      "exec 3<&0; (read -r _ <&3; kill $$) & exec \"$@\" </dev/null 3<&-";
  private static final long STOP_SECONDS = 10;

  private final Process process;
  private final URI url;

  private Prometheus(Process process, URI url) {
    this.process = process;
    this.url = url;
  }

  static Optional<Path> onPath() {
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .filter(directory -> !directory.isEmpty())
        .map(directory -> Path.of(directory, "prometheus"))
        .filter(program -> Files.isRegularFile(program) && Files.isExecutable(program))
        .findFirst();
  }

  /** Keeps its series beside {@code config}. */
  static Prometheus start(Path program, Path config, InetSocketAddress listen, Path log)
      throws IOException {
    Process process =
        new ProcessBuilder(
                "/bin/sh",
                "-c",
                UNTIL_INPUT_ENDS,
                "sh",
                program.toString(),
                "--config.file=" + config,
                "--storage.tsdb.path=" + config.resolveSibling("series"),
                "--storage.tsdb.retention.size=2GB",
                "--web.listen-address=" + Ports.text(listen),
                "--log.level=warn")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    return new Prometheus(process, URI.create("http://" + Ports.text(Ports.advertised(listen))));
  }

  /** Empty if it has ended, as when it refuses its configuration. */
  Optional<URI> url() {
    return process.isAlive() ? Optional.of(url) : Optional.empty();
  }

  @Override
  public void close() throws InterruptedException {
    process.destroy();
    if (!process.waitFor(STOP_SECONDS, TimeUnit.SECONDS)) {
      process.destroyForcibly();
    }
  }
}
