# Valid as it stands. To add it to a site's own file, put the one entry under `routes` first among
# the site's routes, and append `inhibit_rules` and `receivers` to the site's. All of it applies
# only to alerts with service="laggard".
route:
  receiver: laggard-nobody
  routes:
    - matchers: [service="laggard"]
      receiver: laggard-operators
      group_by: [cluster, alertname]
      # Long enough for a bad node to be named before the jobs on it page.
      group_wait: 45s
      group_interval: 5m
      repeat_interval: 12h
      routes:
        - matchers: [severity="none"]
          receiver: laggard-nobody
        - matchers: [severity="critical", host!=""]
          receiver: laggard-pager
          group_by: [cluster, host]
          repeat_interval: 4h
        - matchers: [severity="critical"]
          receiver: laggard-pager
          repeat_interval: 4h
        - matchers: [scope="job"]
          receiver: laggard-quiet
          group_by: [cluster, job_id]
          group_interval: 30m
          repeat_interval: 48h

inhibit_rules:
  - source_matchers: [service="laggard", alertname="MpiBadNode", severity="critical"]
    target_matchers: [service="laggard", scope="job"]
    equal: [cluster, host]
  # For alerts that name no host, or another one: the fleet job says which it has accounted for.
  - source_matchers: [service="laggard", alertname="MpiFindingExplained"]
    target_matchers: [service="laggard", scope="job"]
    equal: [cluster, run_id, kind, host]
  # Of the monitor's own alerts, only the one nearest the cause is sent.
  - source_matchers: [service="laggard", alertname="LaggardServerFailing"]
    target_matchers: [service="laggard", alertname="LaggardPipelineStopped"]
    equal: [cluster]
  - source_matchers: [service="laggard", alertname=~"Laggard(ServerFailing|PipelineStopped)"]
    target_matchers: [service="laggard", alertname=~"Laggard(PipelineLag|NothingReporting)"]
    equal: [cluster]
  - source_matchers: [service="laggard", alertname="LaggardNothingReporting"]
    target_matchers: [service="laggard", alertname=~"Laggard(AgentSilent|ManyAgentsSilent)"]
    equal: [cluster]

# A receiver sends nothing until it is given a destination, such as
#   webhook_configs: [{url: 'https://pager.example.org/hook'}]
receivers:
  - name: laggard-pager # Wakes someone: critical alerts only.
  - name: laggard-operators # Read in working hours: the monitor's warnings, and the cluster's.
  - name: laggard-quiet # For user support: the applications' own problems.
  - name: laggard-nobody
