package org.laggard.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.BadRequestResponse;
import io.javalin.http.ContentTooLargeResponse;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** Collects a request's body as it arrives, and holds no thread in between. */
final class BodyReader implements ReadListener {
  private static final int MAX_BYTES = 4 << 20;

  private final ServletInputStream input;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final CompletableFuture<String> body = new CompletableFuture<>();

  BodyReader(ServletInputStream input) {
    this.input = input;
  }

  CompletableFuture<String> start() {
    input.setReadListener(this);
    return body;
  }

  @Override
  public void onDataAvailable() throws IOException {
    byte[] piece = new byte[8192];
    while (!body.isDone() && input.isReady() && !input.isFinished()) {
      bytes.write(piece, 0, Math.max(0, input.read(piece)));
      if (bytes.size() > MAX_BYTES) {
        body.completeExceptionally(
            new ContentTooLargeResponse("A request may hold 4 MiB at most."));
      }
    }
  }

  @Override
  public void onAllDataRead() {
    body.complete(bytes.toString(UTF_8));
  }

  @Override
  public void onError(Throwable failure) {
    body.completeExceptionally(new BadRequestResponse("The request's body did not arrive whole."));
  }
}
