# Needs the Strimzi, Flink and Prometheus operators. See docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: laggard
resources:
  - namespace.yaml
  - kafka/cluster.yaml
  - kafka/topics.yaml
  - kafka/users.yaml
  - flink/account.yaml
  - flink/run-job
  - flink/fleet-job
  - laggard/agent.yaml
  - laggard/server.yaml
  - monitoring
  - network-policies.yaml
configMapGenerator:
  - name: laggard-config
    files: [laggard/kafka.properties, laggard/thresholds.toml]
generatorOptions:
  disableNameSuffixHash: true
# Set newName to where you pushed the images.
images:
  - {name: laggard, newTag: 0.2.0}
  - {name: laggard-flink, newTag: 0.2.0}
configurations: [flink/image-field.yaml]
