package org.laggard.agent.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;

class IncludesTest {
  private static final Path SOURCES = Checkout.path("ingest-agent/src/main/c");
  private static final Pattern INCLUDE = Pattern.compile("(?m)^\\s*#\\s*include\\s*\"(.+)\"");

  /** A source and its header count as one file. tsort names the members of a circle. */
  @ParameterizedTest(name = "among {0}")
  @CsvSource({"files, \\.\\w+$", "folders, /.*"})
  void formNoCircle(String parts, String ignored, @TempDir Path folder) throws IOException {
    List<String> pairs = new ArrayList<>();
    try (Stream<Path> files = Files.walk(SOURCES)) {
      for (Path file : files.filter(f -> f.toString().matches(".*\\.(c|h|def)")).toList()) {
        String user = SOURCES.relativize(file).toString().replaceFirst(ignored, "");
        for (var include : INCLUDE.matcher(Files.readString(file)).results().toList()) {
          assertThat(SOURCES.resolve(include.group(1))).as("named with its folder").exists();
          pairs.add(user + " " + include.group(1).replaceFirst(ignored, ""));
        }
      }
    }

    var sorted = Command.of("tsort", Files.write(folder.resolve(parts), pairs)).run();

    assertThat(sorted.err()).isEmpty();
    assertThat(sorted.out()).contains("common", "launch", "probe");
  }
}
