package org.laggard.server.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.router.EndpointNotFound;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.laggard.report.api.Json;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What holds for every route: its headers, who may ask, and failures as one sentence. */
final class CommonHandlers {
  private static final Logger LOG = LoggerFactory.getLogger(CommonHandlers.class);
  private static final Pattern SLASH_AT_END = Pattern.compile("/([^/]+)/$");
  private static final Pattern BROKEN_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");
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

  private CommonHandlers() {}

  static void addTo(RoutesConfig routes, Access access, Handler noRoute) {
    routes.before(
        request -> {
          DEFAULT_HEADERS.forEach(request::header);
          access.check(
              request.path(),
              Http.onlyReads(request),
              request.header("Authorization"),
              request.header("Host"));
          request.attribute(Http.OPERATOR, access.isOperator(request.header("Authorization")));
          checkAddress(request);
        });
    routes.exception(
        EndpointNotFound.class,
        (unused, request) -> {
          try {
            noRoute.handle(request);
          } catch (Exception failure) {
            refuse(failure, request);
          }
        });
    // Javalin has a handler of its own for the first, which the second would not replace.
    routes.exception(HttpResponseException.class, CommonHandlers::refuse);
    routes.exception(Exception.class, CommonHandlers::refuse);
  }

  private static void checkAddress(Context request) {
    String query = request.queryString() == null ? "" : "?" + request.queryString();
    // Javalin would pass over such a parameter, and answer as if there were no filter.
    if (BROKEN_ESCAPE.matcher(request.path() + query).find()) {
      throw new BadRequestResponse("A percent sign in an address must be written as %25.");
    }
    // Pages link to each other relatively, which a slash at the end of their address would break.
    Matcher last = SLASH_AT_END.matcher(request.path());
    if (last.find() && !Http.isApi(request)) {
      request.redirect("../" + last.group(1) + query, HttpStatus.PERMANENT_REDIRECT);
    }
  }

  private static void refuse(Exception failure, Context request) {
    int status = Http.status(failure);
    String sentence = String.valueOf(failure.getMessage());
    if (status == 500) {
      LOG.error("Cannot answer {}", request.path(), failure);
      sentence = "The server failed (" + sentence + "); its log says more.";
    } else if (status == 401) {
      request.header("WWW-Authenticate", "Basic realm=\"laggard\"");
    }
    Http.json(request.status(status), Map.of("error", sentence));
  }

  /** For a request that Jetty cannot parse, which reaches no route. */
  static boolean refuseMalformed(Request request, Response response, Callback done) {
    String sentence =
        "The request cannot be read (%s)."
            .formatted(request.getAttribute(ErrorHandler.ERROR_MESSAGE));
    DEFAULT_HEADERS.forEach(response.getHeaders()::put);
    response.getHeaders().put("Content-Type", "application/json");
    response.write(true, ByteBuffer.wrap(Json.compact(Map.of("error", sentence))), done);
    return true;
  }
}
