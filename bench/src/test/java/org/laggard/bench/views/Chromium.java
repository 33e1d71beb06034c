package org.laggard.bench.views;

import static org.assertj.core.api.Assertions.assertThat;

import com.deque.html.axecore.playwright.AxeBuilder;
import com.deque.html.axecore.results.AxeResults;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.ColorScheme;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.laggard.agent.support.Checkout;

/** The system's Chromium, which notes whatever a page does that it should not. */
final class Chromium implements AutoCloseable {
  private static final double PATIENCE_MILLIS = 90_000;

  private final Playwright playwright =
      Playwright.create(
          new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
  private final Browser browser =
      playwright
          .chromium()
          .launch(
              new BrowserType.LaunchOptions()
                  .setExecutablePath(onPath("chromium"))
                  .setArgs(List.of("--disable-gpu", "--disable-quic")));
  private final List<String> misdeeds = new ArrayList<>();

  /** Anything that the page loads from outside {@code origin} is a misdeed. */
  Page open(String origin, String path) {
    Page page = browser.newPage(new Browser.NewPageOptions().setViewportSize(1200, 800));
    page.setDefaultTimeout(PATIENCE_MILLIS);
    page.onPageError(error -> misdeeds.add("script error: " + error));
    page.onDialog(dialog -> misdeeds.add("dialog: " + dialog.message()));
    page.onConsoleMessage(
        message -> {
          if (message.text().contains("Content Security Policy")) {
            misdeeds.add(message.text());
          }
        });
    page.onRequest(
        request -> {
          if (!request.url().startsWith(origin)) {
            misdeeds.add("loaded " + request.url());
          }
        });
    page.navigate(origin + path);
    return page;
  }

  List<String> misdeeds() {
    return misdeeds;
  }

  /** Audits the page in both colour schemes, leaving screenshots in {@code bench/target/pages}. */
  static void audit(Page page, String name) {
    for (ColorScheme scheme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
      page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
      screenshot(page, scheme == ColorScheme.DARK ? name + "-dark" : name);
      AxeResults results = new AxeBuilder(page).setLegacyMode(true).analyze();
      assertThat(results.getPasses()).as("accessibility rules that were checked").isNotEmpty();
      assertThat(results.getViolations())
          .extracting(rule -> rule.getHelp() + ": " + rule.getNodes().get(0).getHtml())
          .as("%s, %s", name, scheme)
          .isEmpty();
    }
  }

  static void screenshot(Page page, String name) {
    Path file = Checkout.path("bench/target/pages/" + name + ".png");
    page.screenshot(new Page.ScreenshotOptions().setFullPage(true).setPath(file));
  }

  private static Path onPath(String program) {
    return Stream.of(System.getenv("PATH").split(":"))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH"));
  }

  @Override
  public void close() {
    playwright.close();
  }
}
