resources: [pod-monitor.yaml, rules.yaml]
# kube-prometheus-stack takes only monitors and rules with the name of its Helm release.
labels:
  - pairs: {release: kube-prometheus-stack}
