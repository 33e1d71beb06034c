package org.laggard.server.warn;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import org.laggard.report.api.Json;
import org.laggard.schemas.UserError;
import org.laggard.schemas.UserFiles;

/** Posts JSON to one address of the site's, which may hold a secret and so is never printed. */
public final class Webhook implements Channel {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(PATIENCE).build();
  private final HttpRequest.Builder request;

  public Webhook(Path urlFile) {
    try {
      request =
          HttpRequest.newBuilder(URI.create(UserFiles.read(urlFile).strip()))
              .timeout(PATIENCE)
              .header("Content-Type", "application/json");
    } catch (IllegalArgumentException e) {
      throw UserError.usage(
          urlFile + " must hold one address that begins with http:// or https://.");
    }
  }

  @Override
  public String name() {
    return "webhook";
  }

  @Override
  public void send(Warning warning) throws IOException {
    try {
      HttpRequest post =
          request
              .copy()
              .POST(HttpRequest.BodyPublishers.ofByteArray(Json.compact(warning)))
              .build();
      int status = http.send(post, HttpResponse.BodyHandlers.discarding()).statusCode();
      if (status / 100 != 2) {
        throw new IOException("it answers with status " + status);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }
}
