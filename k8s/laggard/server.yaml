# One replica: the ledger is a SQLite file.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: laggard-server
spec:
  replicas: 1
  serviceName: laggard-server
  selector:
    matchLabels: {app.kubernetes.io/name: laggard-server}
  template:
    metadata:
      labels: {app.kubernetes.io/name: laggard-server, laggard/kafka-client: 'true'}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 9999
        runAsGroup: 9999
        fsGroup: 9999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: laggard
          args:
            - server
            - --kafka=laggard-kafka-bootstrap:9093
            - --kafka-config=/etc/laggard/config/kafka.properties
            - --data=/var/lib/laggard
            - --listen=0.0.0.0:9470
            # The network policy says who may read.
            - --open
            - --url=http://laggard-server.laggard:9470
          ports:
            - {name: http, containerPort: 9470}
          # Not /ready: the history should be readable while the pipeline is down.
          startupProbe:
            httpGet: {path: /healthy, port: http}
            # An upgrade may rewrite the ledger before the server listens.
            failureThreshold: 720
          readinessProbe:
            httpGet: {path: /healthy, port: http}
          livenessProbe:
            httpGet: {path: /healthy, port: http}
            failureThreshold: 6
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: ledger, mountPath: /var/lib/laggard}
            - {name: tmp, mountPath: /tmp}
            - {name: config, mountPath: /etc/laggard/config}
            - {name: ca, mountPath: /etc/laggard/ca}
            - {name: user, mountPath: /etc/laggard/user}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: config, configMap: {name: laggard-config}}
        - {name: ca, secret: {secretName: laggard-cluster-ca-cert}}
        - {name: user, secret: {secretName: laggard-server}}
  volumeClaimTemplates:
    - metadata:
        name: ledger
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 100Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: laggard-server
spec:
  selector: {app.kubernetes.io/name: laggard-server}
  ports:
    - {name: http, port: 9470, targetPort: http}
