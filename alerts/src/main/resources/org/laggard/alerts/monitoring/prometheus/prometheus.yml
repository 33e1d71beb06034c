# A whole configuration for a Prometheus that watches only laggard. A site that has one already
# adds the rule files and the scrape job to its own. The rules expect the job to be named laggard.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: ['*.rules.yml']

alerting:
  alertmanagers:
    - static_configs: [{targets: ['127.0.0.1:9093']}]

scrape_configs:
  - job_name: laggard
    static_configs: [{targets: ['127.0.0.1:9470']}]
    # For a server started with --token-file and --tls-cert:
    # authorization: {credentials_file: /etc/prometheus/laggard.token}
    # scheme: https
    # tls_config: {ca_file: /etc/laggard/site.pem}
