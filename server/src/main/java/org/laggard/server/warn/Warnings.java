package org.laggard.server.warn;

import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.laggard.report.api.Job;
import org.laggard.report.api.JobFinding;
import org.laggard.report.api.Owners;
import org.laggard.report.api.Queries;
import org.laggard.report.content.Links;
import org.laggard.report.terminal.Letters;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.RunIdentity;
import org.laggard.schemas.RunStates;
import org.laggard.schemas.Severity;
import org.laggard.server.ledger.WarningLog;

/**
 * Tells owners of their jobs that are stuck or have wasted much, once for each kind of fault in a
 * job or an array.
 */
public final class Warnings {
  /** A backlog that is being read says nothing of what runs now. */
  private static final Duration FRESH = Duration.ofMinutes(5);

  private final Queries queries;
  private final WarningLog log;
  private final Channel channel;
  private final URI site;
  private final double coreHours;
  private final Clock clock;

  /** Spares reading a run's report again at every step. Empty for one that is never to be sent. */
  private final Map<String, Optional<WarningLog.Cause>> causes = new HashMap<>();

  public Warnings(
      Queries queries, WarningLog log, Channel channel, URI site, double coreHours, Clock clock) {
    this.queries = queries;
    this.log = log;
    this.channel = channel;
    this.site = site;
    this.coreHours = coreHours;
    this.clock = clock;
  }

  public void step() throws IOException {
    List<JobFinding> grave = queries.openFindings().stream().filter(this::isGrave).toList();
    causes
        .keySet()
        .retainAll(
            grave.stream().map(about -> about.finding().getId()).collect(Collectors.toSet()));
    for (JobFinding about : grave) {
      Optional<WarningLog.Cause> cause =
          causes
              .computeIfAbsent(
                  about.finding().getId(),
                  id -> job(about).flatMap(job -> cause(job.report(), about.finding())))
              .filter(log::isDue);
      Optional<Job> job = cause.flatMap(unused -> job(about)).filter(this::runsNow);
      if (job.isPresent()) {
        send(cause.orElseThrow(), warning(job.get(), about.finding()));
      }
    }
  }

  private boolean isGrave(JobFinding about) {
    Finding finding = about.finding();
    return about.runId() != null
        && (finding.getKind() == FindingKind.STALL
            || (finding.getSeverity() != Severity.INFO
                && Objects.requireNonNullElse(finding.getCoreHoursLost(), 0.0) >= coreHours));
  }

  private Optional<Job> job(JobFinding about) {
    return queries.job(Objects.requireNonNull(about.runId()), 0);
  }

  private boolean runsNow(Job job) {
    return RunStates.isLive(job.report().getState())
        && job.report().getUpdatedAt().plus(FRESH).isAfter(clock.instant());
  }

  private static Optional<WarningLog.Cause> cause(JobReport report, Finding finding) {
    RunIdentity identity = report.getIdentity();
    return Stream.of(identity.getArrayJobId(), identity.getSchedulerJobId(), report.getRunId())
        .filter(id -> id != null && !Boolean.FALSE.equals(identity.getWarnings()))
        .findFirst()
        .map(job -> new WarningLog.Cause(Owners.name(identity), job, finding.getKind()));
  }

  private Channel.Warning warning(Job job, Finding finding) {
    JobReport report = job.report();
    String url = site + "/" + Links.job(report.getRunId());
    return new Channel.Warning(
        Owners.name(report.getIdentity()),
        report.getRunId(),
        report.getJob(),
        report.getIdentity().getSchedulerJobId(),
        url,
        Letters.subject(job, finding),
        Letters.warning(job, finding, url),
        finding);
  }

  private void send(WarningLog.Cause cause, Channel.Warning warning) throws IOException {
    log.note(cause);
    try {
      channel.send(warning);
    } catch (IOException e) {
      log.takeBack(cause);
      throw e;
    }
  }
}
