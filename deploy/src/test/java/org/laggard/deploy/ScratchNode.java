package org.laggard.deploy;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.time.Duration;
import org.laggard.agent.support.Command;

/** This machine in a mount namespace where packages can be installed, leaving no trace outside. */
final class ScratchNode implements AutoCloseable {
  private static final String SET_UP =
      """
      mount -t tmpfs scratch "$0"
      for top in usr etc var; do
        mkdir "$0/$top" "$0/$top.work"
        mount -t overlay -o "lowerdir=/$top,upperdir=$0/$top,workdir=$0/$top.work" overlay "/$top"
      done
      mount -t tmpfs -o mode=755 run /run
      echo ready
      exec sleep infinity
      """;

  private final Command.Running holder;

  ScratchNode(Path emptyFolder) {
    assumeTrue(Release.ROOT, "needs root");
    holder = Command.of("unshare", "--mount", "sh", "-ec", SET_UP, emptyFolder).start();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> holder.out() + holder.err(), "ready\n"::equals);
  }

  Command on(Command command) {
    return Command.of("nsenter", "--mount", "--target", holder.process().pid()).wrapping(command);
  }

  String run(Object... words) {
    return on(Command.of(words)).run().orThrow().out();
  }

  void install() {
    run("dpkg", "--no-triggers", "--install", Release.artifact("laggard-node_*.deb"));
  }

  @Override
  public void close() {
    holder.close();
  }
}
