package org.laggard.server.pages;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Parameters;
import org.laggard.report.content.Links;

/** Links to the rows before and after those shown; null where there are none. */
public record Paging(@Nullable String previous, @Nullable String next) {
  static final int ROWS = 100;

  static int offset(Map<String, String> query) {
    return Parameters.number(query, "offset", 0, 0, Integer.MAX_VALUE - ROWS);
  }

  static Paging of(String path, Map<String, String> query, boolean more) {
    int offset = offset(query);
    return new Paging(
        offset == 0 ? null : link(path, query, Math.max(0, offset - ROWS)),
        more ? link(path, query, offset + ROWS) : null);
  }

  private static String link(String path, Map<String, String> query, int offset) {
    Map<String, String> parameters = new TreeMap<>(query);
    parameters.put("offset", Integer.toString(offset));
    return Links.withQuery(path, parameters);
  }
}
