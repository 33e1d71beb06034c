package org.laggard.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.Stream;
import org.laggard.agent.files.RankFile;

/** A real, sleeping process that holds the lock on a {@link FakeRank}'s file. */
public final class RankProcess implements AutoCloseable {
  private static final Path PROGRAM = Path.of("target/hold_lock");
  private static boolean built;

  private final Process process;

  public RankProcess(FakeRank rank, Path directory) throws IOException {
    buildOnce();
    Path draft = Files.write(directory.resolve(UUID.randomUUID() + ".tmp"), rank.bytes());
    process = new ProcessBuilder(PROGRAM.toString(), draft.toString()).start();
    assertThat(process.getInputStream().read()).isEqualTo('\n');
    Files.move(draft, directory.resolve(UUID.randomUUID() + RankFile.SUFFIX));
    awaitState('S');
  }

  private static void buildOnce() throws IOException {
    if (!built) {
      run("gcc", "-Wall", "-Wextra", "-Werror", "src/test/c/hold_lock.c", "-o", PROGRAM);
      built = true;
    }
  }

  private static void run(Object... words) throws IOException {
    var command = new ProcessBuilder(Stream.of(words).map(String::valueOf).toList());
    assertThat(command.start().onExit().join().exitValue()).isZero();
  }

  private long pid() {
    return process.pid();
  }

  public void stop() throws IOException {
    run("sh", "-c", "kill -STOP " + pid());
    awaitState('T');
  }

  public void resume() throws IOException {
    run("sh", "-c", "kill -CONT " + pid());
    awaitState('S');
  }

  private void awaitState(char letter) {
    await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofMinutes(1))
        .until(() -> Files.readString(Path.of("/proc/" + pid(), "stat")).contains(") " + letter));
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }
}
