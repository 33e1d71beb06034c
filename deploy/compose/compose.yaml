# laggard's central parts on one host. Whoever reaches Kafka's published port may write samples, and
# nothing else; there is no TLS, so publish it only to a trusted network.
#   LAGGARD_HOST=address-that-nodes-reach docker compose up -d
name: laggard

x-laggard: &laggard
  image: laggard:0.2.0
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  # Java unpacks the native parts of SQLite and zstd there.
  tmpfs: ['/tmp:exec']

x-kafka: &kafka
  image: apache/kafka:4.2.2
  group_add: ['9999']

services:
  # Hands the volumes to the user that the image runs as, and writes the rules and dashboards.
  volumes:
    image: laggard:0.2.0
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

  # Makes the password of Kafka's inner listeners, which this host's users could reach too.
  password:
    image: laggard:0.2.0
    user: root
    working_dir: /logins
    entrypoint: [sh, -ec]
    command:
      - |
        umask 027
        [ -s password ] || od -An -N24 -tx1 /dev/urandom | tr -d ' \n' >password
        login="org.apache.kafka.common.security.plain.PlainLoginModule required username=\"laggard\" password=\"$$(cat password)\""
        echo "KafkaServer { $$login user_laggard=\"$$(cat password)\"; };" >broker.conf
        printf '%s\n' security.protocol=SASL_PLAINTEXT sasl.mechanism=PLAIN "sasl.jaas.config=$$login;" >client.properties
        chown 9999:9999 broker.conf client.properties
    volumes: ['logins:/logins']

  kafka:
    <<: *kafka
    restart: unless-stopped
    ports: ['${LAGGARD_HOST:-127.0.0.1}:9092:9092']
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: NODES://:9092,INSIDE://:9094,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: NODES://${LAGGARD_HOST:-127.0.0.1}:9092,INSIDE://kafka:9094
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: NODES:PLAINTEXT,INSIDE:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT
      KAFKA_SASL_ENABLED_MECHANISMS: PLAIN
      KAFKA_SASL_MECHANISM_INTER_BROKER_PROTOCOL: PLAIN
      KAFKA_SASL_MECHANISM_CONTROLLER_PROTOCOL: PLAIN
      KAFKA_OPTS: -Djava.security.auth.login.config=/logins/broker.conf
      KAFKA_AUTHORIZER_CLASS_NAME: org.apache.kafka.metadata.authorizer.StandardAuthorizer
      KAFKA_SUPER_USERS: User:laggard
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ['kafka:/var/lib/kafka/data', 'logins:/logins:ro']
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, 'kafka:9094', --command-config, /logins/client.properties]
      interval: 15s
      start_period: 30s
    depends_on:
      password: {condition: service_completed_successfully}

  # Lets agents, which show no password, write samples.
  rights:
    <<: *kafka
    command: [/opt/kafka/bin/kafka-acls.sh, --bootstrap-server, 'kafka:9094', --command-config, /logins/client.properties,
      --add, --allow-principal, 'User:ANONYMOUS', --operation, Write, --topic, laggard.samples]
    volumes: ['logins:/logins:ro']
    depends_on:
      kafka: {condition: service_healthy}

  # Both Flink jobs, in one process that resumes from its checkpoints.
  flink:
    <<: *laggard
    command: [pipeline, --kafka, 'kafka:9094', --kafka-config, /logins/client.properties,
      --data, /checkpoints, --partitions, '8', --parallelism, '2']
    volumes: ['checkpoints:/checkpoints', 'logins:/logins:ro']
    mem_limit: 6g
    depends_on:
      volumes: {condition: service_completed_successfully}
      rights: {condition: service_completed_successfully}

  server:
    <<: *laggard
    command: [server, --kafka, 'kafka:9094', --kafka-config, /logins/client.properties,
      --data, /data, --listen, '0.0.0.0:9470', --open, --url, 'http://127.0.0.1:9470']
    ports: ['127.0.0.1:9470:9470']
    volumes: ['server:/data', 'logins:/logins:ro']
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
  logins:
  monitoring:
  prometheus:
  server:
