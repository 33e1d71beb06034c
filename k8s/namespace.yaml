apiVersion: v1
kind: Namespace
metadata:
  name: laggard
  labels:
    # The agent needs the host's process ids and a host directory. All else is restricted.
    pod-security.kubernetes.io/enforce: privileged
