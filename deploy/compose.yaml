# Three replicas behind nginx, over one Redis. docs/deploy.md says how to start it.
name: collabhub

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 65536

x-hub: &hub
  <<: *confined
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  environment:
    COLLABHUB_SECRET: ${COLLABHUB_SECRET:?put 32 or more random bytes in .env}
    COLLABHUB_REDIS: redis://:${REDIS_PASSWORD:?put a password of letters and digits in .env}@redis:6379
  # The hub's limits follow this.
  mem_limit: ${HUB_MEMORY:-2g}
  # A drain takes at most 20 seconds.
  stop_grace_period: 30s
  networks: [front, store]
  depends_on:
    redis:
      condition: service_healthy

# nginx looks up the replicas' addresses only when it starts.
x-replica: &replica
  condition: service_started
  restart: true

services:
  nginx:
    <<: *confined
    image: nginx:1.28-alpine
    user: nginx
    entrypoint: [nginx, -p, /tmp/, -e, stderr, -c, /etc/nginx/nginx.conf]
    # The image's SIGQUIT would wait for every WebSocket to end.
    stop_signal: SIGTERM
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    ports: ["${PUBLISH:-127.0.0.1:8080}:8080"]
    networks: [front]
    depends_on:
      hub1: *replica
      hub2: *replica
      hub3: *replica

  hub1: *hub
  hub2: *hub
  hub3: *hub

  redis:
    <<: *confined
    image: redis:7.4-alpine
    user: redis
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD:?}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      start_period: 10m
    volumes: ["redis:/data"]
    networks: [store]

networks:
  front:
  store:
    internal: true

volumes:
  redis:
