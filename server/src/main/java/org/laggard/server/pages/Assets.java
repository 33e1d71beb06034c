package org.laggard.server.pages;

import java.util.Map;
import org.laggard.schemas.Resources;

/** The few files that pages load. Nothing comes from another server. */
public final class Assets {
  static final Map<String, String> CONTENT_TYPES =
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

  static String read(String name) {
    return Resources.text("server/pages/" + name);
  }
}
