# Capacity trends. A rate of core-seconds is a number of cores, so `increase(...[1d]) / 3600` is
# core-hours, and so is the mean of such a rate times the hours.
groups:
  - name: laggard-capacity
    rules:
      - record: partition_cause:mpi_core_seconds:rate5m
        expr: sum by (cluster, partition, cause) (rate(mpi_core_seconds_total[5m]))
      - record: account_cause:mpi_core_seconds:rate5m
        expr: sum by (cluster, account, cause) (rate(mpi_core_seconds_total[5m]))
      - record: application_cause:mpi_core_seconds:rate5m
        expr: sum by (cluster, application, cause) (rate(mpi_core_seconds_total[5m]))

      # Useful over used. Absent, not zero, while nothing runs.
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

      # How much of the nodes' core time the figures above speak for.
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
