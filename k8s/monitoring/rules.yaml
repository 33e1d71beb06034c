# Written by wrap-rules. Change the rule files, and not this one.
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: laggard-capacity
spec:
  groups:
    - name: laggard-capacity
      rules:
        - record: partition_cause:mpi_core_seconds:rate5m
          expr: sum by (cluster, partition, cause) (rate(mpi_core_seconds_total[5m]))
        - record: account_cause:mpi_core_seconds:rate5m
          expr: sum by (cluster, account, cause) (rate(mpi_core_seconds_total[5m]))
        - record: application_cause:mpi_core_seconds:rate5m
          expr: sum by (cluster, application, cause) (rate(mpi_core_seconds_total[5m]))
        - record: partition:mpi_efficiency:ratio_rate5m
          expr: |
            sum without (cause) (partition_cause:mpi_core_seconds:rate5m{cause="useful"})
            / (sum without (cause) (partition_cause:mpi_core_seconds:rate5m) > 0)
        - record: account:mpi_efficiency:ratio_rate5m
          expr: |
            sum without (cause) (account_cause:mpi_core_seconds:rate5m{cause="useful"})
            / (sum without (cause) (account_cause:mpi_core_seconds:rate5m) > 0)
        - record: application:mpi_efficiency:ratio_rate5m
          expr: |
            sum without (cause) (application_cause:mpi_core_seconds:rate5m{cause="useful"})
            / (sum without (cause) (application_cause:mpi_core_seconds:rate5m) > 0)
        - record: cluster:mpi_observed:ratio_rate5m
          expr: |
            clamp_max(
              sum by (cluster) (partition_cause:mpi_core_seconds:rate5m)
              / (sum by (cluster) (rate(mpi_node_core_seconds_total[5m])) > 0),
              1
            )
        - record: job_nodes_phase:mpi_startup_seconds:p50_1h
          expr: |
            histogram_quantile(0.5,
              sum by (cluster, job_nodes, phase, le) (rate(mpi_startup_seconds_bucket[1h]))) >= 0
        - record: job_nodes_phase:mpi_startup_seconds:p95_1h
          expr: |
            histogram_quantile(0.95,
              sum by (cluster, job_nodes, phase, le) (rate(mpi_startup_seconds_bucket[1h]))) >= 0
        - record: partition_message_bytes:mpi_transfer_seconds:mean5m
          expr: |
            sum by (cluster, partition, kind, message_bytes) (rate(mpi_transfer_seconds_sum[5m]))
            / (sum by (cluster, partition, kind, message_bytes) (rate(mpi_transfer_seconds_count[5m])) > 0)
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: laggard-findings
spec:
  groups:
    - name: laggard-findings
      rules:
        - record: cluster:laggard_server:away
          expr: |
            group by (cluster) (present_over_time(up{job="laggard"}[10m]))
            unless on (cluster) laggard_server_info
        - record: finding:mpi_finding_open:held
          expr: |
            max by (cluster, kind, severity, run_id, job_id, host) (mpi_finding_open)
            or (finding:mpi_finding_open:held and on (cluster) cluster:laggard_server:away)
        - record: host:laggard_node_out_of_service:held
          expr: |
            max by (cluster, host) (laggard_node_out_of_service)
            or (host:laggard_node_out_of_service:held and on (cluster) cluster:laggard_server:away)
        - alert: MpiFindingExplained
          expr: |
            max by (cluster, kind, run_id, host) (mpi_finding_explained)
            or (
              max by (cluster, kind, run_id, host) (ALERTS{alertname="MpiFindingExplained"})
              and on (cluster) cluster:laggard_server:away
            )
          labels: {service: laggard, severity: none}
          annotations:
            summary: A finding about a node, the fabric or a file system accounts for this job's alert.
        - alert: MpiFabricSlow
          expr: finding:mpi_finding_open:held{kind="slow_transfer", run_id=""}
          labels: &cluster {service: laggard, scope: cluster, namespace: 'laggard{{ if eq $labels.severity "critical" }}-critical{{ end }}'}
          annotations:
            <<: &text
              summary: >-
                {{ with $labels.job_id }}Job {{ . }}: {{ end }}
                {{- with printf "mpi_finding_info{cluster=%q,kind=%q,severity=%q,run_id=%q,host=%q}"
                $labels.cluster $labels.kind $labels.severity $labels.run_id $labels.host | query }}
                {{- . | first | label "summary" }}
                {{- else }}{{ $labels.kind }}{{ with $labels.host }} on {{ . }}{{ end }}{{ end }}
              cost: >-
                {{ with printf "mpi_finding_lost_core_seconds{cluster=%q,kind=%q,severity=%q,run_id=%q,host=%q} / 3600"
                $labels.cluster $labels.kind $labels.severity $labels.run_id $labels.host | query }}
                {{- if lt (. | first | value) 1.0 }}under 1 core-hour
                {{- else }}{{ . | first | value | printf "%.1f" }} core-hours{{ end }} so far
                {{- else }}not known{{ end }}
              description: >-
                {{ with printf "mpi_finding_info{cluster=%q,kind=%q,severity=%q,run_id=%q,host=%q}"
                $labels.cluster $labels.kind $labels.severity $labels.run_id $labels.host | query }}
                {{- . | first | label "advice" }}{{ end }}
              link: >-
                {{ with printf "laggard_server_info{cluster=%q}" $labels.cluster | query }}
                {{- . | first | label "url" }}/
                {{- if $labels.run_id }}jobs/{{ $labels.run_id | urlquery }}
                {{- else if $labels.host }}nodes/{{ $labels.host | urlquery }}{{ end }}{{ end }}
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiFabricSlow'
        - alert: MpiFileSystemSlow
          expr: finding:mpi_finding_open:held{kind="slow_io", run_id=""}
          labels: *cluster
          annotations:
            <<: *text
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiFileSystemSlow'
        - alert: MpiBadNode
          expr: |
            finding:mpi_finding_open:held{kind="bad_node"}
            unless on (cluster, host) host:laggard_node_out_of_service:held
          labels: *cluster
          annotations:
            <<: *text
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiBadNode'
        - alert: MpiImbalance
          expr: finding:mpi_finding_open:held{kind="imbalance"}
          labels: {service: laggard, scope: job, namespace: 'laggard{{ if eq $labels.severity "critical" }}-critical{{ end }}'}
          annotations:
            <<: *text
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiImbalance'
        - alert: MpiStraggler
          expr: finding:mpi_finding_open:held{kind="straggler"}
          labels: {service: laggard, scope: job, namespace: 'laggard{{ if eq $labels.severity "critical" }}-critical{{ end }}'}
          annotations:
            <<: *text
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiStraggler'
        - alert: MpiStall
          expr: finding:mpi_finding_open:held{kind="stall"}
          labels: {service: laggard, scope: job, namespace: 'laggard{{ if eq $labels.severity "critical" }}-critical{{ end }}'}
          annotations:
            <<: *text
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiStall'
        - alert: MpiCpuContention
          expr: finding:mpi_finding_open:held{kind="cpu_contention"}
          labels: {service: laggard, scope: job, namespace: 'laggard{{ if eq $labels.severity "critical" }}-critical{{ end }}'}
          annotations:
            <<: *text
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiCpuContention'
        - alert: MpiSlowLaunch
          expr: finding:mpi_finding_open:held{kind="slow_launch"}
          labels: {service: laggard, scope: job, namespace: 'laggard{{ if eq $labels.severity "critical" }}-critical{{ end }}'}
          annotations:
            <<: *text
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiSlowLaunch'
        - alert: MpiSlowInit
          expr: finding:mpi_finding_open:held{kind="slow_init"}
          labels: {service: laggard, scope: job, namespace: 'laggard{{ if eq $labels.severity "critical" }}-critical{{ end }}'}
          annotations:
            <<: *text
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiSlowInit'
        - alert: MpiSlowTransfer
          expr: finding:mpi_finding_open:held{kind="slow_transfer", run_id!=""}
          labels: {service: laggard, scope: job, namespace: 'laggard{{ if eq $labels.severity "critical" }}-critical{{ end }}'}
          annotations:
            <<: *text
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiSlowTransfer'
        - alert: MpiPolling
          expr: finding:mpi_finding_open:held{kind="polling"}
          labels: {service: laggard, scope: job, namespace: 'laggard{{ if eq $labels.severity "critical" }}-critical{{ end }}'}
          annotations:
            <<: *text
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiPolling'
        - alert: MpiSlowIo
          expr: finding:mpi_finding_open:held{kind="slow_io", run_id!=""}
          labels: {service: laggard, scope: job, namespace: 'laggard{{ if eq $labels.severity "critical" }}-critical{{ end }}'}
          annotations:
            <<: *text
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiSlowIo'
        - alert: MpiSerialSection
          expr: finding:mpi_finding_open:held{kind="serial_section"}
          labels: {service: laggard, scope: job, namespace: 'laggard{{ if eq $labels.severity "critical" }}-critical{{ end }}'}
          annotations:
            <<: *text
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiSerialSection'
        - alert: MpiSlowTransport
          expr: finding:mpi_finding_open:held{kind="slow_transport"}
          labels: {service: laggard, scope: job, namespace: 'laggard{{ if eq $labels.severity "critical" }}-critical{{ end }}'}
          annotations:
            <<: *text
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiSlowTransport'
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: laggard-health
spec:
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
        - alert: LaggardPipelineStopped
          expr: max by (cluster) (laggard_pipeline_lag_seconds > 300 and deriv(laggard_pipeline_lag_seconds[5m]) > 0.95)
          for: 2m
          labels: {service: laggard, scope: monitor, severity: critical}
          annotations:
            summary: Nothing has come through laggard's pipeline for {{ $value | humanizeDuration }}.
            description: No job is being watched. Check the broker and both Flink jobs.
            runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/LaggardPipelineStopped'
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
