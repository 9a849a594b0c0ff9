FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --release --locked \
    && cp target/release/deckpress /deckpress \
    && mkdir /data

# This image holds libc and CA certificates, which is all that the binary needs.
FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /deckpress /usr/local/bin/deckpress
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532

# The server refuses to listen beyond loopback without a key: pass DECKPRESS_SERVER__API_KEY to `docker run`.
ENV DECKPRESS_SERVER__LISTEN=0.0.0.0:8080 \
    DECKPRESS_STORE__DATA=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/deckpress"]
CMD ["serve"]
