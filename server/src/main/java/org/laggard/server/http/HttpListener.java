package org.laggard.server.http;

import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.compression.Gzip;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.zip.Deflater;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.QoSHandler;
import org.eclipse.jetty.util.IO;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.UserError;
import org.laggard.schemas.net.Tls;

/**
 * Javalin on Jetty, bound to its port from the start and answering once it has its routes. A client
 * that is slow to send its request holds no thread.
 */
public final class HttpListener implements AutoCloseable {
  /** Few, as each may hold a large answer in memory. */
  private static final int THREADS = 36;

  private static final int BACKLOG = 1024;
  private static final long IDLE_MILLIS = 20_000;
  private static final int MAX_HEADER_BYTES = 64 << 10;
  private static final int WORTH_COMPRESSING_BYTES = 4096;

  private final HttpSettings settings;
  private final Access access;
  private final @Nullable SSLContext tls;
  private final ServerSocketChannel socket;
  private @Nullable Javalin javalin;

  public HttpListener(HttpSettings settings, Path operatorTokenFile) {
    this.settings = settings;
    this.access = new Access(settings, operatorTokenFile);
    this.tls =
        settings.tls() == null
            ? null
            : Tls.serving(settings.tls().certificate(), settings.tls().key());
    this.socket = bind(settings.listen());
  }

  /** The first route that matches answers, and one for GET answers HEAD too. */
  public void serve(List<Route> routes, Handler noRoute, BiConsumer<Context, String> errorPage) {
    javalin =
        Javalin.start(
            config -> {
              configure(config);
              CommonHandlers.addTo(config.routes, access, noRoute, errorPage);
              for (Route route : routes) {
                config.routes.addHttpHandler(route.method(), route.path(), route.handler());
                if (route.method().equals(HandlerType.GET)) {
                  config.routes.head(route.path(), route.handler());
                }
              }
            });
  }

  private void configure(JavalinConfig config) {
    config.startup.startupWatcherEnabled = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.router.treatMultipleSlashesAsSingleSlash = true;
    var gzip = new CompressionStrategy(null, new Gzip(Deflater.BEST_SPEED));
    gzip.setDefaultMinSizeForCompression(WORTH_COMPRESSING_BYTES);
    config.http.compressionStrategy = gzip;
    config.jetty.threadPool = new QueuedThreadPool(THREADS, 4);
    config.jetty.modifyServer(server -> server.setErrorHandler(CommonHandlers::refuseMalformed));
    config.jetty.modifyServletContextHandler(routes -> routes.insertHandler(queueForReaders()));
    config.jetty.addConnector(this::connector);
  }

  /** A client that does not take its answer holds a thread, so some are kept for the probes. */
  private static QoSHandler queueForReaders() {
    var queue = new QoSHandler();
    queue.setMaxRequestCount(THREADS - 8);
    queue.includeMethod("GET");
    queue.excludePath("/healthy", "/ready");
    return queue;
  }

  private Connector connector(Server server, HttpConfiguration http) {
    // A job's name in a path may hold any character, and no path is ever taken for a file's.
    http.setUriCompliance(UriCompliance.UNSAFE);
    http.setRequestHeaderSize(MAX_HEADER_BYTES);
    SslContextFactory.Server secure = null;
    if (tls != null) {
      secure = new SslContextFactory.Server();
      secure.setSslContext(tls);
      // Probes and a local Prometheus come by addresses that the certificate need not name.
      http.addCustomizer(new SecureRequestCustomizer(false));
    }
    var protocols = AbstractConnectionFactory.getFactories(secure, new HttpConnectionFactory(http));
    var connector = new ServerConnector(server, 1, 1, protocols);
    connector.setIdleTimeout(IDLE_MILLIS);
    try {
      connector.open(socket);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return connector;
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
            + socket.socket().getLocalPort());
  }

  private static ServerSocketChannel bind(InetSocketAddress address) {
    try {
      return ServerSocketChannel.open().bind(address, BACKLOG);
    } catch (IOException e) {
      throw UserError.failed(
          "Cannot listen on %s:%d (%s); choose another with --listen."
              .formatted(
                  address.getHostString(),
                  address.getPort(),
                  String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT)));
    }
  }

  /** From now on, each of these users also sees the jobs of these accounts. */
  public void setCoordinators(Map<String, List<String>> accountsByUser) {
    access.users.setCoordinated(accountsByUser);
  }

  @Override
  public void close() {
    if (javalin != null) {
      javalin.stop();
    }
    IO.close(socket);
  }
}
