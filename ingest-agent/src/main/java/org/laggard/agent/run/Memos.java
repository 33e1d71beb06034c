package org.laggard.agent.run;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.agent.Complaints;
import org.laggard.schemas.Codec;
import org.laggard.schemas.RunSample;
import org.laggard.schemas.Sample;

/**
 * Notes on runs that outlast the agent's process, kept beside the probe's files.
 *
 * <p>While a run lives, its memo holds what no probe file does: the kernel's figures for ranks that
 * have gone, and how many records were dropped. When it ends, a memo of its totals and of the files
 * they came from is written before any is deleted. So a crash among the deletions cannot shrink the
 * totals, and files that turn up later are added to them.
 */
final class Memos {
  static final Duration KEPT_FOR = Duration.ofMinutes(10);
  private static final int MAX_IDLE_RUNS = 128;
  private static final int VERSION = 1;

  enum Kind {
    LIVE,
    ENDED
  }

  record Memo(RunSample sample, Set<String> fileNames) {}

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
    if (!usedNanosByRun.containsKey(runId)) {
      return null;
    }
    try (var in =
        new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(path(runId, kind))))) {
      if (in.readInt() != VERSION) {
        throw new IOException("its version is unknown");
      }
      var names = new HashSet<String>();
      for (int left = in.readInt(); left > 0; left--) {
        names.add(in.readUTF());
      }
      Object body = Codec.decode(in.readAllBytes(), Sample.class).getBody();
      return body instanceof RunSample sample ? new Memo(sample, names) : null;
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException | Codec.UndecodableException e) {
      troubles.add("Could not read " + path(runId, kind) + ": " + e + ".");
      return null;
    }
  }

  void write(Kind kind, RunSample sample, List<String> fileNames, long nowNanos) {
    String runId = sample.getIdentity().getRunId();
    usedNanosByRun.remove(runId);
    usedNanosByRun.put(runId, nowNanos);
    Path draft = directory.resolve("draft");
    try {
      try (var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
        out.writeInt(VERSION);
        out.writeInt(fileNames.size());
        for (String name : fileNames) {
          out.writeUTF(name);
        }
        out.write(Codec.encode(new Sample("", "", 0L, 0L, 0L, 0L, 0L, 0, sample)));
      }
      Files.move(draft, path(runId, kind), ATOMIC_MOVE);
      if (kind == Kind.ENDED) {
        Files.deleteIfExists(path(runId, Kind.LIVE));
      }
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
    return directory.resolve(runId + (kind == Kind.LIVE ? ".live" : ".ended"));
  }
}
