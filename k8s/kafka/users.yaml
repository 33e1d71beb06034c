apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: laggard-agent
  labels: {strimzi.io/cluster: laggard}
spec:
  authentication: {type: tls}
  authorization:
    type: simple
    acls:
      - resource: {type: topic, name: laggard.samples}
        operations: [Describe, Write]
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: laggard-jobs
  labels: {strimzi.io/cluster: laggard}
spec:
  authentication: {type: tls}
  authorization:
    type: simple
    acls:
      - resource: {type: topic, name: laggard., patternType: prefix}
        operations: [Describe, DescribeConfigs, Read, Write]
      - resource: {type: group, name: laggard-, patternType: prefix}
        operations: [Describe, Read]
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: laggard-server
  labels: {strimzi.io/cluster: laggard}
spec:
  authentication: {type: tls}
  authorization:
    type: simple
    acls:
      - resource: {type: topic, name: laggard.runs}
        operations: [Describe, Read, Write]
      - resource: {type: topic, name: laggard.nodes}
        operations: [Describe, Read]
      - resource: {type: topic, name: laggard.rejects}
        operations: [Describe, Read]
