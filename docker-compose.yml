# The full stack on one machine. Make the passwords once, then start it:
#
#   printf 'POSTGRES_PASSWORD=%s\nREDIS_PASSWORD=%s\n' $(openssl rand -hex 24) $(openssl rand -hex 24) > .env
#   docker compose up --build --wait
#   docker compose exec api-1 luckyday token --admin
#
# Only loopback ports are published. docs/operations.md says what to change for the open internet.
name: luckyday

x-luckyday: &luckyday
  build: .
  restart: unless-stopped
  # Running requests get 20 seconds to finish.
  stop_grace_period: 30s
  # The server's own health check is in the Dockerfile. It can start without Redis and Kafka.
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}
    kafka: {condition: service_started}
  # Every LUCKYDAY_ variable in .env reaches the program, except those that are fixed below.
  env_file: .env
  environment:
    LUCKYDAY_DATABASE_URL: postgres://luckyday:${POSTGRES_PASSWORD:?put it in .env, as the top of docker-compose.yml shows}@postgres/luckyday?sslmode=disable
    LUCKYDAY_REDIS_URL: redis://:${REDIS_PASSWORD:?put it in .env, as the top of docker-compose.yml shows}@redis:6379
    LUCKYDAY_KAFKA_BROKERS: kafka:9092
    LUCKYDAY_PUBLIC_URL: ${LUCKYDAY_PUBLIC_URL:-http://localhost:8080}
    LUCKYDAY_SMTP_URL: ${LUCKYDAY_SMTP_URL:-smtp+plain://mailpit:1025}
    LUCKYDAY_MAIL_FROM: ${LUCKYDAY_MAIL_FROM:-luckyday@example.com}
    LUCKYDAY_LOG_FORMAT: ${LUCKYDAY_LOG_FORMAT:-json}

services:
  api-1:
    <<: *luckyday
    command: [serve, --role=api]
    ports: ["127.0.0.1:8080:8080"]

  api-2:
    <<: *luckyday
    command: [serve, --role=api]
    ports: ["127.0.0.1:8081:8080"]

  worker:
    <<: *luckyday
    command: [serve, --role=worker]

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: luckyday
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the image's first-run set-up does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=luckyday]
      interval: 2s
      start_period: 60s

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # It holds nothing unique, so persistence is off and keys may be evicted.
    command: [redis-server, --requirepass, "${REDIS_PASSWORD}", --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep PONG]
      interval: 5s

  kafka:
    image: apache/kafka:4.2.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:9092"]
      interval: 15s
      timeout: 15s
      start_period: 60s

  # Captures all outgoing mail, which it shows at http://localhost:8025.
  mailpit:
    image: axllent/mailpit:v1.27
    restart: unless-stopped
    ports: ["127.0.0.1:8025:8025"]
    healthcheck:
      test: [CMD, /mailpit, readyz]
      interval: 5s

volumes:
  postgres:
  kafka:
