package org.laggard.server.http;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.laggard.schemas.PrivateFiles;
import org.laggard.schemas.UserError;
import org.laggard.schemas.UserFiles;

/** Secrets of one word, each in a file. */
public final class Tokens {
  private static final int SHORTEST = 8;
  private static final int RANDOM_BYTES = 24;

  private Tokens() {}

  public static String random() {
    byte[] random = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  public static String read(Path file) {
    String token = UserFiles.read(file).strip();
    if (token.length() < SHORTEST || !token.matches("\\p{Graph}+")) {
      throw UserError.usage(
          "%s must hold one word of at least %d ASCII characters; make one with 'openssl rand -hex 24'."
              .formatted(file, SHORTEST));
    }
    return token;
  }

  /** Writes a token that only this user can read, unless the file is there. Returns the file. */
  public static Path makeIfMissing(Path file) {
    try {
      return Files.exists(file) ? file : PrivateFiles.write(file, random() + "\n");
    } catch (IOException e) {
      throw UserError.failed("Cannot write " + file + ": " + UserFiles.cause(e) + ".");
    }
  }
}
