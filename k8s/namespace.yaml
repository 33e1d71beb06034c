apiVersion: v1
kind: Namespace
metadata:
  name: laggard
  labels:
    # The agent needs the host's process ids, network and directories. All else is restricted.
    pod-security.kubernetes.io/enforce: privileged
