package org.laggard.agent.doctor;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.laggard.agent.send.Delivery;

/**
 * What a running agent says of itself, for {@code laggard doctor}. Anyone on the node may read it.
 *
 * @param writtenNanos by the monotonic clock
 */
public record AgentStatus(
    long writtenNanos, long intervalMillis, String kafka, Delivery.Health delivery) {

  private static final ObjectMapper JSON = new ObjectMapper();

  public static AgentStatus read(Path file) throws IOException {
    return JSON.readerFor(AgentStatus.class)
        .with(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
        .readValue(file.toFile());
  }

  public void write(Path file) throws IOException {
    Path draft = Files.write(file.resolveSibling("status.draft"), JSON.writeValueAsBytes(this));
    Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
    Files.move(draft, file, ATOMIC_MOVE);
  }
}
