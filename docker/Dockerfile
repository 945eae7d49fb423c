# From the repository's root: docker build --tag lazulite --file docker/Dockerfile .

FROM debian:12-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates
WORKDIR /source
COPY . .
RUN ./dev build && docker/assemble.sh build/lazulite /image

FROM scratch
COPY --from=build /image /
# Settings are variables, so that the health check sees them and arguments add to them.
ENV PATH=/usr/bin LAZULITE_HOST=0.0.0.0 LAZULITE_DATA=/data
USER 10002:10002
VOLUME /data
EXPOSE 10002
HEALTHCHECK --interval=5s --timeout=10s --start-period=60s CMD ["lazulite", "health"]
ENTRYPOINT ["lazulite"]
