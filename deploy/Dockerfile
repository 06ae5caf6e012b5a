# From the repository's root: docker build -f deploy/Dockerfile --build-arg VERSION=v0.1.0 -t collabhub .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH VERSION
ENV CGO_ENABLED=0 GOARCH=$TARGETARCH
RUN go build -trimpath -ldflags "-s -w -X main.releaseVersion=$VERSION" -o /out/ ./cmd/collabhub \
    && scripts/notices >/out/THIRD-PARTY-NOTICES.txt \
    && mkdir /out/data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/collabhub /usr/local/bin/
COPY --from=build /src/LICENSE /out/THIRD-PARTY-NOTICES.txt /usr/share/doc/collabhub/
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
# The embedded store's default place is then /data/collabhub-data.
WORKDIR /data
VOLUME /data
ENV COLLABHUB_LISTEN=:8080
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/collabhub"]
CMD ["serve"]
