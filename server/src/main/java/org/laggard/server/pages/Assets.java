package org.laggard.server.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.Optional;
import org.laggard.schemas.Resources;
import org.laggard.server.http.Response;

/** The few files that pages load. Nothing comes from another server. */
public final class Assets {
  private static final Map<String, String> CONTENT_TYPES =
      Map.of(
          "pages.css", "text/css; charset=utf-8",
          "charts.css", "text/css; charset=utf-8",
          "live.js", "text/javascript; charset=utf-8",
          "icon.svg", "image/svg+xml");

  private Assets() {}

  /** For a page that has to carry them itself. */
  public static String styles() {
    return read("pages.css") + read("charts.css");
  }

  static Optional<Response> response(String name) {
    return Optional.ofNullable(CONTENT_TYPES.get(name))
        .map(
            type ->
                Response.of(200, type, read(name).getBytes(UTF_8))
                    .withHeader("Cache-Control", "max-age=600"));
  }

  private static String read(String name) {
    return Resources.text("server/pages/" + name);
  }
}
