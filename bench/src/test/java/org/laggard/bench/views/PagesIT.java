package org.laggard.bench.views;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.cli.server.ServerOptions;
import org.laggard.report.content.Links;
import org.laggard.schemas.RunSnapshot;
import org.laggard.schemas.RunState;
import org.laggard.server.http.HttpListener;
import org.laggard.server.http.HttpSettings;
import org.laggard.server.ledger.Ledger;

/** The pages in Chromium, served from a real ledger that holds a made-up cluster. */
class PagesIT {
  private static Chromium chromium;

  private final MadeUpCluster cluster = new MadeUpCluster();
  private Ledger ledger;
  private HttpListener listener;
  private Page page;

  @BeforeAll
  static void startBrowser() {
    chromium = new Chromium();
  }

  @AfterAll
  static void stopBrowser() {
    chromium.close();
  }

  @BeforeEach
  void serve(@TempDir Path folder) {
    ledger = new Ledger(folder, Clock.systemUTC(), ServerOptions.LATE_RECORDS);
    listener = new HttpListener(HttpSettings.loopback(0), folder.resolve("token"));
    LedgerSite.serve(ledger, listener);
    page = chromium.open(listener.localUrl().toString(), "/");
  }

  @AfterEach
  void stop() {
    page.close();
    listener.close();
    ledger.close();
    assertThat(chromium.misdeeds()).isEmpty();
  }

  @Test
  void emptyPagesSayWhyAndWhatToDo() {
    assertThat(page.locator("main")).containsText("Start one with laggard run");
    assertThat(page.locator("#verdict")).containsText("Too little data");
    Chromium.screenshot(page, "empty");
    assertThat(visit("/nodes")).containsText("No node has reported yet");
    assertThat(visit("/capacity")).containsText("No core-hours were recorded");
    assertThat(visit("/jobs?user=nobody")).containsText("No job matches");
    assertThat(visit("/jobs/nosuch")).containsText("No job is known as \"nosuch\"");
    assertThat(visit("/capacity?from=soon")).containsText("such as 2026-03-01");
  }

  @Test
  void everyPagePassesAnAccessibilityAuditAndFitsAPhone() {
    fill();
    for (String path :
        new String[] {"", "jobs", "jobs/climate", "nodes/n091", "capacity", "compare?b=wrf"}) {
      visit("/" + path);
      Chromium.audit(page, path.isEmpty() ? "cluster" : path.replaceAll("\\W+", "-"));
      page.setViewportSize(390, 800);
      assertThat(page.evaluate("document.documentElement.scrollWidth")).as(path).isEqualTo(390);
      assertThat(
              page.evaluate(
                  "[...document.querySelectorAll('.scroll:not(:has(.launch))')].filter(box => box.scrollWidth > box.clientWidth).length"))
          .as("tables that hide columns in " + path)
          .isEqualTo(0);
      Chromium.screenshot(page, "phone-" + path.replaceAll("\\W+", "-"));
      page.setViewportSize(1200, 800);
    }
  }

  @Test
  void oneSlowRankInTenThousandIsReachedWithTheKeyboardAlone() {
    fill();
    visit("/");
    follow(MadeUpCluster.BIG_JOB, "/jobs/big-run$");
    assertThat(page.locator("#heat-map")).containsText("The busiest row is ranks 7300–7399");
    assertThat(page.locator("#ranks tbody tr").first()).containsText("7342");

    follow("7200–7599", "firstRank=7200");
    follow("7328–7343", "firstRank=7328");

    assertThat(page.locator("#heat-map")).containsText("The busiest row is rank 7342 on n091");
    Chromium.screenshot(page, "zoomed");
  }

  @Test
  void namesStayTextAndAFilteredViewIsItsAddress() {
    fill();
    ledger.write(batch -> batch.add(cluster.newcomer(MadeUpCluster.HOSTILE)));
    String name = Links.encode(MadeUpCluster.HOSTILE);
    for (String path : new String[] {"/", "/jobs?job=" + name, "/jobs/" + name, "/capacity"}) {
      assertThat(visit(path)).containsText("=<img src=x onerror=alert(1)>");
      assertThat(page.locator("img")).hasCount(0);
    }

    visit("/jobs?days=7");
    page.getByLabel("Application").fill("lmp");
    page.keyboard().press("Enter");
    page.waitForURL(Pattern.compile("application=lmp"));

    assertThat(page.locator("tbody a").allInnerTexts()).isNotEmpty().containsOnly("lmp");
    Chromium.audit(page, "jobs");
  }

  @Test
  void aPageUpdatesItselfKeepsTheFocusAndSaysWhenTheServerIsGone() {
    fill();
    Locator link = visit("/").locator("#running-jobs-worst-first a").first();
    link.focus();

    ledger.write(batch -> batch.add(cluster.newcomer("latecomer")));
    page.getByText("latecomer").waitFor();
    assertThat(link).isFocused();

    listener.close();
    page.getByText("The server does not answer").waitFor();
    assertThat(page.getByText("latecomer")).isVisible();
  }

  @Test
  void aJobsPageStaysOnItsRunAndCatchesUpOnceTextIsNoLongerSelected() {
    fill();
    visit("/jobs/" + MadeUpCluster.BIG_JOB);
    assertThat(page.locator("#heat-map .legend")).containsText("straggler began");
    page.getByLabel("From rank").fill("72");
    page.locator("#verdict h2").selectText();
    page.getByText("Not updated while text is selected").waitFor();
    String asOf = page.locator("#as-of").innerText();

    RunSnapshot ended = (RunSnapshot) cluster.records().get(0);
    ended.setVersion(2);
    ended.getReport().setState(RunState.FAILED);
    ledger.write(
        batch -> List.of(ended, cluster.newcomer(MadeUpCluster.BIG_JOB)).forEach(batch::add));
    page.waitForResponse(response -> response.text().contains("Failed"), () -> {});
    assertThat(page.locator("#verdict")).containsText("Held back");
    assertThat(page.locator("#as-of")).hasText(asOf);

    page.evaluate("getSelection().removeAllRanges()");
    page.getByText("newer run of this name").waitFor();
    assertThat(page.locator("#verdict")).containsText("Failed");
    assertThat(page.getByLabel("From rank")).hasValue("72");
    assertThat(page.url()).endsWith("/jobs/big-run");
  }

  @Test
  void twoRunsAreChosenByClickingAndToldApart() {
    fill();
    visit("/jobs").getByText("Compare two runs").click();
    page.locator("#choose-a-run").getByText("wrf").first().click();
    page.locator("#choose-the-run-to-set-beside-it").getByText("wrf").last().click();
    page.waitForURL(Pattern.compile("&a="));

    assertThat(page.locator("#verdict"))
        .containsText(Pattern.compile("B \\(wrf, run old-\\d+\\).*A \\(wrf, run old-\\d+\\)"));
  }

  @Test
  void linksLeadToARunbookARetiredHostTheWorstJobsAndACsv() {
    fill();
    visit("/jobs/big-run")
        .getByText("Runbook", new Locator.GetByTextOptions().setExact(true))
        .click();
    assertThat(page.locator("h1")).hasText("MpiStraggler");

    ledger.write(batch -> batch.setDrained(List.of("n091"), "grace"));
    assertThat(visit("/nodes/n091")).containsText("Holding a job back, and drained");
    ledger.write(batch -> batch.retire("n091", "grace"));
    assertThat(visit("/nodes/n091"))
        .containsText(Pattern.compile("Not reporting.*climate.*retired\\s*grace", Pattern.DOTALL));

    String csv = visit("/capacity").getByText("CSV by group").getAttribute("href");
    assertThat(page.request().get(listener.localUrl() + "/" + csv).text())
        .startsWith("application,runs,");
    page.locator("#who-could-gain-most-in-core-hours").getByText("lmp").click();
    assertThat(page.locator("main")).containsText("1 to 27 of 27 jobs");
  }

  private void fill() {
    ledger.write(batch -> cluster.records().forEach(batch::add));
  }

  private Locator visit(String path) {
    page.navigate(listener.localUrl() + path);
    return page.locator("main");
  }

  /** Tabs to the link with this text, and presses Enter. */
  private void follow(String text, String address) {
    for (int presses = 0;
        !text.equals(page.evaluate("document.activeElement.innerText"));
        presses++) {
      assertThat(presses).as("presses of Tab on the way to " + text).isLessThan(60);
      page.keyboard().press("Tab");
    }
    page.keyboard().press("Enter");
    page.waitForURL(Pattern.compile(address));
  }
}
