FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
# The web app's build is committed, so Node.js is not needed.
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X luckyday/app.release=$VERSION" -o /luckyday .

FROM alpine:3.22
RUN adduser -D -u 10001 -h /data luckyday
COPY --from=build /luckyday /usr/local/bin/luckyday
USER 10001
WORKDIR /data
# Without --database-url, the private PostgreSQL and its download are kept here.
VOLUME /data
ENV LUCKYDAY_LISTEN=:8080
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["luckyday"]
