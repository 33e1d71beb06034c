package org.laggard.agent.run;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.files.UserFile;
import org.laggard.agent.log.Complaints;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;
import org.laggard.schemas.codec.Codec;

/**
 * Notes on runs that outlast the agent's process, kept beside the probe's files.
 *
 * <pre>
 * memo: version (4 bytes), number of files (4), their marks in order (8 each), an encoded Sample
 * </pre>
 */
final class Memos {
  static final Duration KEPT_FOR = Duration.ofDays(1);
  private static final int MAX_IDLE_RUNS = 128;
  private static final int VERSION = 1;

  enum Kind {
    /** What no probe file holds: the kernel's figures for each rank, and the records dropped. */
    LIVE,
    /** The last record, while it is on its way. */
    ENDING,
    /**
     * The last record, from before the first of its files is deleted. So a crash among the
     * deletions cannot shrink the totals, and files that turn up later are added to them.
     */
    ENDED
  }

  /** {@code fileMarks} are those of the files summed in the sample, sorted. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Memo(RunSample sample, long[] fileMarks) {}

  private final Path directory;
  private final Complaints troubles;
  private final Map<String, Long> usedNanosByRun = new LinkedHashMap<>();

  Memos(Path directory, Complaints troubles, long nowNanos) throws IOException {
    this.directory = directory;
    this.troubles = troubles;
    try (Stream<Path> files = Files.list(directory)) {
      files.forEach(
          file ->
              usedNanosByRun.put(
                  file.getFileName().toString().replaceFirst("\\..*", ""), nowNanos));
    }
  }

  @Nullable Memo read(String runId, Kind kind) {
    try {
      ByteBuffer in = ByteBuffer.wrap(Files.readAllBytes(path(runId, kind)));
      int version = in.getInt();
      int files = in.getInt();
      if (version != VERSION || files < 0 || files > in.remaining()) {
        throw new IOException("it is damaged, or from another release");
      }
      long[] marks = new long[files];
      in.asLongBuffer().get(marks);
      byte[] record = new byte[in.position(in.position() + files * Long.BYTES).remaining()];
      in.get(record);
      return Codec.decode(record, Sample.class).getBody() instanceof RunSample run
          ? new Memo(run, marks)
          : null;
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException | BufferUnderflowException | Codec.UndecodableException e) {
      troubles.add("Could not read " + path(runId, kind) + ": " + e + ".");
      return null;
    }
  }

  void write(Kind kind, RunSample sample, List<UserFile> files, long nowNanos) {
    String runId = sample.getIdentity().getRunId();
    usedNanosByRun.remove(runId);
    usedNanosByRun.put(runId, nowNanos);
    byte[] record = Codec.encode(new Sample("", "", 0L, 0L, 0L, 0L, 0L, 0, sample));
    ByteBuffer out =
        ByteBuffer.allocate(2 * Integer.BYTES + files.size() * Long.BYTES + record.length);
    out.putInt(VERSION).putInt(files.size());
    files.stream().mapToLong(UserFile::mark).sorted().forEach(out::putLong);
    try {
      Files.move(
          Files.write(directory.resolve("draft"), out.put(record).array()),
          path(runId, kind),
          ATOMIC_MOVE);
    } catch (IOException e) {
      troubles.add("Could not write in " + directory + ": " + e + ".");
    }
  }

  /** The run's last record is safe. */
  void markEnded(String runId) {
    try {
      Files.deleteIfExists(path(runId, Kind.LIVE));
      Files.move(path(runId, Kind.ENDING), path(runId, Kind.ENDED), ATOMIC_MOVE);
    } catch (IOException e) {
      troubles.add("Could not write in " + directory + ": " + e + ".");
    }
  }

  /** Deletes the oldest memos of runs that are no longer here. */
  void expire(Set<String> presentRunIds, long nowNanos) throws IOException {
    for (var oldestFirst = usedNanosByRun.entrySet().iterator(); oldestFirst.hasNext(); ) {
      Map.Entry<String, Long> used = oldestFirst.next();
      boolean crowded = usedNanosByRun.size() > presentRunIds.size() + MAX_IDLE_RUNS;
      if (!crowded && nowNanos - used.getValue() < KEPT_FOR.toNanos()) {
        return;
      }
      String runId = used.getKey();
      if (!presentRunIds.contains(runId)) {
        oldestFirst.remove();
        for (Kind kind : Kind.values()) {
          Files.deleteIfExists(path(runId, kind));
        }
      }
    }
  }

  private Path path(String runId, Kind kind) {
    return directory.resolve(runId + "." + kind.name().toLowerCase(Locale.ROOT));
  }
}
