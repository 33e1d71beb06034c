package org.laggard.bench.views;

import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Page;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import org.laggard.agent.support.Command;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;

/**
 * A real oauth2-proxy, set up as the manual says, before an OpenID provider that takes anyone's
 * word.
 */
final class SignInProxy implements AutoCloseable {
  static final Path PROGRAM =
      Path.of(System.getProperty("user.home"), ".cache/laggard/oauth2-proxy/bin/oauth2-proxy");

  private static final String FORM =
      """
      <!DOCTYPE html>
      <title>Sign in</title>
      <form method="post"><input name="username" value="f81d4fae"><input name="claims"><button>Sign in</button></form>
      """;

  private final MockOAuth2Server provider;
  private final Command.Running proxy;
  private final String listen = Ports.text(Ports.free());

  SignInProxy(Path folder, URI server, String secret) throws IOException {
    Path form = Files.writeString(folder.resolve("sign-in.html"), FORM);
    provider =
        new MockOAuth2Server(
            OAuth2Config.Companion.fromJson(
                "{\"interactiveLogin\": true, \"loginPagePath\": \"" + form + "\"}"));
    provider.start(InetAddress.getLoopbackAddress(), 0);
    proxy =
        Command.of(
                PROGRAM,
                "--http-address=" + listen,
                "--upstream=" + server,
                "--redirect-url=" + origin() + "/oauth2/callback")
            .args(
                "--provider=oidc",
                "--oidc-issuer-url=" + provider.issuerUrl("centre"),
                "--client-id=laggard",
                "--client-secret=none")
            .args(
                "--cookie-secret=0123456789abcdef",
                "--cookie-secure=false",
                "--email-domain=*",
                "--skip-provider-button")
            .args(
                "--oidc-email-claim=preferred_username",
                "--prefer-email-to-user",
                "--pass-basic-auth")
            .env("OAUTH2_PROXY_BASIC_AUTH_PASSWORD", secret)
            .start();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> Stack.fetch(URI.create(origin() + "/ping")).isPresent());
  }

  String origin() {
    return "http://" + listen;
  }

  /** In a browser window with no cookies of any other. */
  Page signIn(Chromium browser, String user, String path) {
    Page page = browser.open(origin(), path);
    page.fill("[name=claims]", "{\"preferred_username\": \"" + user + "\"}");
    page.click("button");
    page.waitForURL(origin() + path);
    return page;
  }

  @Override
  public void close() {
    proxy.close();
    provider.shutdown();
  }
}
