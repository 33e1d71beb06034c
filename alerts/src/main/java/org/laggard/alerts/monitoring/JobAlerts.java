package org.laggard.alerts.monitoring;

import static java.util.stream.Collectors.joining;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.laggard.schemas.FindingKind;
import org.laggard.schemas.FindingKinds;
import org.laggard.schemas.codec.RecordJson;

/** One alert for each kind of finding about a job, named after it: slow_io is MpiSlowIo. */
final class JobAlerts {
  static final List<FindingKind> KINDS =
      FindingKinds.LIVE.stream().filter(kind -> kind != FindingKind.BAD_NODE).toList();

  /** Across jobs, these have alerts of their own in findings.rules.yml. */
  private static final Set<FindingKind> ALSO_ACROSS_JOBS =
      EnumSet.of(FindingKind.SLOW_TRANSFER, FindingKind.SLOW_IO);

  private static final String RULE =
      """

      - alert: %1$s
        expr: finding:mpi_finding_open:held{kind="%2$s"%3$s}
        labels: {service: laggard, scope: job}
        annotations:
          <<: *text
          runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/%1$s'
      """;

  private JobAlerts() {}

  static String name(FindingKind kind) {
    return Stream.of(kind.name().split("_"))
        .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
        .collect(joining("", "Mpi", ""));
  }

  /** They continue the list that findings.rules.yml ends with. */
  static String rules() {
    return KINDS.stream()
        .map(JobAlerts::rule)
        .collect(joining())
        .replaceAll("(?m)^(?=.)", "      ");
  }

  private static String rule(FindingKind kind) {
    String onlyJobs = ALSO_ACROSS_JOBS.contains(kind) ? ", run_id!=\"\"" : "";
    return RULE.formatted(name(kind), RecordJson.name(kind), onlyJobs);
  }
}
