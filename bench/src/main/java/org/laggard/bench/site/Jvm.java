package org.laggard.bench.site;

import java.nio.file.Path;
import org.laggard.agent.support.Command;

/** A JVM that starts quickly and stays small, as many of them share the machine. */
final class Jvm {
  private Jvm() {}

  static Command command(String classPath) {
    return Command.of(Path.of(System.getProperty("java.home"), "bin", "java"))
        .args("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xmx768m")
        .args("-cp", classPath);
  }
}
