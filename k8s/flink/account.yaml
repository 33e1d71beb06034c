# A JobManager starts its TaskManagers as pods, and keeps its leadership in ConfigMaps.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: laggard-flink
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: laggard-flink
rules:
  - apiGroups: ['']
    resources: [pods, configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [apps]
    resources: [deployments, deployments/finalizers]
    verbs: [get, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: laggard-flink
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: laggard-flink}
subjects:
  - {kind: ServiceAccount, name: laggard-flink}
---
# Checkpoints, savepoints and the data for high availability, shared by all of Flink's pods.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: laggard-flink
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 50Gi}
