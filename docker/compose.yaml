name: lazulite

services:
  lazulite:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    ports:
      # The development account's key is public, so only this machine may connect.
      - "127.0.0.1:10002:10002"
    volumes:
      - data:/data

volumes:
  data:
