package org.laggard.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.BadRequestResponse;
import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.Promise;
import org.laggard.report.api.Json;
import org.laggard.schemas.UserError;

/** How every route reads its request and gives its answer. */
public final class Http {
  private static final int MAX_BODY_BYTES = 4 << 20;
  private static final int USAGE_STATUS = UserError.usage("").exitStatus();

  private Http() {}

  public static boolean onlyReads(Context request) {
    return request.method().equals(HandlerType.GET) || request.method().equals(HandlerType.HEAD);
  }

  public static boolean isApi(Context request) {
    return request.path().matches("/+api(/.*)?");
  }

  /** The parameters that have a value, so that a form's empty field is no filter. */
  public static Map<String, String> query(Context request) {
    Map<String, String> query = new LinkedHashMap<>();
    request
        .queryParamMap()
        .forEach(
            (name, values) ->
                values.stream().filter(v -> !v.isEmpty()).forEach(v -> query.put(name, v)));
    return query;
  }

  /** Unlike {@code Context.body}, holds no thread while the body arrives. */
  public static void withBody(Context request, Consumer<String> action) {
    request.future(
        () -> {
          var body = new CompletableFuture<byte[]>();
          Content.Source.asByteArrayAsync(
              ServletContextRequest.getServletContextRequest(request.req()),
              MAX_BODY_BYTES,
              Promise.Invocable.toPromise(body));
          return body.handleAsync(
              (bytes, failure) -> {
                if (failure != null) {
                  throw failure instanceof IllegalStateException
                      ? new ContentTooLargeResponse("A request may hold 4 MiB at most.")
                      : new BadRequestResponse("The request's body did not arrive whole.");
                }
                action.accept(new String(bytes, UTF_8));
                return null;
              },
              request.req().getAsyncContext()::start);
        });
  }

  /** 500 unless the failure is a refusal, whose message is meant for the caller. */
  public static int status(Exception failure) {
    if (failure instanceof HttpResponseException refusal) {
      return refusal.getStatus();
    }
    return failure instanceof UserError error && error.exitStatus() == USAGE_STATUS ? 400 : 500;
  }

  public static void json(Context request, Object result) {
    request.contentType("application/json").result(Json.compact(result));
  }

  public static void text(Context request, String contentType, String text) {
    request.contentType(contentType).result(text.getBytes(UTF_8));
  }
}
