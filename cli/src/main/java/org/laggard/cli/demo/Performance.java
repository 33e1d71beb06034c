package org.laggard.cli.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.laggard.cli.demo.DemoScenario.DemoJob;
import org.laggard.report.api.Job;
import org.laggard.report.api.Queries;
import org.laggard.report.content.Tone;
import org.laggard.report.terminal.Terminal;
import org.laggard.schemas.Finding;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.JobReport;
import org.laggard.schemas.UserError;
import org.laggard.schemas.codec.RecordJson;

/** Runs one of the demo's jobs, and prints its findings and their alerts as they come. */
final class Performance {
  private static final Duration PAUSE = Duration.ofMillis(250);
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  /** Where the job is watched, and where its story is told. */
  record Audience(Queries server, Optional<FiringAlerts> alerts, Terminal terminal) {}

  private final DemoJob job;
  private final @Nullable FindingKind expected;
  private final Audience audience;
  private final Set<String> shownFindings = new HashSet<>();
  private final Set<FindingKind> found = new HashSet<>();
  private final Set<FindingKind> fired = new HashSet<>();

  Performance(DemoJob job, @Nullable FindingKind expected, Audience audience) {
    this.job = job;
    this.expected = expected;
    this.audience = audience;
  }

  /** Returns whether laggard found what was planted. The job is stopped as soon as it has. */
  boolean run(Stage stage, LocalMpi mpi) throws IOException, InterruptedException {
    Path stop = stage.folder().resolve("stop");
    Path output = stage.folder().resolve("job.out");
    Files.deleteIfExists(stop);
    var arguments = new ArrayList<>(List.of("run", "--job", job.name(), "--"));
    arguments.addAll(mpi.prepare(job));
    ProcessBuilder builder =
        stage.laggard(arguments).redirectErrorStream(true).redirectOutput(output.toFile());
    builder.environment().putAll(mpi.environment(job));
    Process launcher = builder.start();

    Instant deadline = Instant.now().plus(PATIENCE);
    boolean complete = false;
    while ((!complete || isAlertAwaited()) && Instant.now().isBefore(deadline)) {
      Thread.sleep(PAUSE.toMillis());
      Optional<JobReport> report = audience.server().job(job.name(), 0).map(Job::report);
      report.ifPresent(this::showNews);
      complete = report.filter(JobReport::getComplete).isPresent();
      if (found.contains(expected) && !isAlertAwaited()) {
        Files.writeString(stop, "");
      }
      if (!launcher.isAlive() && launcher.exitValue() != 0) {
        throw UserError.failed(
            "The job " + job.name() + " failed: " + Files.readString(output).strip());
      }
    }
    launcher.destroy();
    return conclude(complete);
  }

  private boolean isAlertAwaited() {
    return audience.alerts().isPresent() && found.contains(expected) && !fired.contains(expected);
  }

  private void showNews(JobReport report) {
    for (Finding finding : report.getFindings()) {
      FindingKind kind = finding.getKind();
      found.add(kind);
      if (shownFindings.add(finding.getId())) {
        audience.terminal().finding(finding);
      }
      if (!fired.contains(kind)) {
        audience
            .alerts()
            .flatMap(alerts -> alerts.about(report.getRunId(), kind))
            .ifPresent(
                alert -> {
                  fired.add(kind);
                  audience
                      .terminal()
                      .headline("Prometheus: the alert " + alert + " is firing.", Tone.INFO);
                });
      }
    }
  }

  private boolean conclude(boolean complete) {
    String trouble = null;
    if (!complete) {
      trouble = "The job's report was not complete after " + PATIENCE.toSeconds() + " s.";
    } else if (expected != null && !found.contains(expected)) {
      trouble =
          "laggard missed this fault: it should have found " + RecordJson.name(expected) + ".";
    } else if (isAlertAwaited()) {
      trouble = "Prometheus fired no alert for this finding.";
    }
    if (trouble != null) {
      audience.terminal().headline(trouble, Tone.CRITICAL);
    } else if (found.isEmpty()) {
      audience.terminal().headline("The job finished with no finding.", Tone.GOOD);
    }
    return trouble == null;
  }
}
