@import org.laggard.alerts.monitoring.MonitoringFiles
@import org.laggard.report.content.FindingText
@import org.laggard.server.pages.Frame
@param Frame frame
@param FindingText text
!{String alert = MonitoringFiles.alertOf(text.finding().getKind());}
<p class="kind">
  ${text.label()}
  @if(frame.served() && MonitoringFiles.alerts().contains(alert))
    <a href="${frame.href("runbooks/" + alert)}">Runbook</a>
  @endif
</p>
