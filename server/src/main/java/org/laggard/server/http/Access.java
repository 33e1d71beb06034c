package org.laggard.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.ForbiddenResponse;
import io.javalin.http.UnauthorizedResponse;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Who may ask what. Reading takes the reader's token, if one is set. A change silences alerts, and
 * every user of a login node can reach its loopback, so changes always take the operator's token.
 */
final class Access {
  private static final Pattern PROBE = Pattern.compile("/+(ready|healthy)/*");
  private static final Pattern LOCAL_NAME = Pattern.compile("localhost|[\\d.]+|\\[.*]");

  private final HttpSettings settings;
  private final Path operatorFile;
  private final String operatorToken;
  private final @Nullable String readerToken;

  /** Makes the operator's token if there is none yet. */
  Access(HttpSettings settings, Path operatorFile) {
    this.settings = settings;
    this.operatorFile = operatorFile.toAbsolutePath();
    this.readerToken = settings.tokenFile() == null ? null : Tokens.read(settings.tokenFile());
    this.operatorToken = Tokens.read(Tokens.makeIfMissing(operatorFile));
  }

  void check(
      String path, boolean onlyReads, @Nullable String authorization, @Nullable String hostHeader) {
    String shown = token(authorization);
    if (PROBE.matcher(path).matches() || isSame(shown, operatorToken)) {
      return;
    }
    if (readerToken != null && !isSame(shown, readerToken)) {
      throw new UnauthorizedResponse(
          (shown.isEmpty() ? "This server needs a token" : "This token is not the server's")
              + "; set LAGGARD_TOKEN, or give it to a browser as the password.");
    }
    if (readerToken == null && !settings.open() && hostHeader != null) {
      checkName(hostHeader.replaceFirst(":\\d+$", "").toLowerCase(Locale.ROOT));
    }
    if (!onlyReads) {
      throw new ForbiddenResponse(
          "Only an operator may do this; set LAGGARD_TOKEN to the content of %s on the server."
              .formatted(operatorFile));
    }
  }

  boolean isOperator(@Nullable String authorization) {
    return isSame(token(authorization), operatorToken);
  }

  /** A web page from elsewhere could point its own name at loopback, and read through a browser. */
  private void checkName(String name) {
    if (!LOCAL_NAME.matcher(name).matches()
        && !name.equalsIgnoreCase(settings.listen().getHostString())
        && (settings.publicUrl() == null
            || !name.equalsIgnoreCase(settings.publicUrl().getHost()))) {
      throw new ForbiddenResponse(
          "This server does not go by '" + name + "'; behind a proxy, start it with --url.");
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
}
