package org.laggard.agent.support;

import java.nio.file.Path;
import java.util.Objects;

/** The checkout under test, named by the system property {@code laggard.root}. */
public final class Checkout {
  /** Where the test command installs it. */
  public static final Path PY_SPY =
      Path.of(System.getProperty("user.home"), ".cache/laggard/py-spy/bin/py-spy");

  private Checkout() {}

  public static Path path(String relative) {
    String root = System.getProperty("laggard.root");
    return Path.of(Objects.requireNonNull(root, "laggard.root is not set")).resolve(relative);
  }

  /** The start script, told to run what is built. */
  public static Command laggard(String... arguments) {
    return Command.of(path("laggard"))
        .args((Object[]) arguments)
        .env("LAGGARD_BUILD", "never")
        // Or Slurm's commands would ask the network for their controller.
        .env("SLURM_CONF", "/dev/null")
        .env("PATH", System.getenv("PATH") + ":" + PY_SPY.getParent());
  }
}
