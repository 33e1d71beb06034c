# laggard's central parts on one host. Kafka has no TLS here, so publish it only to a trusted network.
#   LAGGARD_HOST=address-that-nodes-reach docker compose up -d
name: laggard

x-laggard: &laggard
  image: laggard:0.1.0
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  # Java unpacks the native parts of SQLite and zstd there.
  tmpfs: ['/tmp:exec']

services:
  # Hands the volumes to the user that the image runs as, and writes the rules and dashboards.
  volumes:
    image: laggard:0.1.0
    user: root
    entrypoint: [sh, -ec]
    command:
      - |
        chown 9999:9999 /checkpoints /data
        /opt/laggard/bin/laggard monitoring /monitoring
        cd /monitoring
        sed -i 's/127.0.0.1:9470/server:9470/; s/127.0.0.1:9093/alertmanager:9093/' prometheus/prometheus.yml
        sed -i 's/127.0.0.1:9090/prometheus:9090/' grafana/provisioning/datasources/laggard.yml
        sed -i 's|/var/lib/grafana/dashboards/laggard|/monitoring/grafana/dashboards|' grafana/provisioning/dashboards/laggard.yml
    volumes: ['checkpoints:/checkpoints', 'server:/data', 'monitoring:/monitoring']

  kafka:
    image: apache/kafka:4.2.2
    restart: unless-stopped
    ports: ['${LAGGARD_HOST:-127.0.0.1}:9092:9092']
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: NODES://:9092,INSIDE://:9094,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: NODES://${LAGGARD_HOST:-127.0.0.1}:9092,INSIDE://kafka:9094
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: NODES:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ['kafka:/var/lib/kafka/data']
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, 'kafka:9094']
      interval: 15s
      start_period: 30s

  # Both Flink jobs, in one process that resumes from its checkpoints.
  flink:
    <<: *laggard
    command: [pipeline, --kafka, 'kafka:9094', --data, /checkpoints, --partitions, '8', --parallelism, '2']
    volumes: ['checkpoints:/checkpoints']
    mem_limit: 6g
    depends_on:
      volumes: {condition: service_completed_successfully}
      kafka: {condition: service_healthy}

  server:
    <<: *laggard
    command: [server, --kafka, 'kafka:9094', --data, /data, --listen, '0.0.0.0:9470', --open, --url, 'http://127.0.0.1:9470']
    ports: ['127.0.0.1:9470:9470']
    volumes: ['server:/data']
    mem_limit: 2g
    depends_on: [flink]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    command: [--config.file=/monitoring/prometheus/prometheus.yml, --storage.tsdb.path=/prometheus, --storage.tsdb.retention.time=400d]
    ports: ['127.0.0.1:9090:9090']
    volumes: ['monitoring:/monitoring:ro', 'prometheus:/prometheus']
    depends_on: [server]

  alertmanager:
    image: prom/alertmanager:v0.28.1
    restart: unless-stopped
    command: [--config.file=/monitoring/alertmanager/alertmanager.yml, --storage.path=/alertmanager]
    ports: ['127.0.0.1:9093:9093']
    volumes: ['monitoring:/monitoring:ro', 'alertmanager:/alertmanager']
    depends_on: [server]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_PATHS_PROVISIONING: /monitoring/grafana/provisioning
    ports: ['127.0.0.1:3000:3000']
    volumes: ['monitoring:/monitoring:ro', 'grafana:/var/lib/grafana']
    depends_on: [prometheus]

volumes:
  alertmanager:
  checkpoints:
  grafana:
  kafka:
  monitoring:
  prometheus:
  server:
