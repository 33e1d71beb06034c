package org.laggard.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.ForbiddenResponse;
import io.javalin.http.UnauthorizedResponse;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Share;
import org.laggard.schemas.UserError;
import org.laggard.schemas.net.Munge;

/**
 * Who is asking. A token opens everything to reading, and a user who is proved to be one sees their
 * share. A change silences alerts, and a browser can be led to make one, so changes always take the
 * operator's token.
 */
final class Access {
  private static final Pattern LOCAL_NAME = Pattern.compile("localhost|[\\d.]+|\\[.*]");

  /** An Authorization header. A bearer token has no user. */
  private record Credentials(String scheme, String user, String secret) {
    static Credentials of(@Nullable String header) {
      String[] parts = header == null ? new String[0] : header.split(" +", 2);
      if (parts.length < 2) {
        return new Credentials("", "", "");
      }
      if (!parts[0].equalsIgnoreCase("Basic")) {
        return new Credentials(parts[0], "", parts[1]);
      }
      try {
        String pair = new String(Base64.getDecoder().decode(parts[1]), UTF_8);
        int colon = pair.indexOf(':');
        return new Credentials(
            parts[0], pair.substring(0, Math.max(0, colon)), pair.substring(colon + 1));
      } catch (IllegalArgumentException notBase64) {
        return new Credentials("", "", "");
      }
    }

    boolean hold(@Nullable String token) {
      return token != null && MessageDigest.isEqual(secret.getBytes(UTF_8), token.getBytes(UTF_8));
    }
  }

  private final HttpSettings settings;
  final Users users;
  private final Path operatorFile;
  private final String operatorToken;
  private final @Nullable String readerToken;
  private final @Nullable String proxySecret;

  /** Makes the operator's token if there is none yet. */
  Access(HttpSettings settings, Path operatorFile) {
    this.settings = settings;
    this.users = new Users(settings.people().staff());
    this.operatorFile = operatorFile.toAbsolutePath();
    this.readerToken = settings.tokenFile() == null ? null : Tokens.read(settings.tokenFile());
    this.operatorToken = Tokens.read(Tokens.makeIfMissing(operatorFile));
    Path secretFile = settings.people().proxySecretFile();
    this.proxySecret = secretFile == null ? null : Tokens.read(secretFile);
    if (proxySecret != null
        && (proxySecret.equals(readerToken) || proxySecret.equals(operatorToken))) {
      throw UserError.usage(
          "--proxy-secret-file must hold another secret than the tokens, or its users would see everything.");
    }
  }

  /** {@code localUid} is that of the other end, if the connection is within this host. */
  Caller identify(
      @Nullable String authorization,
      @Nullable String hostHeader,
      Supplier<Optional<String>> localUid) {
    Credentials shown = Credentials.of(authorization);
    if (shown.hold(operatorToken)) {
      return new Caller(
          localUid.get().map(uid -> users.withUid(uid, true).user()).orElse(null),
          Share.OPERATOR,
          true);
    } else if (shown.hold(readerToken) || settings.open()) {
      return new Caller(null, Share.STAFF, true);
    } else if (shown.hold(proxySecret)) {
      return users.named(shown.user());
    } else if (shown.scheme().equals(Munge.SCHEME)) {
      String refusal =
          "The server's MUNGE does not accept your credential; ask its operator, or set LAGGARD_TOKEN.";
      return users.withUid(
          Munge.uidIn(shown.secret()).orElseThrow(() -> new UnauthorizedResponse(refusal)), false);
    } else if (readerToken != null) {
      throw needsToken(
          shown.secret().isEmpty()
              ? "This server needs a token"
              : "This token is not the server's");
    } else if (proxySecret != null && !shown.user().isEmpty()) {
      // Or every user of a proxy with a wrong secret would pass for the proxy's own user.
      throw new ForbiddenResponse("The proxy's secret is not that of --proxy-secret-file.");
    }
    if (hostHeader != null) {
      checkName(hostHeader.replaceFirst(":\\d+$", "").toLowerCase(Locale.ROOT));
    }
    return users.withUid(
        localUid
            .get()
            .orElseThrow(
                () ->
                    new ForbiddenResponse(
                        "The kernel does not say whose connection this is; start the server with --token-file or --open.")),
        true);
  }

  void check(Caller caller, boolean changes, boolean scrapes) {
    if (scrapes && !caller.mayScrape()) {
      throw needsToken("The metrics need a token");
    }
    if (changes && !caller.isOperator()) {
      throw new ForbiddenResponse(
          "Only an operator may do this; set LAGGARD_TOKEN to the content of %s on the server."
              .formatted(operatorFile));
    }
  }

  private static UnauthorizedResponse needsToken(String why) {
    return new UnauthorizedResponse(
        why + "; set LAGGARD_TOKEN, or give it to a browser as the password.");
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
}
