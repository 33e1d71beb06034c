rule_files: [health.rules.yml]
tests:
  - name: a server that stays away pages, and one that restarts does not
    interval: 1m
    input_series:
      - {series: 'up{job="laggard"}', values: 1 0 0 1 0x9 1}
      - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1 stale _ 1 stale _x9 1}
    alert_rule_test:
      - {eval_time: 3m, alertname: LaggardServerDown}
      - {eval_time: 8m, alertname: LaggardServerDown}
      - eval_time: 9m
        alertname: LaggardServerDown
        exp_alerts:
          - exp_labels: {service: laggard, scope: monitor, severity: critical}
            exp_annotations:
              summary: Prometheus cannot scrape the laggard server.
              description: No finding reaches you, and open alerts stay as they were. Jobs are unharmed. Run 'systemctl status laggard-server' on its host, and start it; it catches up from Kafka.
              runbook_url: http://head1:9470/runbooks/LaggardServerDown
      - {eval_time: 14m, alertname: LaggardServerDown}

  - name: so does one whose target has vanished
    interval: 1m
    input_series:
      - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1 stale}
    alert_rule_test:
      - eval_time: 7m
        alertname: LaggardServerDown
        exp_alerts:
          - exp_labels: {service: laggard, scope: monitor, severity: critical}
            exp_annotations:
              summary: Prometheus cannot scrape the laggard server.
              description: No finding reaches you, and open alerts stay as they were. Jobs are unharmed. Run 'systemctl status laggard-server' on its host, and start it; it catches up from Kafka.
              runbook_url: http://head1:9470/runbooks/LaggardServerDown

  - name: a server that cannot take records in
    interval: 1m
    input_series:
      - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1x40}
      - {series: 'laggard_server_failing', values: 1 0 1 1 1 0}
    alert_rule_test:
      - {eval_time: 3m, alertname: LaggardServerFailing}
      - eval_time: 4m
        alertname: LaggardServerFailing
        exp_alerts:
          - exp_labels: {service: laggard, scope: monitor, severity: critical}
            exp_annotations:
              summary: The laggard server cannot read Kafka or write its ledger.
              description: Its /ready route says why. It resumes by itself once the cause is gone.
              runbook_url: http://head1:9470/runbooks/LaggardServerFailing
      - {eval_time: 5m, alertname: LaggardServerFailing}

  - name: a pipeline that is behind and moving is a warning
    interval: 1m
    input_series:
      - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1x40}
      - {series: 'laggard_pipeline_lag_seconds', values: 600x10 5}
    alert_rule_test:
      - {eval_time: 4m, alertname: LaggardPipelineLag}
      - eval_time: 5m
        alertname: LaggardPipelineLag
        exp_alerts:
          - exp_labels: {service: laggard, scope: monitor, severity: warning}
            exp_annotations:
              summary: laggard's findings are 10m 0s behind.
              description: Look for a Flink job that restarts, or one that cannot keep up.
              runbook_url: http://head1:9470/runbooks/LaggardPipelineLag
      - {eval_time: 10m, alertname: LaggardPipelineStopped}
      - {eval_time: 11m, alertname: LaggardPipelineLag}

  - name: one that has stopped pages
    interval: 1m
    input_series:
      - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1x40}
      - {series: 'laggard_pipeline_lag_seconds', values: 0+60x10 5}
    alert_rule_test:
      - {eval_time: 7m, alertname: LaggardPipelineStopped}
      - eval_time: 8m
        alertname: LaggardPipelineStopped
        exp_alerts:
          - exp_labels: {service: laggard, scope: monitor, severity: critical}
            exp_annotations:
              summary: Nothing has come through laggard's pipeline for 8m 0s.
              description: No job is being watched. Check the broker and both Flink jobs.
              runbook_url: http://head1:9470/runbooks/LaggardPipelineStopped
      - {eval_time: 11m, alertname: LaggardPipelineStopped}

  - name: all nodes falling silent is one alert
    interval: 1m
    input_series:
      - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1x40}
      - {series: 'laggard_nodes{state="reporting"}', values: 100 0x4 100}
      - {series: 'laggard_nodes{state="silent"}', values: 0 100x4 0}
      - {series: 'laggard_nodes{state="drained"}', values: 2x6}
      - {series: 'laggard_nodes_silent_together', values: 0 100x4 0}
    alert_rule_test:
      - {eval_time: 2m, alertname: LaggardNothingReporting}
      - eval_time: 3m
        alertname: LaggardNothingReporting
        exp_alerts:
          - exp_labels: {service: laggard, scope: monitor, severity: critical}
            exp_annotations:
              summary: No laggard agent reports at all.
              description: No job is being watched. Check the way from the nodes to the broker.
              runbook_url: http://head1:9470/runbooks/LaggardNothingReporting
      - {eval_time: 3m, alertname: LaggardManyAgentsSilent}
      - {eval_time: 6m, alertname: LaggardNothingReporting}

  - name: a maintenance is none
    interval: 1m
    input_series:
      - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1x40}
      - {series: 'laggard_nodes{state="reporting"}', values: 0x9}
      - {series: 'laggard_nodes{state="silent"}', values: 0x9}
      - {series: 'laggard_nodes{state="drained"}', values: 100x9}
    alert_rule_test:
      - {eval_time: 9m, alertname: LaggardNothingReporting}

  - name: a rack falling silent is one alert
    interval: 1m
    input_series:
      - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1x40}
      - {series: 'laggard_nodes{state="reporting"}', values: 60x9}
      - {series: 'laggard_nodes{state="silent"}', values: 40x9}
      - {series: 'laggard_nodes{state="drained"}', values: 0x9}
      - {series: 'laggard_nodes_silent_together', values: 0 40x4 0}
    alert_rule_test:
      - {eval_time: 2m, alertname: LaggardManyAgentsSilent}
      - eval_time: 3m
        alertname: LaggardManyAgentsSilent
        exp_alerts:
          - exp_labels: {service: laggard, scope: monitor, severity: critical}
            exp_annotations:
              summary: 40 nodes fell silent together.
              description: Look for what they share, such as a switch, a power feed or a change of configuration.
              runbook_url: http://head1:9470/runbooks/LaggardManyAgentsSilent
      - {eval_time: 3m, alertname: LaggardNothingReporting}
      - {eval_time: 6m, alertname: LaggardManyAgentsSilent}

  - name: a node that stays silent is named, and one that reboots is not
    interval: 1m
    input_series:
      - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1x40}
      - {series: 'laggard_node_silent_seconds{host="n1"}', values: 60+60x7 stale}
      - {series: 'laggard_node_silent_seconds{host="n2"}', values: 60+60x3 stale}
    alert_rule_test:
      - {eval_time: 4m, alertname: LaggardAgentSilent}
      - eval_time: 5m
        alertname: LaggardAgentSilent
        exp_alerts:
          - exp_labels: {service: laggard, scope: monitor, severity: warning, host: n1}
            exp_annotations:
              summary: n1 has not been heard for 6m 0s.
              description: Its jobs are not watched. Check the node, then its agent.
              runbook_url: http://head1:9470/runbooks/LaggardAgentSilent
      - {eval_time: 8m, alertname: LaggardAgentSilent}

  - name: drops on many nodes are one alert
    interval: 1m
    input_series:
      - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1x40}
      - {series: 'laggard_node_dropped_records{host="n1"}', values: _ 5 stale}
      - {series: 'laggard_node_dropped_records{host="n2"}', values: _ 9 stale}
    alert_rule_test:
      - {eval_time: 0m, alertname: LaggardRecordsDropped}
      - eval_time: 1m
        alertname: LaggardRecordsDropped
        exp_alerts:
          - exp_labels: {service: laggard, scope: monitor, severity: warning}
            exp_annotations:
              summary: Agents on 2 node(s) have lost records in the last 15 minutes.
              description: Their spools were full. Reports of the jobs on them say what is missing.
              runbook_url: http://head1:9470/runbooks/LaggardRecordsDropped
      - {eval_time: 2m, alertname: LaggardRecordsDropped}

  - name: only new rejects count
    interval: 1m
    input_series:
      - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1x40}
      - {series: 'laggard_rejected_records_total{stage="pipeline"}', values: 7x19 10x20}
    alert_rule_test:
      - {eval_time: 19m, alertname: LaggardRecordsRejected}
      - eval_time: 21m
        alertname: LaggardRecordsRejected
        exp_alerts:
          - exp_labels: {service: laggard, scope: monitor, severity: warning, stage: pipeline}
            exp_annotations:
              summary: The pipeline could not use about 3 record(s) in the last 15 minutes.
              description: Most often an agent or a Flink job is newer than its reader.
              runbook_url: http://head1:9470/runbooks/LaggardRecordsRejected
      - {eval_time: 36m, alertname: LaggardRecordsRejected}
