package org.laggard.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Json;
import org.laggard.schemas.UserError;

/** How every route reads its request and gives its answer. */
public final class Http {
  private static final int USAGE_STATUS = UserError.usage("").exitStatus();

  static final String CALLER = "laggard.caller";

  private Http() {}

  public static Caller caller(Context request) {
    return Objects.requireNonNull(request.attribute(CALLER));
  }

  /** Null where the caller sees everyone's jobs, or has been refused. */
  public static @Nullable String ownerOfShare(Context request) {
    Caller caller = request.attribute(CALLER);
    return caller == null ? null : caller.share().inWords();
  }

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
  public static void withBody(Context request, Consumer<String> action) throws IOException {
    var reader = new BodyReader(request.req().getInputStream());
    request.future(() -> reader.start().thenAccept(action));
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
