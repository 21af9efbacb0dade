# docs/docker.md describes this file. It needs NEO4J_PASSWORD and PHRASEWALK_API_KEY in .env.
name: phrasewalk

x-phrasewalk: &phrasewalk
  build:
    context: ..
    dockerfile: docker/Dockerfile
  # The word aligner has no wheel for Linux on Arm.
  platform: linux/amd64
  depends_on:
    neo4j:
      condition: service_healthy
  init: true
  read_only: true
  tmpfs: ["/tmp:exec"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-environment: &environment
  PHRASEWALK_NO_DOWNLOAD: ${PHRASEWALK_NO_DOWNLOAD:-}
  PHRASEWALK_ENCODER: ${PHRASEWALK_ENCODER:-}
  NEO4J_URI: bolt://neo4j:7687
  NEO4J_USERNAME: neo4j
  NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD in docker/.env}

services:
  neo4j:
    image: neo4j:2026.08.1-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD in docker/.env}
      # Neo4j's defaults broadcast on the local network and report usage.
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_server_memory_heap_max__size: ${NEO4J_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${NEO4J_PAGE_CACHE:-2g}
      # A load logs twice the size of its store, and only a checkpoint prunes the logs.
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_db_checkpoint_interval_time: 30s
      # Without this, a log that a full disk cut short would keep the store from opening.
      NEO4J_internal_dbms_tx__log_fail__on__corrupted__log__files: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      # HTTP is the last part of the server to come up.
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/7474"]
      interval: 5s
      timeout: 5s
      start_period: 120s
    stop_grace_period: 2m

  service:
    <<: *phrasewalk
    restart: unless-stopped
    environment:
      <<: *environment
      PHRASEWALK_API_KEY: ${PHRASEWALK_API_KEY:?Set PHRASEWALK_API_KEY in docker/.env}
      PHRASEWALK_WORKERS: ${PHRASEWALK_WORKERS:-2}
      PHRASEWALK_CORS_ORIGINS: ${PHRASEWALK_CORS_ORIGINS:-}
    ports:
      - ${PHRASEWALK_PUBLISH:-127.0.0.1:8000}:8000
    volumes:
      - cache:/cache
    # Longer than the service takes to drain.
    stop_grace_period: 40s

  loader:
    <<: *phrasewalk
    profiles: [load]
    command: [load, /corpus]
    environment: *environment
    volumes:
      - sources:/data
      - cache:/cache
      - ${PHRASEWALK_CORPUS:-./corpus}:/corpus:ro
    healthcheck:
      disable: true

volumes:
  graph:
  sources:
  cache:
