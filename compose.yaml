# See docs/deploying.md. The passwords and the public address come from .env, and have no defaults.
name: waggle

x-settings: &settings
  DATABASE_URL: postgresql://waggle:${POSTGRES_PASSWORD:?put it in .env}@postgres:5432/waggle
  WAGGLE_PUBLIC_URL: ${WAGGLE_PUBLIC_URL:?put it in .env}
  WAGGLE_ALLOW_HOSTS: ${WAGGLE_ALLOW_HOSTS:-}
  WAGGLE_RETENTION_DAYS: ${WAGGLE_RETENTION_DAYS:-}
  WAGGLE_LOG_LEVEL: ${WAGGLE_LOG_LEVEL:-}

x-worker-settings: &worker-settings
  <<: *settings
  REDIS_URL: redis://:${REDIS_PASSWORD:?put it in .env}@redis:6379

x-container: &container
  image: waggle
  pull_policy: never
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [default, stores]

x-service: &service
  <<: *container
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  stop_grace_period: 15s
  depends_on:
    admin: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:4101/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
    interval: 10s
    timeout: 5s
    start_period: 30s

services:
  # Makes the tables and the keys, and exits. `docker compose run --rm admin …` runs any other command as the host.
  admin:
    <<: *container
    build: .
    command: [init]
    environment: *settings
    volumes:
      - signer-key:/waggle/keys/signer
      - provider-key:/waggle/keys/provider
      - message-key:/waggle/keys/message
      - alert-key:/waggle/keys/alert
    depends_on:
      postgres: { condition: service_healthy }

  # Faces the network, so its one vault key opens only the addresses that alerts go to.
  web:
    <<: *service
    command: [web, --port, "4100", --probe-port, "4101"]
    environment:
      <<: *settings
      NEXTAUTH_SECRET: ${NEXTAUTH_SECRET:?put it in .env}
      # The proxy's requests arrive from Docker's gateway, since the port is published on loopback only.
      WAGGLE_TRUSTED_PROXIES: ${WAGGLE_TRUSTED_PROXIES:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}
      WAGGLE_METRICS_TOKEN: ${WAGGLE_METRICS_TOKEN:-}
      WAGGLE_OIDC_ISSUER: ${WAGGLE_OIDC_ISSUER:-}
      WAGGLE_OIDC_CLIENT_ID: ${WAGGLE_OIDC_CLIENT_ID:-}
      WAGGLE_OIDC_CLIENT_SECRET: ${WAGGLE_OIDC_CLIENT_SECRET:-}
      WAGGLE_OIDC_NAME: ${WAGGLE_OIDC_NAME:-}
    ports: ["127.0.0.1:4100:4100"]
    volumes:
      - web-data:/waggle/data
      - alert-key:/waggle/keys/alert:ro

  # The roles that talk to the relay, together so that they share each signer's socket and quota.
  bridge:
    <<: *service
    command: [worker, --role, "intake,publisher,canvas", --probe-port, "4101"]
    environment: *worker-settings
    volumes:
      - bridge-data:/waggle/data
      - signer-key:/waggle/keys/signer:ro
      - message-key:/waggle/keys/message:ro
      - alert-key:/waggle/keys/alert:ro

  # Calls models and connectors, and cannot sign.
  runner:
    <<: *service
    command: [worker, --role, runner, --probe-port, "4101"]
    environment: *worker-settings
    volumes:
      - runner-data:/waggle/data
      - provider-key:/waggle/keys/provider:ro
      - message-key:/waggle/keys/message:ro
      - alert-key:/waggle/keys/alert:ro

  postgres:
    image: postgres:18-alpine
    restart: unless-stopped
    # By default its log would repeat a failed statement and its row.
    command: [postgres, --max_connections=200, --log_min_error_statement=panic, --log_error_verbosity=terse]
    environment:
      POSTGRES_USER: waggle
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    shm_size: 256mb
    networks: [stores]
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=waggle]
      interval: 5s
      start_period: 60s

  # Only wakes workers, so it keeps nothing.
  redis:
    image: redis:8-alpine
    restart: unless-stopped
    command: [redis-server, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD:?put it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?put it in .env}
    networks: [stores]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

networks:
  stores: { internal: true }

volumes:
  postgres:
  signer-key:
  provider-key:
  message-key:
  alert-key:
  web-data:
  bridge-data:
  runner-data:
