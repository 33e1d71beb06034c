package org.laggard.server.pages;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What surrounds a page's own content.
 *
 * @param root the way from this page to the server's root, so that it works behind any prefix; null
 *     in a file, which has no links and carries its own styles
 * @param tab the first segment of the page's path
 * @param onlyUser the one whose jobs are shown, unless everyone's are
 * @param problem why what the page shows may be stale
 */
public record Frame(
    @Nullable String root,
    String tab,
    Instant now,
    @Nullable String problem,
    @Nullable String onlyUser) {
  static Frame ofFile(Instant now) {
    return new Frame(null, "", now, null, null);
  }

  public boolean served() {
    return root != null;
  }

  public String href(String link) {
    return root + link;
  }
}
