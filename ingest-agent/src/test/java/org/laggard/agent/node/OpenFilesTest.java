package org.laggard.agent.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenFilesTest {
  private final OpenFiles files = new OpenFiles();

  @Test
  void followsAProcessToItsEnd() throws Exception {
    Process process = new ProcessBuilder("sleep", "60").start();
    String stat = "/proc/" + process.pid() + "/stat";
    try {
      assertThat(files.text(stat)).startsWith(process.pid() + " (");
      assertThat(files.text(stat)).startsWith(process.pid() + " (");
    } finally {
      process.destroyForcibly().waitFor();
    }

    assertThat(files.text(stat)).isEmpty();
  }

  @Test
  void letsGoOfProcessesThatHaveEnded() throws Exception {
    int before = openDescriptors();

    for (int i = 0; i < 100; i++) {
      Process process = new ProcessBuilder("sleep", "60").start();
      files.text("/proc/" + process.pid() + "/stat");
      process.destroyForcibly().waitFor();
    }

    assertThat(openDescriptors() - before).isLessThan(50);
  }

  @Test
  void keepsABoundedNumberOpen(@TempDir Path folder) throws Exception {
    int before = openDescriptors();

    for (int i = 0; i < 2 * OpenFiles.MOST_OPEN; i++) {
      Path file = Files.writeString(folder.resolve("line" + i), "" + i);
      assertThat(files.text(file.toString())).isEqualTo("" + i);
    }

    assertThat(openDescriptors() - before).isLessThan(OpenFiles.MOST_OPEN + 50);
  }

  private static int openDescriptors() {
    return new File("/proc/self/fd").list().length;
  }
}
