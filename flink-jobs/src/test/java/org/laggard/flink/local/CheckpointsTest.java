package org.laggard.flink.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointsTest {
  @Test
  void resumesFromTheHighestFinishedCheckpointAndDeletesTheOthers(@TempDir Path folder)
      throws IOException {
    for (String file : new String[] {"chk-9/_metadata", "chk-10/_metadata", "chk-11/half"}) {
      Files.createDirectories(folder.resolve(file).getParent());
      Files.createFile(folder.resolve(file));
    }

    assertThat(Checkpoints.keepLatest(folder)).contains(folder.resolve("chk-10"));
    assertThat(folder.toFile().list()).containsExactly("chk-10");
  }
}
