apiVersion: 1
providers:
  - name: laggard
    folder: laggard
    type: file
    options:
      path: /var/lib/grafana/dashboards/laggard
