package org.laggard.cli.server;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.laggard.schemas.UserError;
import org.laggard.server.ServerSettings;
import org.laggard.server.warn.Channel;
import org.laggard.server.warn.Mail;
import org.laggard.server.warn.Webhook;
import picocli.CommandLine.Option;

/** The server's options about the scheduler, and about warnings to jobs' owners. */
final class CentreOptions {
  @Option(
      names = "--no-slurm",
      description = "Ask Slurm nothing, even though its commands are installed.")
  private boolean noSlurm;

  @Option(
      names = "--smtp",
      paramLabel = "HOST[:PORT]",
      description = "Warn owners of stuck or wasteful jobs through this mail relay.")
  private @Nullable String smtp;

  @Option(
      names = "--mail-from",
      paramLabel = "ADDRESS",
      description = "The sender of those mails. They go to each user's name at its domain.")
  private @Nullable String mailFrom;

  @Option(
      names = "--webhook-file",
      paramLabel = "FILE",
      description = "Holds a URL to which the same warnings are posted.")
  private @Nullable Path webhookFile;

  @Option(
      names = "--warn-core-hours",
      paramLabel = "HOURS",
      description = "The loss from which a job is wasteful (default: ${DEFAULT-VALUE}).")
  private double warnCoreHours = 100;

  @Option(
      names = "--drain-limit",
      paramLabel = "N",
      description =
          "How many hosts may fail 'laggard nodes check' at once (default: ${DEFAULT-VALUE}).")
  private int drainLimit = 3;

  ServerSettings.Centre settings() {
    if ((smtp == null) != (mailFrom == null)) {
      throw UserError.usage("--smtp and --mail-from go together.");
    }
    if (drainLimit < 0 || !(warnCoreHours >= 0)) {
      throw UserError.usage(
          "--drain-limit and --warn-core-hours take a number that is not negative.");
    }
    var channels = new ArrayList<Channel>();
    if (smtp != null && mailFrom != null) {
      channels.add(new Mail(smtp, mailFrom));
    }
    if (webhookFile != null) {
      channels.add(new Webhook(webhookFile));
    }
    return new ServerSettings.Centre(
        !noSlurm && isInstalled("scontrol"), channels, warnCoreHours, drainLimit);
  }

  private static boolean isInstalled(String program) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(":", -1))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
  }
}
