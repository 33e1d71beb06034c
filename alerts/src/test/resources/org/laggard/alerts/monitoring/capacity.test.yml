rule_files: [capacity.rules.yml]
tests:
  - name: 100 of 400 cores run a job that is three quarters useful
    interval: 1m
    input_series:
      - series: mpi_core_seconds_total{partition="batch", account="climate", application="wrf", cause="useful"}
        values: 0+4500x10
      - series: mpi_core_seconds_total{partition="batch", account="climate", application="wrf", cause="imbalance"}
        values: 0+1500x10
      - series: mpi_core_seconds_total{partition="idle", account="idle", application="idle", cause="useful"}
        values: 9x10
      - {series: mpi_node_core_seconds_total, values: 0+24000x10}
      - {series: 'mpi_transfer_seconds_sum{partition="batch", kind="p2p", message_bytes="4Mi+"}', values: 0+60x10}
      - {series: 'mpi_transfer_seconds_count{partition="batch", kind="p2p", message_bytes="4Mi+"}', values: 0+240x10}
      - {series: 'mpi_startup_seconds_bucket{job_nodes="1", phase="init", le="20"}', values: 0x10}
      - {series: 'mpi_startup_seconds_bucket{job_nodes="1", phase="init", le="40"}', values: 0+1x10}
      - {series: 'mpi_startup_seconds_bucket{job_nodes="1", phase="init", le="+Inf"}', values: 0+1x10}
    promql_expr_test:
      - eval_time: 10m
        expr: '{__name__=~".*:mpi_core_seconds:rate5m", cause="imbalance"}'
        exp_samples:
          - {labels: 'partition_cause:mpi_core_seconds:rate5m{partition="batch", cause="imbalance"}', value: 25}
          - {labels: 'account_cause:mpi_core_seconds:rate5m{account="climate", cause="imbalance"}', value: 25}
          - {labels: 'application_cause:mpi_core_seconds:rate5m{application="wrf", cause="imbalance"}', value: 25}
      # What did not run has no efficiency.
      - eval_time: 10m
        expr: '{__name__=~".*:ratio_rate5m"}'
        exp_samples:
          - {labels: 'partition:mpi_efficiency:ratio_rate5m{partition="batch"}', value: 0.75}
          - {labels: 'account:mpi_efficiency:ratio_rate5m{account="climate"}', value: 0.75}
          - {labels: 'application:mpi_efficiency:ratio_rate5m{application="wrf"}', value: 0.75}
          - {labels: 'cluster:mpi_observed:ratio_rate5m', value: 0.25}
      - eval_time: 10m
        expr: round(job_nodes_phase:mpi_startup_seconds:p50_1h)
        exp_samples: [{labels: '{job_nodes="1", phase="init"}', value: 30}]
      - eval_time: 10m
        expr: round(job_nodes_phase:mpi_startup_seconds:p95_1h)
        exp_samples: [{labels: '{job_nodes="1", phase="init"}', value: 39}]
      - eval_time: 10m
        expr: sum(partition_message_bytes:mpi_transfer_seconds:mean5m{message_bytes="4Mi+"})
        exp_samples: [{labels: '{}', value: 0.25}]
