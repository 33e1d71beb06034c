package org.laggard.agent.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.laggard.agent.files.MalformedFileException;
import org.laggard.agent.files.ProbeDirectory;
import org.laggard.schemas.LaunchPart;

class UnseenTasksTest {
  private final UnseenTasks unseen = new UnseenTasks();

  @Test
  void aChildIsNoTaskOnceItsMarkShowsThatItIsAHop() throws Exception {
    Process launcher = new ProcessBuilder("sh", "-c", "sleep 60 & wait").start();
    try {
      LaunchFile parent = mark("role=launcher", "pid=" + launcher.pid());
      for (int looks = 0; looks < 300 && look(parent).getUnseenTasks() == 0; looks++) {
        Thread.sleep(100);
      }
      assertThat(look(parent).getUnseenTasks()).isOne();

      long child = launcher.children().findFirst().orElseThrow().pid();
      LaunchPart part = look(parent, mark("role=hop", "hop=1", "target=n2", "pid=" + child));

      assertThat(part.getUnseenTasks()).isZero();
      assertThat(part.getUnseenStartedNanos()).isNull();
    } finally {
      launcher.children().forEach(ProcessHandle::destroy);
      launcher.destroy();
    }
  }

  private LaunchPart look(LaunchFile... marks) throws IOException {
    LaunchPart part = LaunchPart.newBuilder().build();
    unseen.addTo(part, List.of(marks), ProbeDirectory.ownerOf(Path.of("/proc/self/task")), 0);
    return part;
  }

  private static LaunchFile mark(String... facts) throws IOException, MalformedFileException {
    String entries =
        "laggard-launch=1\0run=a\0started=1\0pid_namespace=%s\0%s\0"
            .formatted(
                Files.readSymbolicLink(Path.of("/proc/self/ns/pid")), String.join("\0", facts));
    return LaunchFile.parse(ByteBuffer.wrap(entries.getBytes(UTF_8)), true);
  }
}
