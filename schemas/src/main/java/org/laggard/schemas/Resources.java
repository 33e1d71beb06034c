package org.laggard.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** The text files that laggard carries on its class path. */
public final class Resources {
  private Resources() {}

  public static String text(String name) {
    try (InputStream stream = Resources.class.getResourceAsStream("/org/laggard/" + name)) {
      return new String(Objects.requireNonNull(stream, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
