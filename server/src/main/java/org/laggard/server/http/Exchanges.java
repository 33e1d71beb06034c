package org.laggard.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the JDK's exchanges into requests and responses. */
final class Exchanges implements HttpHandler {
  private static final Logger LOG = LoggerFactory.getLogger(Exchanges.class);
  private static final Pattern SLASH_AT_END = Pattern.compile("/([^/]+)/$");
  private static final int MAX_BODY_BYTES = 4 << 20;
  private static final int WORTH_COMPRESSING_BYTES = 4096;
  private static final Map<String, String> DEFAULT_HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:",
          "X-Content-Type-Options",
          "nosniff",
          "Cache-Control",
          "no-store",
          "Vary",
          "Accept-Encoding");

  private final Access access;
  private final Handler handler;

  Exchanges(Access access, Handler handler) {
    this.access = access;
    this.handler = handler;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      send(exchange, answer(exchange));
    }
  }

  private Response answer(HttpExchange exchange) throws IOException {
    Headers headers = exchange.getRequestHeaders();
    try {
      access.check(
          request(exchange, ""), headers.getFirst("Authorization"), headers.getFirst("Host"));
      Request request = request(exchange, body(exchange));
      return withoutSlash(exchange.getRequestURI(), request)
          .orElseGet(() -> handler.handle(request));
    } catch (HttpError refusal) {
      return error(refusal.status(), String.valueOf(refusal.getMessage()));
    } catch (RuntimeException e) {
      LOG.error("Cannot answer {}", exchange.getRequestURI(), e);
      return error(500, "The server failed (" + e.getMessage() + "); its log says more.");
    }
  }

  /** Pages link to each other relatively, which a slash at the end of their address would break. */
  private static Optional<Response> withoutSlash(URI uri, Request request) {
    Matcher last = SLASH_AT_END.matcher(uri.getRawPath());
    if (!last.find() || request.path().isEmpty() || request.path().get(0).equals("api")) {
      return Optional.empty();
    }
    String query = uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery();
    return Optional.of(
        new Response(308, Map.of("Location", "../" + last.group(1) + query), new byte[0]));
  }

  private static Response error(int status, String sentence) {
    String json = JsonNodeFactory.instance.objectNode().put("error", sentence).toString();
    Response response = Response.of(status, "application/json", json.getBytes(UTF_8));
    return status == 401
        ? response.withHeader("WWW-Authenticate", "Basic realm=\"laggard\"")
        : response;
  }

  private static Request request(HttpExchange exchange, String body) {
    String method = exchange.getRequestMethod();
    return new Request(
        method.equals("HEAD") ? "GET" : method,
        segments(exchange.getRequestURI().getRawPath()),
        parameters(exchange.getRequestURI().getRawQuery()),
        body,
        exchange.getRemoteAddress().getAddress().getHostAddress()
            + " "
            + exchange.getRequestHeaders().getFirst("User-Agent"));
  }

  private static List<String> segments(String rawPath) {
    return Arrays.stream(rawPath.split("/"))
        .filter(segment -> !segment.isEmpty())
        .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
        .toList();
  }

  private static Map<String, String> parameters(@Nullable String rawQuery) {
    Map<String, String> parameters = new LinkedHashMap<>();
    for (String pair : Objects.requireNonNullElse(rawQuery, "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2 && !parts[1].isEmpty()) {
        parameters.put(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
      }
    }
    return parameters;
  }

  private static String body(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
    if (body.length > MAX_BODY_BYTES) {
      throw new HttpError(413, "A request may hold 4 MiB at most.");
    }
    return new String(body, UTF_8);
  }

  private static void send(HttpExchange exchange, Response response) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    DEFAULT_HEADERS.forEach(headers::set);
    response.headers().forEach(headers::set);
    byte[] body = response.body();
    if (body.length == 0 || exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(response.status(), -1);
      return;
    }
    String accepted = exchange.getRequestHeaders().getFirst("Accept-Encoding");
    if (body.length >= WORTH_COMPRESSING_BYTES && accepted != null && accepted.contains("gzip")) {
      headers.set("Content-Encoding", "gzip");
      body = compress(body);
    }
    exchange.sendResponseHeaders(response.status(), body.length);
    exchange.getResponseBody().write(body);
  }

  private static byte[] compress(byte[] body) throws IOException {
    var bytes = new ByteArrayOutputStream(body.length / 4);
    try (var gzip =
        new GZIPOutputStream(bytes, 1 << 16) {
          {
            def.setLevel(Deflater.BEST_SPEED);
          }
        }) {
      gzip.write(body);
    }
    return bytes.toByteArray();
  }
}
