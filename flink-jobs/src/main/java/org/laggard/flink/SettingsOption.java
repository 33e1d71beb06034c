package org.laggard.flink;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.config.SettingsFile;
import org.laggard.analysis.model.Settings;
import org.laggard.schemas.UserFiles;
import picocli.CommandLine.Option;

/** The option {@code --config}. */
public final class SettingsOption {

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The detectors' thresholds, in TOML.")
  private @Nullable Path file;

  public Settings load() {
    return file == null ? Settings.defaults() : SettingsFile.parse(UserFiles.read(file));
  }
}
