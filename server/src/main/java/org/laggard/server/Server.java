package org.laggard.server;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.laggard.alerts.metrics.Exporter;
import org.laggard.alerts.monitoring.MonitoringFiles;
import org.laggard.report.api.Queries;
import org.laggard.report.api.Share;
import org.laggard.report.api.Site;
import org.laggard.schemas.OwnUser;
import org.laggard.schemas.PrivateFiles;
import org.laggard.schemas.UserError;
import org.laggard.schemas.UserFiles;
import org.laggard.server.feed.Feed;
import org.laggard.server.feed.FeedStatus;
import org.laggard.server.feed.Housekeeping;
import org.laggard.server.feed.KafkaConnection;
import org.laggard.server.http.HttpListener;
import org.laggard.server.http.Tokens;
import org.laggard.server.ledger.Ledger;
import org.laggard.server.ledger.LedgerQueries;
import org.laggard.server.ledger.ReadingsReader;
import org.laggard.server.ledger.WarningLog;
import org.laggard.server.routes.Routes;
import org.laggard.server.slurm.Accounting;
import org.laggard.server.slurm.Coordinators;
import org.laggard.server.slurm.SlurmTools;
import org.laggard.server.warn.Channel;
import org.laggard.server.warn.Warnings;

/** Reads the pipeline's results into the ledger, and serves metrics, JSON and pages from it. */
public final class Server implements AutoCloseable {
  public static final String OPERATOR_TOKEN_FILE = "operator.token";

  /** In the data folder. If the settings name this file as the token's, it is made when missing. */
  public static final String READER_TOKEN_FILE = "reader.token";

  private static final Duration OFTEN = Duration.ofSeconds(3);
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private final ServerSettings settings;
  private final Clock clock = Clock.systemUTC();
  private final FeedStatus status = new FeedStatus(clock);
  private final Deque<Runnable> closers;
  private final HttpListener listener;

  private Server(ServerSettings settings, Deque<Runnable> closers) {
    this.settings = settings;
    this.closers = closers;
    keepPrivate(settings.dataDir());
    Ledger ledger = new Ledger(settings.dataDir(), clock, settings.lateRecords());
    closers.push(ledger::close);
    Path ownToken = settings.dataDir().resolve(READER_TOKEN_FILE);
    if (ownToken.equals(settings.http().tokenFile())) {
      Tokens.makeIfMissing(ownToken);
    }
    // Before Kafka, which may take seconds to refuse, so that a port in use is told at once.
    listener = new HttpListener(settings.http(), settings.dataDir().resolve(OPERATOR_TOKEN_FILE));
    closers.push(listener::close);
    KafkaConnection broker = KafkaConnection.connect(settings.kafka());
    closers.push(broker::close);
    Queries queries = new LedgerQueries(ledger, status::problem, Share.STAFF);
    Optional.ofNullable(queries.cluster().lastHeardAt()).ifPresent(status::heard);
    var feed = new Feed(broker, ledger, status);
    feed.start();
    closers.push(feed::close);
    startChores(ledger, queries, broker);
    serve(ledger, queries, broker);
  }

  /** Fails with a {@code UserError}, and then leaves nothing open. */
  public static Server start(ServerSettings settings) {
    Deque<Runnable> closers = new ArrayDeque<>();
    try {
      return new Server(settings, closers);
    } catch (RuntimeException e) {
      closers.forEach(Runnable::run);
      throw e;
    }
  }

  /** How people reach the server. */
  public URI url() {
    return listener.publicUrl();
  }

  public boolean isReady() {
    return whyNotReady().isEmpty();
  }

  /** Writes the rules, and a configuration that scrapes this server. Returns the latter. */
  public Path writePrometheusConfig(Path folder) {
    return MonitoringFiles.writeForOneHost(
        folder, listener.localUrl(), settings.http().tokenFile());
  }

  /** Or any user of this host could read the ledger with no token. New logs take its mode. */
  private static void keepPrivate(Path folder) {
    try {
      PrivateFiles.folderIfMissing(folder);
      PrivateFiles.file(folder.resolve(Ledger.FILE_NAME));
      PrivateFiles.file(folder.resolve("ledger.lock"));
      PrivateFiles.restrict(folder.resolve(Ledger.FILE_NAME + "-wal"));
      PrivateFiles.restrict(folder.resolve(Ledger.FILE_NAME + "-shm"));
    } catch (IOException e) {
      throw UserError.failed("Cannot keep data in " + folder + ": " + UserFiles.cause(e) + ".");
    }
  }

  private Optional<String> whyNotReady() {
    return !settings.expectAgent() && status.isClusterEmpty() ? Optional.empty() : status.problem();
  }

  private void startChores(Ledger ledger, Queries queries, KafkaConnection broker) {
    var chores = new Chores();
    closers.push(chores::close);
    chores.every(
        MINUTE,
        "tidy the ledger",
        new Housekeeping(ledger, status, settings.retention(), clock)::run);
    if (settings.centre().readsSlurm()) {
      var accounting = new Accounting(ledger, SlurmTools.INSTALLED, clock, OwnUser.uid());
      chores.every(OFTEN, "read Slurm's accounting", accounting::step);
      chores.every(
          MINUTE,
          "read Slurm's coordinators",
          () -> listener.setCoordinators(Coordinators.read(SlurmTools.INSTALLED)));
      chores.every(MINUTE, "read Slurm's topology", new FabricNews(broker, clock));
    }
    for (Channel channel : settings.centre().channels()) {
      var warnings =
          new Warnings(
              queries,
              new WarningLog(ledger, channel.name()),
              channel,
              url(),
              settings.centre().warnCoreHours(),
              clock);
      chores.every(OFTEN, "warn owners by " + channel.name(), warnings::step);
    }
  }

  private void serve(Ledger ledger, Queries queries, KafkaConnection broker) {
    var metrics =
        new Exporter(
            () -> ReadingsReader.of(ledger), () -> status.health(ledger.sizeBytes()), url(), clock);
    var routes =
        new Routes(
            share -> new LedgerQueries(ledger, status::problem, share),
            by -> new NodeOperations(ledger, queries, broker, by),
            metrics::scrape,
            this::whyNotReady,
            new Site(url(), settings.centre().drainLimit()),
            clock);
    listener.serve(routes.table(), routes::noRoute, routes::errorPage);
  }

  @Override
  public synchronized void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }
}
