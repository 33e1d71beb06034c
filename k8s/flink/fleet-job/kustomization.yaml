# The run job's deployment, made small: the fleet job sees a few records for each run.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../job]
nameSuffix: -fleet
patches:
  - target: {kind: FlinkDeployment}
    patch: |
      - {op: replace, path: /spec/job/args/0, value: fleet}
      - {op: replace, path: /spec/job/parallelism, value: 1}
      - {op: replace, path: /spec/taskManager/resource, value: {cpu: 1, memory: 2048m}}
