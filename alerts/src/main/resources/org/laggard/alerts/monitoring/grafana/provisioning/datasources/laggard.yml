# Leave this out if Grafana knows your Prometheus already: each dashboard lets you choose one.
apiVersion: 1
datasources:
  - name: laggard Prometheus
    uid: laggard-prometheus
    type: prometheus
    access: proxy
    url: http://127.0.0.1:9090
    jsonData:
      timeInterval: 15s
