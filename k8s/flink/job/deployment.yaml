apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: laggard
spec:
  image: laggard-flink
  flinkVersion: v2_2
  serviceAccount: laggard-flink
  flinkConfiguration:
    # A job that starts before Kafka answers fails before Flink's own restarts apply.
    kubernetes.operator.job.restart.failed: 'true'
    taskmanager.numberOfTaskSlots: '2'
    # All state is on the heap.
    taskmanager.memory.managed.size: '0'
    taskmanager.memory.segment-size: 128kb
    env.java.opts.taskmanager: -XX:MaxInlineLevel=6 -XX:FreqInlineSize=80 -XX:InlineSmallCode=1000
    high-availability.type: kubernetes
    high-availability.storageDir: file:///flink-data/ha
    execution.checkpointing.dir: file:///flink-data/checkpoints
    execution.checkpointing.savepoint-dir: file:///flink-data/savepoints
    execution.checkpointing.interval: 60s
    execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
  jobManager:
    replicas: 2
    resource: {cpu: 0.5, memory: 2048m}
  taskManager:
    resource: {cpu: 2, memory: 6144m}
  job:
    jarURI: local:///opt/flink/usrlib/laggard-job.jar
    args:
      - run
      - --kafka=laggard-kafka-bootstrap:9093
      - --kafka-config=/etc/laggard/config/kafka.properties
      - --config=/etc/laggard/config/thresholds.toml
    parallelism: 4
    upgradeMode: savepoint
  podTemplate:
    metadata:
      labels: {app.kubernetes.io/name: laggard-flink, laggard/kafka-client: 'true'}
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 9999
        fsGroup: 9999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: flink-main-container
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /flink-data}
            - {name: config, mountPath: /etc/laggard/config}
            - {name: ca, mountPath: /etc/laggard/ca}
            - {name: user, mountPath: /etc/laggard/user}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: laggard-flink}}
        - {name: config, configMap: {name: laggard-config}}
        - {name: ca, secret: {secretName: laggard-cluster-ca-cert}}
        - {name: user, secret: {secretName: laggard-jobs}}
