package org.laggard.bench.scoreboard;

import java.util.ArrayList;
import org.jspecify.annotations.Nullable;
import org.laggard.report.content.Verdict;
import org.laggard.schemas.CoreHours;
import org.laggard.schemas.Finding;
import org.laggard.schemas.JobReport;

/**
 * What a job's last report said, besides its findings.
 *
 * @param words its cores, its verdict, and each finding's summary and advice, one to a line
 */
record Ending(@Nullable Double loadBalance, @Nullable Double imbalanceShare, String words) {
  static Ending of(JobReport report) {
    var lines = new ArrayList<String>();
    lines.add("on " + report.getCores() + " cores");
    lines.add(Verdict.of(report).sentence());
    for (Finding finding : report.getFindings()) {
      lines.add(finding.getSummary());
      lines.add(finding.getAdvice());
    }
    CoreHours hours = report.getCoreHours();
    return new Ending(
        report.getEfficiency().getLoadBalance(),
        hours.getUsed() > 0 ? hours.getImbalance() / hours.getUsed() : null,
        String.join("\n", lines));
  }
}
