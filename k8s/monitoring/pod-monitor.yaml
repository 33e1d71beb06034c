apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: laggard
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: laggard-server}
  podMetricsEndpoints:
    - port: http
      interval: 15s
      # The rules expect this name.
      relabelings:
        - {targetLabel: job, replacement: laggard}
