package org.laggard.cli.server;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.laggard.analysis.run.Recount;
import org.laggard.cli.local.Ports;
import org.laggard.schemas.UserError;
import org.laggard.schemas.net.Transport;
import org.laggard.server.Server;
import org.laggard.server.ServerSettings;
import org.laggard.server.http.HttpSettings;
import org.laggard.server.ledger.LateRecords;
import org.laggard.server.ledger.Retention;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that {@code laggard server} and {@code laggard up} share. */
public final class ServerOptions {
  public static final LateRecords LATE_RECORDS = new LateRecords(Recount::supersedes, Recount::of);

  private static final String LOOPBACK = "127.0.0.1:9470";
  private static final Pattern DAYS = Pattern.compile("([1-9]\\d{0,4})d?");

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where pages, JSON and metrics are served (default: " + LOOPBACK + ").")
  private @Nullable String listen;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The address that alerts link to, if a proxy or another name is in front.")
  private @Nullable String url;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description =
          "Holds the token that readers must show. Beyond loopback, one is made if none is given.")
  private @Nullable Path tokenFile;

  @Option(names = "--open", description = "Let anyone read, even beyond loopback.")
  private boolean open;

  @Option(
      names = "--staff",
      paramLabel = "NAME",
      split = ",",
      description = "Users, or @groups, who see everyone's jobs. Others see their own.")
  private List<String> staff = new ArrayList<>();

  @Option(
      names = "--proxy-secret-file",
      paramLabel = "FILE",
      description = "Holds the password with which a signing-in proxy vouches for its user.")
  private @Nullable Path proxySecretFile;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "Serve HTTPS with this certificate chain, in PEM.")
  private @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, in PEM.")
  private @Nullable Path key;

  @Option(
      names = "--retention",
      paramLabel = "DAYS",
      description = "How long reports are kept; daily totals stay (default: ${DEFAULT-VALUE}).")
  private String retention = "90d";

  @Mixin private CentreOptions centre = new CentreOptions();

  private long ledgerBytes = Long.MAX_VALUE;

  /** For the options that were not given. The file holds a certificate and its key. */
  public void defaultTo(String address, String hostName, Path pem) {
    listen = listen != null ? listen : address;
    url =
        url != null ? url : "https://" + hostName + ":" + Ports.parse("--listen", listen).getPort();
    if (certificate == null && key == null) {
      certificate = pem;
      key = pem;
    }
  }

  public void limitLedgerTo(long bytes) {
    ledgerBytes = bytes;
  }

  public ServerSettings settings(Properties kafka, Path dataDir, boolean embedded) {
    InetSocketAddress address = Ports.parse("--listen", listen != null ? listen : LOOPBACK);
    var http =
        new HttpSettings(
            address,
            url == null ? null : Transport.parseUrl("--url", url),
            tokenFileFor(address, dataDir),
            open,
            tlsFiles(),
            new HttpSettings.People(staff, proxySecretFile));
    return new ServerSettings(
        kafka,
        dataDir,
        http,
        new Retention(retention(), ledgerBytes),
        embedded,
        LATE_RECORDS,
        centre.settings());
  }

  /** The token that guards the server's data at an address, or null if it needs none there. */
  public @Nullable Path tokenFileFor(InetSocketAddress address, Path dataDir) {
    return tokenFile != null || open || address.getAddress().isLoopbackAddress()
        ? tokenFile
        : dataDir.resolve(Server.READER_TOKEN_FILE);
  }

  /** Tells people where the token is. */
  public static String tokenAdvice(Path tokenFile) {
    return "Readers need the token in %s, as LAGGARD_TOKEN or as a browser's password."
        .formatted(tokenFile.toAbsolutePath());
  }

  private HttpSettings.@Nullable TlsFiles tlsFiles() {
    if (certificate == null && key == null) {
      return null;
    }
    if (certificate == null || key == null) {
      throw UserError.usage("--tls-cert and --tls-key go together.");
    }
    return new HttpSettings.TlsFiles(certificate, key);
  }

  private Duration retention() {
    Matcher days = DAYS.matcher(retention);
    if (!days.matches()) {
      throw UserError.usage(
          "--retention takes a number of days, such as 30d, and not '" + retention + "'.");
    }
    return Duration.ofDays(Integer.parseInt(days.group(1)));
  }
}
