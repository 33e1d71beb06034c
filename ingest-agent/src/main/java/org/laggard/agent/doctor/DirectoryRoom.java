package org.laggard.agent.doctor;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.laggard.agent.files.RankFile;
import org.laggard.schemas.Units;

/** Checks that ranks find room in the directory, by the limits in {@code common/room.c}. */
record DirectoryRoom(Path directory, InstalledPrograms programs) {
  private static final int MOST_FILES = 128 << 10;
  private static final long MOST_BYTES = 1 << 30;
  private static final long AMPLE_SPACE_BYTES = 256 << 20;
  private static final Duration LOSS_SHOWN_FOR = Duration.ofDays(1);
  private static final Pattern KIBIBYTES = Pattern.compile("(?m)^(\\d{1,15})\t");

  Check check(FileStore store) throws IOException {
    long spareBytes =
        store.getUsableSpace() - Math.min(store.getTotalSpace() / 10, AMPLE_SPACE_BYTES);
    long ranks = Math.max(0, spareBytes) / RankFile.BYTES;
    if (ranks < Runtime.getRuntime().availableProcessors()) {
      return Check.fail(
          "directory",
          directory + " has room for only " + Units.count(ranks, "rank") + ".",
          "Free some space there, or enlarge the file system: a running rank takes 252 KiB.");
    }
    if (files() >= MOST_FILES || bytesTaken() >= MOST_BYTES) {
      return Check.fail(
          "directory",
          directory + " holds as much as it may, so new jobs go unrecorded.",
          "Start the agent, which reports the jobs there and deletes their files.");
    }
    Duration sinceLoss = Duration.between(latestLoss(), Instant.now());
    if (sinceLoss.compareTo(LOSS_SHOWN_FOR) < 0) {
      return Check.warn(
          "directory",
          "A job went unrecorded, in part or whole, %s ago, as it could not write in %s."
              .formatted(Units.seconds((double) Math.max(0, sinceLoss.toSeconds())), directory),
          "Keep the agent running, and see that jobs have no low 'ulimit -f'.");
    }
    String free = Units.bytes((double) store.getUsableSpace());
    return Check.ok("directory", directory + " is writable, with " + free + " free.");
  }

  private long files() throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.limit(MOST_FILES).count();
    }
  }

  /** Finished ranks' files have holes, which Java cannot see. */
  private long bytesTaken() {
    Matcher total =
        KIBIBYTES.matcher(programs.output(List.of("du", "-skS", directory + "/"), Map.of()));
    return total.find() ? Long.parseLong(total.group(1)) << 10 : 0;
  }

  private Instant latestLoss() throws IOException {
    Instant latest = Instant.EPOCH;
    try (DirectoryStream<Path> notes = Files.newDirectoryStream(directory, ".unrecorded-*")) {
      for (Path note : notes) {
        Instant touched = Files.getLastModifiedTime(note, NOFOLLOW_LINKS).toInstant();
        latest = touched.isAfter(latest) ? touched : latest;
      }
    }
    return latest;
  }
}
