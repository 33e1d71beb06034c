# One alert for each kind of finding. None has a hold time: the detectors have waited already.
# Where one Prometheus watches several clusters, give each server's target a `cluster` label.
groups:
  - name: laggard-findings
    rules:
      # A target that Prometheus has dropped or relabelled counts for as long as a pod takes to return.
      - record: cluster:laggard_server:away
        expr: |
          group by (cluster) (present_over_time(up{job="laggard"}[10m]))
          unless on (cluster) laggard_server_info
      # Keeps its last state while the server is away, so a restart neither resolves an alert nor
      # pages again.
      - record: finding:mpi_finding_open:held
        expr: |
          max by (cluster, kind, severity, run_id, job_id, host) (mpi_finding_open)
          or (finding:mpi_finding_open:held and on (cluster) cluster:laggard_server:away)
      - record: host:laggard_node_out_of_service:held
        expr: |
          max by (cluster, host) (laggard_node_out_of_service)
          or (host:laggard_node_out_of_service:held and on (cluster) cluster:laggard_server:away)

      # Never notifies. It tells Alertmanager which job alerts a bad node, the fabric or a file
      # system accounts for.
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
        labels: &cluster {service: laggard, scope: cluster}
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

      # Draining the node is the answer to this page, so it ends it.
      - alert: MpiBadNode
        expr: |
          finding:mpi_finding_open:held{kind="bad_node"}
          unless on (cluster, host) host:laggard_node_out_of_service:held
        labels: *cluster
        annotations:
          <<: *text
          runbook_url: '{{ with query "laggard_server_info" }}{{ . | first | label "url" }}{{ end }}/runbooks/MpiBadNode'

      # The alerts about one job follow. laggard makes them from its kinds of finding.
