apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata:
  name: nodes
  labels: {strimzi.io/cluster: laggard}
spec:
  replicas: 3
  roles: [controller, broker]
  storage:
    type: jbod
    volumes:
      - {id: 0, type: persistent-claim, size: 500Gi, kraftMetadata: shared, deleteClaim: false}
  resources:
    requests: {cpu: '1', memory: 6Gi}
    limits: {memory: 6Gi}
  jvmOptions: {-Xms: 2g, -Xmx: 2g}
---
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata:
  name: laggard
spec:
  kafka:
    # Agents outside Kubernetes need a second listener, of type loadbalancer or nodeport.
    listeners:
      # Agents come from the nodes' own addresses, which no pod selector matches, so certificates alone guard it.
      - name: tls
        port: 9093
        type: internal
        tls: true
        authentication: {type: tls}
    authorization: {type: simple}
    config:
      auto.create.topics.enable: false
      default.replication.factor: 3
      min.insync.replicas: 2
      offsets.topic.replication.factor: 3
  entityOperator:
    topicOperator: {}
    userOperator: {}
