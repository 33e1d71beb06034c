package org.laggard.bench.views;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.laggard.agent.support.Command;

/** A real MUNGE on its usual socket, unless one runs there already. */
final class Munged implements AutoCloseable {
  private static final Path SOCKET = Path.of("/run/munge/munge.socket.2");

  private final Command.Running daemon;

  Munged(Path folder) throws IOException {
    Path key = folder.resolve("munge.key");
    Command.of("mungekey", "--keyfile", key).run().orThrow();
    Files.createDirectories(SOCKET.getParent());
    daemon =
        (works()
                ? Command.of("true")
                : Command.of("munged", "--foreground", "--force", "--key-file", key)
                    .args(
                        "--pid-file",
                        folder.resolve("munge.pid"),
                        "--seed-file",
                        folder.resolve("munge.seed")))
            .start();
    await().until(Munged::works);
  }

  private static boolean works() {
    return Files.exists(SOCKET) && Command.of("munge", "--no-input").run().status() == 0;
  }

  /** Asked to end, it takes its socket away. */
  @Override
  public void close() {
    daemon.process().destroy();
    daemon.hasEndedWithin(Duration.ofMinutes(1));
    daemon.close();
  }
}
