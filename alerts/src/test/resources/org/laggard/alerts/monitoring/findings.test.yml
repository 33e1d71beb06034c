rule_files: [findings.rules.yml]
tests:
  - name: an alert carries its finding's summary, cost and advice
    interval: 1m
    input_series:
      - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1x5}
      - {series: 'mpi_finding_open{kind="straggler", severity="warning", run_id="r1", host="n2", job_id="812"}', values: _ 1 1 stale}
      - {series: 'mpi_finding_open{kind="stall", severity="warning", run_id="r1", host="n2", job_id="812"}', values: _ 1 1 stale}
      - {series: 'mpi_finding_info{kind="straggler", severity="warning", run_id="r1", host="n2", summary="Rank 2 on n2 is slow.", advice="Look at n2."}', values: _ 1 1}
      - {series: 'mpi_finding_lost_core_seconds{kind="straggler", severity="warning", run_id="r1", host="n2"}', values: _ 45000 45000}
      - {series: 'mpi_finding_lost_core_seconds{kind="stall", severity="warning", run_id="r1", host="n2"}', values: _ 72 72}
    alert_rule_test:
      - eval_time: 1m
        alertname: MpiStraggler
        exp_alerts:
          - exp_labels: {service: laggard, scope: job, kind: straggler, severity: warning, run_id: r1, job_id: '812', host: n2}
            exp_annotations:
              summary: 'Job 812: Rank 2 on n2 is slow.'
              cost: 12.5 core-hours so far
              description: Look at n2.
              link: http://head1:9470/jobs/r1
              runbook_url: http://head1:9470/runbooks/MpiStraggler
      - {eval_time: 3m, alertname: MpiStraggler}
      - eval_time: 1m
        alertname: MpiStall
        exp_alerts:
          - exp_labels: {service: laggard, scope: job, kind: stall, severity: warning, run_id: r1, job_id: '812', host: n2}
            exp_annotations:
              summary: 'Job 812: stall on n2'
              cost: under 1 core-hour so far
              description: ''
              link: http://head1:9470/jobs/r1
              runbook_url: http://head1:9470/runbooks/MpiStall
      - {eval_time: 3m, alertname: MpiStall}
      # One job's trouble says nothing of what the jobs share.
      - {eval_time: 1m, alertname: MpiFabricSlow}
      - {eval_time: 1m, alertname: MpiFileSystemSlow}
      - {eval_time: 1m, alertname: MpiBadNode}
      - {eval_time: 1m, alertname: MpiFindingExplained}

  - name: findings that span jobs have alerts of their own, and draining a bad node ends its page
    interval: 1m
    input_series:
      - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1x5}
      - {series: 'mpi_finding_open{kind="bad_node", severity="critical", host="n2"}', values: 1x5}
      - {series: 'mpi_finding_open{kind="slow_transfer", severity="critical"}', values: 1x5}
      - {series: 'mpi_finding_open{kind="slow_io", severity="critical"}', values: 1x5}
      - {series: 'mpi_finding_explained{kind="straggler", severity="warning", run_id="r1", host="n2"}', values: 1x5}
      - {series: 'laggard_node_out_of_service{host="n2"}', values: _ _ _ 1}
      - {series: 'laggard_node_out_of_service{host="n9"}', values: 1x5}
    alert_rule_test:
      - eval_time: 1m
        alertname: MpiBadNode
        exp_alerts:
          - exp_labels: {service: laggard, scope: cluster, kind: bad_node, severity: critical, host: n2}
            exp_annotations:
              summary: 'bad_node on n2'
              cost: not known
              description: ''
              link: http://head1:9470/nodes/n2
              runbook_url: http://head1:9470/runbooks/MpiBadNode
      - {eval_time: 3m, alertname: MpiBadNode}
      - eval_time: 1m
        alertname: MpiFabricSlow
        exp_alerts:
          - exp_labels: {service: laggard, scope: cluster, kind: slow_transfer, severity: critical}
            exp_annotations:
              summary: 'slow_transfer'
              cost: not known
              description: ''
              link: http://head1:9470/
              runbook_url: http://head1:9470/runbooks/MpiFabricSlow
      - eval_time: 1m
        alertname: MpiFileSystemSlow
        exp_alerts:
          - exp_labels: {service: laggard, scope: cluster, kind: slow_io, severity: critical}
            exp_annotations:
              summary: 'slow_io'
              cost: not known
              description: ''
              link: http://head1:9470/
              runbook_url: http://head1:9470/runbooks/MpiFileSystemSlow
      - {eval_time: 1m, alertname: MpiSlowTransfer}
      - {eval_time: 1m, alertname: MpiSlowIo}
      - eval_time: 3m
        alertname: MpiFindingExplained
        exp_alerts:
          - exp_labels: {service: laggard, severity: none, kind: straggler, run_id: r1, host: n2}
            exp_annotations:
              summary: A finding about a node, the fabric or a file system accounts for this job's alert.

  - name: while the server is away nothing resolves and nothing is let through
    interval: 1m
    input_series:
      - {series: 'laggard_server_info{url="http://head1:9470"}', values: 1 1 stale _x10 1x5}
      - {series: 'up{job="laggard"}', values: 1 1 0x10 1x5}
      - {series: 'mpi_finding_open{kind="stall", severity="critical", run_id="r1", host="n2", job_id="812"}', values: 1 1 stale}
      - {series: 'mpi_finding_explained{kind="stall", severity="critical", run_id="r1", host="n2"}', values: 1 1 stale}
      - {series: 'mpi_finding_open{kind="bad_node", severity="critical", host="n2"}', values: 1 1 stale}
      - {series: 'laggard_node_out_of_service{host="n2"}', values: 1 1 stale}
    promql_expr_test:
      - eval_time: 10m
        expr: count by (alertname) (ALERTS)
        exp_samples:
          - {labels: '{alertname="MpiStall"}', value: 1}
          - {labels: '{alertname="MpiFindingExplained"}', value: 1}
      - {eval_time: 15m, expr: ALERTS}

  - name: findings under a cluster label that is no longer used resolve
    interval: 1m
    input_series:
      - {series: 'up{job="laggard", cluster="old"}', values: 1 1 stale}
      - {series: 'laggard_server_info{cluster="old"}', values: 1 1 stale}
      - {series: 'mpi_finding_open{cluster="old", kind="stall", severity="critical", run_id="r1"}', values: 1 1 stale}
      - {series: 'mpi_finding_explained{cluster="old", kind="stall", run_id="r1"}', values: 1 1 stale}
      - {series: 'up{job="laggard", cluster="new"}', values: _ _ 1x15}
      - {series: 'laggard_server_info{cluster="new"}', values: _ _ 1x15}
    promql_expr_test:
      - {eval_time: 5m, expr: count(ALERTS), exp_samples: [{labels: '{}', value: 2}]}
      - {eval_time: 13m, expr: ALERTS}

  # RulesIT adds a test for each kind of finding about a job.
