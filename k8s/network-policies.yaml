# Nothing reaches laggard's pods but what is listed here. Strimzi writes Kafka's own policies.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: laggard-closed
spec:
  podSelector:
    matchLabels: {laggard/kafka-client: 'true'}
  policyTypes: [Ingress]
---
# Label the namespaces of Prometheus and of your ingress with laggard/reader=true.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: laggard-server
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: laggard-server}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {laggard/reader: 'true'}
      ports: [{port: http}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: laggard-flink
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: laggard-flink}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: laggard-flink}
    - from:
        - namespaceSelector: {}
          podSelector:
            matchLabels: {app.kubernetes.io/name: flink-kubernetes-operator}
      ports: [{port: 8081}]
