# Alerts about the monitor itself. No data is not good news.
groups:
  - name: laggard-health
    rules:
      - alert: LaggardServerDown
        expr: |
          max by (cluster) (up{job="laggard"}) == 0
          or (absent(laggard_server_info) unless on () up{job="laggard"} == 0)
        for: 5m
        labels: {service: laggard, scope: monitor, severity: critical}
        annotations:
          summary: Prometheus cannot scrape the laggard server.
          description: No finding reaches you, and open alerts stay as they were. Jobs are unharmed. Run 'systemctl status laggard-server' on its host, and start it; it catches up from Kafka.
          runbook_url: '{{ with query "last_over_time(laggard_server_info[1d])" }}{{ . | first | label "url" }}{{ end }}/runbooks/LaggardServerDown'

      - alert: LaggardServerFailing
        expr: max by (cluster) (laggard_server_failing) == 1
        for: 2m
        labels: {service: laggard, scope: monitor, severity: critical}
        annotations:
          summary: The laggard server cannot read Kafka or write its ledger.
          description: Its /ready route says why. It resumes by itself once the cause is gone.
          runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/LaggardServerFailing'

      - alert: LaggardPipelineLag
        expr: max by (cluster) (laggard_pipeline_lag_seconds) > 120
        for: 5m
        labels: {service: laggard, scope: monitor, severity: warning}
        annotations:
          summary: laggard's findings are {{ $value | humanizeDuration }} behind.
          description: Look for a Flink job that restarts, or one that cannot keep up.
          runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/LaggardPipelineLag'

      # The lag grows as fast as the clock.
      - alert: LaggardPipelineStopped
        expr: max by (cluster) (laggard_pipeline_lag_seconds > 300 and deriv(laggard_pipeline_lag_seconds[5m]) > 0.95)
        for: 2m
        labels: {service: laggard, scope: monitor, severity: critical}
        annotations:
          summary: Nothing has come through laggard's pipeline for {{ $value | humanizeDuration }}.
          description: No job is being watched. Check the broker and both Flink jobs.
          runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/LaggardPipelineStopped'

      # Quiet when every node is known to be out of service, as in a maintenance.
      - alert: LaggardNothingReporting
        expr: |
          max by (cluster) (laggard_nodes{state="reporting"}) == 0
          unless (
            max by (cluster) (laggard_nodes{state="silent"}) == 0
            and max by (cluster) (laggard_nodes{state=~"drained|stopped"}) > 0
          )
        for: 2m
        labels: {service: laggard, scope: monitor, severity: critical}
        annotations:
          summary: No laggard agent reports at all.
          description: No job is being watched. Check the way from the nodes to the broker.
          runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/LaggardNothingReporting'

      - alert: LaggardManyAgentsSilent
        expr: |
          max by (cluster) (laggard_nodes_silent_together) > 0
          and max by (cluster) (laggard_nodes{state="reporting"}) > 0
        for: 2m
        labels: {service: laggard, scope: monitor, severity: critical}
        annotations:
          summary: '{{ $value }} nodes fell silent together.'
          description: Look for what they share, such as a switch, a power feed or a change of configuration.
          runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/LaggardManyAgentsSilent'

      # Held for longer than it takes a group of silent nodes to be seen as one.
      - alert: LaggardAgentSilent
        expr: max by (cluster, host) (laggard_node_silent_seconds)
        for: 5m
        labels: {service: laggard, scope: monitor, severity: warning}
        annotations:
          summary: '{{ $labels.host }} has not been heard for {{ $value | humanizeDuration }}.'
          description: Its jobs are not watched. Check the node, then its agent.
          runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/LaggardAgentSilent'

      - alert: LaggardRecordsDropped
        expr: count by (cluster) (laggard_node_dropped_records)
        labels: {service: laggard, scope: monitor, severity: warning}
        annotations:
          summary: Agents on {{ $value }} node(s) have lost records in the last 15 minutes.
          description: Their spools were full. Reports of the jobs on them say what is missing.
          runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/LaggardRecordsDropped'

      - alert: LaggardRecordsRejected
        expr: sum by (cluster, stage) (increase(laggard_rejected_records_total[15m])) > 0
        labels: {service: laggard, scope: monitor, severity: warning}
        annotations:
          summary: The {{ $labels.stage }} could not use about {{ $value | printf "%.0f" }} record(s) in the last 15 minutes.
          description: Most often an agent or a Flink job is newer than its reader.
          runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/LaggardRecordsRejected'
