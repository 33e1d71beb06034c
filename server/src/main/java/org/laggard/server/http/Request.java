package org.laggard.server.http;

import java.util.List;
import java.util.Map;

/**
 * A request, decoded. HEAD arrives as GET.
 *
 * @param path its segments, each of which may hold any character; empty for the root
 * @param query parameters that have a value, so that a form's empty field is no filter
 * @param client the caller's address and program, which tell one scraper from another
 */
public record Request(
    String method, List<String> path, Map<String, String> query, String body, String client) {

  public static Request get(List<String> path, Map<String, String> query) {
    return new Request("GET", path, query, "", "");
  }
}
