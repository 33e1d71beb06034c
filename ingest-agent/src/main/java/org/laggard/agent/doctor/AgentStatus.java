package org.laggard.agent.doctor;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.send.Delivery;

/**
 * What a running agent says of itself, for {@code laggard doctor}. Anyone on the node may read it.
 *
 * @param writtenNanos by the monotonic clock
 */
public record AgentStatus(
    long writtenNanos, long intervalMillis, String kafka, Delivery.Health delivery) {

  private static final String VERSION = "1";

  public static AgentStatus read(Path file) throws IOException {
    var saved = new Properties();
    try (Reader text = Files.newBufferedReader(file)) {
      saved.load(text);
      if (!VERSION.equals(saved.getProperty("version"))) {
        throw new IOException("it is from another release");
      }
      String ahead = saved.getProperty("clockAheadMillis");
      return new AgentStatus(
          Long.parseLong(saved.getProperty("writtenNanos")),
          Long.parseLong(saved.getProperty("intervalMillis")),
          saved.getProperty("kafka", ""),
          new Delivery.Health(
              Boolean.parseBoolean(saved.getProperty("reached")),
              saved.getProperty("problem"),
              ahead == null ? null : Long.valueOf(ahead),
              Long.parseLong(saved.getProperty("spooledBytes")),
              Long.parseLong(saved.getProperty("droppedRecords"))));
    } catch (IllegalArgumentException e) {
      throw new IOException("it is damaged", e);
    }
  }

  public void write(Path file) throws IOException {
    String text =
        line("version", VERSION)
            + line("writtenNanos", writtenNanos)
            + line("intervalMillis", intervalMillis)
            + line("kafka", kafka)
            + line("reached", delivery.reached())
            + line("problem", delivery.problem())
            + line("clockAheadMillis", delivery.clockAheadMillis())
            + line("spooledBytes", delivery.spooledBytes())
            + line("droppedRecords", delivery.droppedRecords());
    Path draft = Files.writeString(file.resolveSibling("status.draft"), text);
    Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
    Files.move(draft, file, ATOMIC_MOVE);
  }

  private static String line(String key, @Nullable Object value) {
    return value == null ? "" : key + "=" + value.toString().replace("\\", "\\\\") + "\n";
  }
}
