package org.laggard.server.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.router.EndpointNotFound;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.laggard.report.api.Json;
import org.laggard.schemas.OwnUser;
import org.laggard.schemas.net.Munge;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What holds for every route: its headers, who may ask, and failures as one sentence. */
final class CommonHandlers {
  private static final Logger LOG = LoggerFactory.getLogger(CommonHandlers.class);
  private static final String LOCAL_UID = "laggard.uid";

  /** The page that asks for a token needs its styles. */
  private static final Pattern FOR_ANYONE = Pattern.compile("/+(ready|healthy|assets/+[\\w.]+)/*");

  private static final Pattern METRICS = Pattern.compile("/+metrics/*");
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

  static void addTo(
      RoutesConfig routes, Access access, Handler noRoute, BiConsumer<Context, String> errorPage) {
    routes.before(
        request -> {
          DEFAULT_HEADERS.forEach(request::header);
          if (!FOR_ANYONE.matcher(request.path()).matches()) {
            Caller caller =
                access.identify(
                    request.header("Authorization"),
                    request.header("Host"),
                    () -> localUid(request));
            access.check(
                caller, !Http.onlyReads(request), METRICS.matcher(request.path()).matches());
            request.attribute(Http.CALLER, caller);
          }
          checkAddress(request);
        });
    routes.exception(
        EndpointNotFound.class,
        (unused, request) -> {
          try {
            noRoute.handle(request);
          } catch (Exception failure) {
            refuse(failure, request, errorPage);
          }
        });
    // Javalin has a handler of its own for the first, which the second would not replace.
    routes.exception(
        HttpResponseException.class, (failure, request) -> refuse(failure, request, errorPage));
    routes.exception(Exception.class, (failure, request) -> refuse(failure, request, errorPage));
  }

  /** Looked up once for a connection. */
  private static Optional<String> localUid(Context request) {
    ConnectionMetaData connection =
        ServletContextRequest.getServletContextRequest(request.req()).getConnectionMetaData();
    if (connection.getAttribute(LOCAL_UID) == null
        && connection.getRemoteSocketAddress() instanceof InetSocketAddress client
        && connection.getLocalSocketAddress() instanceof InetSocketAddress server) {
      LocalSockets.uidAt(client, server).ifPresent(uid -> connection.setAttribute(LOCAL_UID, uid));
    }
    return Optional.ofNullable((String) connection.getAttribute(LOCAL_UID));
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

  private static void refuse(
      Exception failure, Context request, BiConsumer<Context, String> errorPage) {
    int status = Http.status(failure);
    String sentence = String.valueOf(failure.getMessage());
    if (status == 500) {
      LOG.error("Cannot answer {}", request.path(), failure);
      sentence = "The server failed (" + sentence + "); its log says more.";
    } else if (status == 401) {
      request.header("WWW-Authenticate", "Basic realm=\"laggard\"");
      request.res().addHeader("WWW-Authenticate", Munge.challenge(OwnUser.uid()));
    }
    if (Http.onlyReads(request)
        && !Http.isApi(request)
        && !METRICS.matcher(request.path()).matches()) {
      errorPage.accept(request.status(status), sentence);
    } else {
      Http.json(request.status(status), Map.of("error", sentence));
    }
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
