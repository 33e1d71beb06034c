package org.laggard.flink;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.config.SettingsFile;
import org.laggard.analysis.model.Settings;
import org.laggard.schemas.KafkaSettings;
import org.laggard.schemas.UserError;
import picocli.CommandLine.Option;

/** The option {@code --config}. */
public final class SettingsOption {
  private static final long MAX_BYTES = 1 << 20;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The detectors' thresholds, in TOML.")
  private @Nullable Path file;

  public Settings load() {
    if (file == null) {
      return Settings.defaults();
    }
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw unreadable(file, "it is larger than 1 MiB");
      }
      return SettingsFile.parse(Files.readString(file));
    } catch (CharacterCodingException e) {
      throw unreadable(file, "it is not UTF-8 text");
    } catch (IOException e) {
      throw unreadable(file, KafkaSettings.causeOf(e));
    }
  }

  private static UserError unreadable(Path file, String cause) {
    return UserError.usage("Cannot read the configuration " + file + ": " + cause + ".");
  }
}
