apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: laggard.samples
  labels: {strimzi.io/cluster: laggard}
spec:
  partitions: 24
  replicas: 3
  config:
    cleanup.policy: delete
    max.message.bytes: 8454144
    message.timestamp.type: LogAppendTime
    segment.ms: 3600000
    retention.ms: 21600000
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: laggard.runs
  labels: {strimzi.io/cluster: laggard}
spec:
  partitions: 24
  replicas: 3
  config:
    cleanup.policy: delete
    max.message.bytes: 8454144
    message.timestamp.type: LogAppendTime
    segment.ms: 3600000
    retention.ms: 259200000
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: laggard.nodes
  labels: {strimzi.io/cluster: laggard}
spec:
  partitions: 1
  replicas: 3
  config:
    cleanup.policy: compact,delete
    max.message.bytes: 8454144
    message.timestamp.type: LogAppendTime
    segment.ms: 3600000
    retention.ms: 604800000
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: laggard.baselines
  labels: {strimzi.io/cluster: laggard}
spec:
  partitions: 1
  replicas: 3
  config:
    cleanup.policy: compact
    max.message.bytes: 8454144
    message.timestamp.type: LogAppendTime
    segment.ms: 3600000
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: laggard.rejects
  labels: {strimzi.io/cluster: laggard}
spec:
  partitions: 1
  replicas: 3
  config:
    cleanup.policy: delete
    max.message.bytes: 8454144
    message.timestamp.type: LogAppendTime
    segment.ms: 3600000
    retention.ms: 604800000
