apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: laggard-agent
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: laggard-agent}
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  template:
    metadata:
      labels: {app.kubernetes.io/name: laggard-agent, laggard/kafka-client: 'true'}
    spec:
      automountServiceAccountToken: false
      # To see the ranks' processes.
      hostPID: true
      # To see the node's traffic and its fabric's counters.
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      tolerations: [{operator: Exists}]
      securityContext:
        runAsNonRoot: true
        runAsUser: 9999
        runAsGroup: 9999
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        # The one step that needs root: it makes the shared directory, and leaves the probe on the
        # node for jobs' pods to mount.
        - name: prepare
          image: laggard
          command: [sh, -ec]
          args:
            - |
              install -d -o 9999 -g 9999 -m 3777 /run/laggard
              install -d -o 9999 -g 9999 -m 700 /var/lib/laggard/agent
              install -D -m 755 /opt/laggard/lib/laggard/native/liblaggard.so /var/lib/laggard/live/new
              mv /var/lib/laggard/live/new /var/lib/laggard/live/liblaggard.so
          securityContext:
            runAsNonRoot: false
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL], add: [CHOWN, DAC_OVERRIDE, FOWNER]}
          resources:
            requests: {cpu: 10m, memory: 16Mi}
            limits: {memory: 64Mi}
          volumeMounts:
            - {name: probes, mountPath: /run/laggard}
            - {name: data, mountPath: /var/lib/laggard}
      containers:
        - name: agent
          image: laggard
          args:
            - agent
            - --kafka=laggard-kafka-bootstrap:9093
            - --kafka-config=/etc/laggard/config/kafka.properties
            - --data=/var/lib/laggard/agent
            - --host=$(NODE_NAME)
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
          # The agent rewrites this file as it works, whether Kafka answers or not.
          livenessProbe:
            exec:
              command: [sh, -c, 'find /run/laggard/.agent-9999/status -mmin -5 | grep -q .']
            initialDelaySeconds: 60
            periodSeconds: 60
          resources:
            requests: {cpu: 20m, memory: 128Mi}
            limits: {cpu: 250m, memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: probes, mountPath: /run/laggard}
            - {name: data, mountPath: /var/lib/laggard}
            # To see other pods' CPU quotas.
            - {name: groups, mountPath: /sys/fs/cgroup, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            - {name: config, mountPath: /etc/laggard/config}
            - {name: ca, mountPath: /etc/laggard/ca}
            - {name: user, mountPath: /etc/laggard/user}
      volumes:
        - {name: probes, hostPath: {path: /run/laggard, type: DirectoryOrCreate}}
        - {name: data, hostPath: {path: /var/lib/laggard, type: DirectoryOrCreate}}
        - {name: groups, hostPath: {path: /sys/fs/cgroup, type: Directory}}
        - {name: tmp, emptyDir: {}}
        - {name: config, configMap: {name: laggard-config}}
        - {name: ca, secret: {secretName: laggard-cluster-ca-cert}}
        - {name: user, secret: {secretName: laggard-agent}}
