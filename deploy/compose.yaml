# UNTESTED: `docker compose config` accepts this file, but it has never been run.
# Two servers, on ports 8000 and 8001 of loopback, for deploy/nginx.conf to stand in front of.
# Put the two variables in deploy/.env, then: docker compose -f deploy/compose.yaml up -d
name: murlan

x-server: &server
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  environment:
    MURLAN_PUBLIC_URL: ${MURLAN_PUBLIC_URL:?such as https://murlan.example.org}
    DATABASE_URL: postgres://murlan:${POSTGRES_PASSWORD:?letters and digits}@postgres/murlan
    REDIS_URL: redis://redis/0
  # Sharing it gives both the same secret key.
  volumes: [data:/data]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  first:
    <<: *server
    ports: ["127.0.0.1:8000:8000"]
  second:
    <<: *server
    ports: ["127.0.0.1:8001:8000"]
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: murlan
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, murlan]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
