package org.laggard.schemas;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;

/** Small text files that an operator names, such as settings, tokens and certificates. */
public final class UserFiles {
  private static final long MAX_BYTES = 1 << 20;

  private UserFiles() {}

  public static String read(Path file) {
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw UserError.usage("Cannot read " + file + ": it is larger than 1 MiB.");
      }
      // A byte-order mark would join the first key, and so silently turn off a setting.
      return Files.readString(file).replace("\uFEFF", "");
    } catch (IOException e) {
      throw UserError.usage("Cannot read " + file + ": " + cause(e) + ".");
    }
  }

  /** A clause for the end of a sentence. Java's own message is often just the path. */
  public static String cause(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "there is no such file or folder";
    } else if (failure instanceof AccessDeniedException) {
      return "permission is denied";
    } else if (failure instanceof FileAlreadyExistsException inTheWay) {
      return inTheWay.getFile() + " is in the way";
    } else if (failure instanceof CharacterCodingException) {
      return "it is not UTF-8 text";
    } else if (failure instanceof FileSystemException refused && refused.getReason() != null) {
      return refused.getReason();
    }
    return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
  }
}
