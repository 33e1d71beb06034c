package org.laggard.server.pages;

import java.util.List;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.laggard.alerts.monitoring.MonitoringFiles;
import org.laggard.schemas.Resources;
import org.laggard.server.http.Handler;
import org.laggard.server.http.HttpError;
import org.laggard.server.http.Request;
import org.laggard.server.http.Response;

/** {@code /runbooks}: one page for each alert, under its name, so that links need no internet. */
public final class RunbookPages implements Handler {
  private static final String PAGE =
      """
      <!doctype html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>%1$s · laggard</title>
      <link rel="stylesheet" href="%2$sassets/pages.css">
      <style>
      main { max-width: 56rem; }
      pre { margin: 0; padding: 0.6rem; overflow-x: auto; background: var(--page); }
      th, td { white-space: normal; }
      </style>
      <main>
      <p><a href="%2$s">laggard</a> / <a href="%2$srunbooks">runbooks</a></p>
      <section>%3$s</section>
      </main>
      </html>
      """;

  private final List<String> alerts = MonitoringFiles.alerts();

  @Override
  public Response handle(Request request) {
    if (request.path().size() == 1) {
      var index = new StringBuilder("# Runbooks\n");
      alerts.forEach(alert -> index.append("- [%s](runbooks/%s)\n".formatted(alert, alert)));
      return page("Runbooks", "./", index.toString());
    }
    String alert = request.path().get(1);
    if (!alerts.contains(alert)) {
      throw new HttpError(404, "There is no such alert; /runbooks lists them.");
    }
    return page(alert, "../", Resources.text("alerts/monitoring/runbooks/" + alert + ".md"));
  }

  private static Response page(String title, String root, String markdown) {
    List<Extension> tables = List.of(TablesExtension.create());
    String html =
        HtmlRenderer.builder()
            .extensions(tables)
            .build()
            .render(Parser.builder().extensions(tables).build().parse(markdown));
    return Response.html(200, PAGE.formatted(title, root, html));
  }
}
