package org.laggard.flink.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.apache.flink.util.FileUtils;

/** One job's checkpoints in a local directory, where no high-availability service keeps track. */
final class Checkpoints {
  private static final String PREFIX = "chk-";

  private Checkpoints() {}

  /** Settings that write checkpoints to {@code directory}, and resume from the latest there. */
  static Configuration in(Path directory) throws IOException {
    var settings = new Configuration();
    settings.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, location(directory));
    settings.set(CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR, false);
    settings.set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.CLAIM);
    keepLatest(directory)
        .ifPresent(latest -> settings.set(StateRecoveryOptions.SAVEPOINT_PATH, location(latest)));
    return settings;
  }

  /** Deletes what a killed process left behind: checkpoints half written, or already replaced. */
  static Optional<Path> keepLatest(Path directory) throws IOException {
    List<Path> all;
    try (Stream<Path> entries = Files.list(Files.createDirectories(directory))) {
      all = entries.filter(entry -> name(entry).matches(PREFIX + "\\d{1,18}")).toList();
    }
    // Flink renames _metadata into place last.
    Optional<Path> latest =
        all.stream()
            .filter(checkpoint -> Files.exists(checkpoint.resolve("_metadata")))
            .max(Comparator.comparingLong(Checkpoints::number));
    for (Path checkpoint : all) {
      if (!latest.equals(Optional.of(checkpoint))) {
        FileUtils.deleteDirectory(checkpoint.toFile());
      }
    }
    return latest;
  }

  private static long number(Path checkpoint) {
    return Long.parseLong(name(checkpoint).substring(PREFIX.length()));
  }

  private static String name(Path path) {
    return path.getFileName().toString();
  }

  // Not a URI: Flink would take the escape of a space literally.
  private static String location(Path path) {
    return "file://" + path.toAbsolutePath();
  }
}
