package org.laggard.report.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Map;
import java.util.stream.Collectors;

/** Addresses of pages, relative to the server's root. */
public final class Links {
  private Links() {}

  public static String job(String runId) {
    return "jobs/" + encode(runId);
  }

  /** The batch job that a run is part of. */
  public static String batch(String runId) {
    return "batches/" + encode(runId);
  }

  public static String node(String host) {
    return "nodes/" + encode(host);
  }

  static Cell nodeCell(String host) {
    return Cell.of(host).linked(node(host));
  }

  /** The path with the parameters, in the map's order. */
  public static String withQuery(String path, Map<String, String> parameters) {
    return parameters.isEmpty()
        ? path
        : parameters.entrySet().stream()
            .map(parameter -> parameter.getKey() + "=" + encode(parameter.getValue()))
            .collect(Collectors.joining("&", path + "?", ""));
  }

  /** Good for a segment of a path as well as for a parameter. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
