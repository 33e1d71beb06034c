package org.laggard.alerts.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.alerts.files.UserFiles;
import org.laggard.schemas.UserError;

/**
 * Who may ask what. Reading takes the reader's token, if one is set. A change silences alerts, and
 * every user of a login node can reach its loopback, so changes always take the operator's token.
 */
final class Access {
  private static final int SHORTEST_TOKEN = 8;
  private static final Set<List<String>> PROBES = Set.of(List.of("ready"), List.of("healthy"));
  private static final Pattern LOCAL_NAME = Pattern.compile("localhost|[\\d.]+|\\[.*]");

  private final HttpSettings settings;
  private final Path operatorFile;
  private final String operatorToken;
  private final @Nullable String readerToken;

  /** Makes the operator's token if there is none yet. */
  Access(HttpSettings settings, Path operatorFile) {
    this.settings = settings;
    this.operatorFile = operatorFile.toAbsolutePath();
    this.readerToken = settings.tokenFile() == null ? null : readToken(settings.tokenFile());
    if (!Files.exists(operatorFile)) {
      writeToken(operatorFile);
    }
    this.operatorToken = readToken(operatorFile);
  }

  void check(Request request, @Nullable String authorization, @Nullable String hostHeader) {
    String shown = token(authorization);
    if (PROBES.contains(request.path()) || isSame(shown, operatorToken)) {
      return;
    }
    if (readerToken != null && !isSame(shown, readerToken)) {
      throw new HttpError(
          401,
          (shown.isEmpty() ? "This server needs a token" : "This token is not the server's")
              + "; set LAGGARD_TOKEN, or give it to a browser as the password.");
    }
    if (readerToken == null && !settings.open() && hostHeader != null) {
      checkName(hostHeader.replaceFirst(":\\d+$", "").toLowerCase(Locale.ROOT));
    }
    if (!request.method().equals("GET")) {
      throw new HttpError(
          403,
          "Only an operator may do this; set LAGGARD_TOKEN to the content of %s on the server."
              .formatted(operatorFile));
    }
  }

  /** A web page from elsewhere could point its own name at loopback, and read through a browser. */
  private void checkName(String name) {
    if (!LOCAL_NAME.matcher(name).matches()
        && !name.equalsIgnoreCase(settings.listen().getHostString())
        && (settings.publicUrl() == null
            || !name.equalsIgnoreCase(settings.publicUrl().getHost()))) {
      throw new HttpError(
          403, "This server does not go by '" + name + "'; behind a proxy, start it with --url.");
    }
  }

  /** A bearer token, or the password of basic authentication under any user's name. */
  private static String token(@Nullable String authorization) {
    String[] parts = authorization == null ? new String[0] : authorization.split(" +", 2);
    if (parts.length < 2) {
      return "";
    }
    if (!parts[0].equalsIgnoreCase("Basic")) {
      return parts[1];
    }
    try {
      String pair = new String(Base64.getDecoder().decode(parts[1]), UTF_8);
      return pair.substring(pair.indexOf(':') + 1);
    } catch (IllegalArgumentException notBase64) {
      return "";
    }
  }

  private static boolean isSame(String shown, String token) {
    return MessageDigest.isEqual(shown.getBytes(UTF_8), token.getBytes(UTF_8));
  }

  private static String readToken(Path file) {
    String token = UserFiles.read(file).strip();
    if (token.length() < SHORTEST_TOKEN || !token.matches("\\p{Graph}+")) {
      throw UserError.usage(
          "%s must hold one word of at least %d ASCII characters; make one with 'openssl rand -hex 24'."
              .formatted(file, SHORTEST_TOKEN));
    }
    return token;
  }

  private static void writeToken(Path file) {
    byte[] random = new byte[24];
    new SecureRandom().nextBytes(random);
    try {
      Path partial =
          Files.createTempFile(
              file.toAbsolutePath().getParent(),
              "token",
              null,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      Files.writeString(partial, HexFormat.of().formatHex(random) + "\n");
      Files.move(partial, file);
    } catch (IOException e) {
      throw UserError.failed("Cannot write " + file + ": " + UserFiles.cause(e) + ".");
    }
  }
}
