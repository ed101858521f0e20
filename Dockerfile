FROM rust:1.95-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo install --locked --path server --root /installed --target-dir target

FROM debian:bookworm-slim
# The certificates are for TLS to other services, and curl is for the health check.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home canvas \
    && install --directory --owner canvas --group canvas --mode 700 /data
COPY --from=build /installed/bin/policy-canvas /usr/local/bin/
COPY LICENSE public/inter-license.txt /usr/share/doc/policy-canvas/
USER 10001:10001
# SQLite's default folder is below this one. Setting POLICY_CANVAS_DATA would clash with a database URL.
WORKDIR /data
VOLUME /data
ENV POLICY_CANVAS_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=5s --start-period=1m CMD ["curl", "--silent", "--fail", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["policy-canvas"]
CMD ["serve"]
