package org.laggard.server.http;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.laggard.schemas.UserError;

/** The JDK's HTTP server, bound to its port from the start and answering once told how. */
public final class HttpListener implements AutoCloseable {
  private static final int THREADS = 32;
  private static final int BACKLOG = 256;

  static {
    // By default it waits for ever on a client that has stopped, and delays small answers by 40 ms.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "20");
    System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "120");
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
  }

  private final HttpSettings settings;
  private final Access access;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  public HttpListener(HttpSettings settings, Path operatorTokenFile) {
    this.settings = settings;
    this.access = new Access(settings, operatorTokenFile);
    this.server = bind(settings);
    server.setExecutor(threads);
    server.start();
  }

  public void serve(Handler handler) {
    server.createContext("/", new Exchanges(access, handler));
  }

  /** How this host reaches the server. */
  public URI localUrl() {
    InetAddress address = settings.listen().getAddress();
    return url(address.isAnyLocalAddress() ? "127.0.0.1" : settings.listen().getHostString());
  }

  /** How people reach it. */
  public URI publicUrl() {
    if (settings.publicUrl() != null || !settings.listen().getAddress().isAnyLocalAddress()) {
      return Objects.requireNonNullElseGet(settings.publicUrl(), this::localUrl);
    }
    try {
      return url(InetAddress.getLocalHost().getCanonicalHostName());
    } catch (UnknownHostException e) {
      return localUrl();
    }
  }

  private URI url(String host) {
    return URI.create(
        (settings.tls() == null ? "http://" : "https://")
            + (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + server.getAddress().getPort());
  }

  private static HttpServer bind(HttpSettings settings) {
    try {
      if (settings.tls() == null) {
        return HttpServer.create(settings.listen(), BACKLOG);
      }
      var configurator = new HttpsConfigurator(Tls.serving(settings.tls()));
      HttpsServer server = HttpsServer.create(settings.listen(), BACKLOG);
      server.setHttpsConfigurator(configurator);
      return server;
    } catch (IOException e) {
      throw UserError.failed(
          "Cannot listen on %s:%d (%s); choose another with --listen."
              .formatted(
                  settings.listen().getHostString(),
                  settings.listen().getPort(),
                  String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT)));
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
