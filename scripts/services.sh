#!/usr/bin/env bash
# Runs PostgreSQL, Redis and Kafka on loopback without Docker, for development, CI and fault tests.
set -euo pipefail

usage() {
  cat >&2 <<'USAGE'
usage: scripts/services.sh COMMAND [postgres] [redis] [kafka]     (all three unless named)

  install   fetch what is missing: Debian's packages, and Kafka's jars from Maven
  start     start, and wait until it answers; a running server is left alone
  stop      shut down cleanly
  kill      end with SIGKILL, as a crash would
  restart   stop, then start
  wipe      kill, and delete the server's data
  env       print the variables that point the tests at it: eval "$(scripts/services.sh env)"

Settings, from the environment:
  SERVICES_DIR    data, logs and process ids (default /tmp/luckyday-services-UID)
  POSTGRES_PORT   15432          REDIS_PORT              16379
  KAFKA_PORT      19092          KAFKA_CONTROLLER_PORT   KAFKA_PORT + 1
  KAFKA_HEAP      512m           POSTGRES_OPTIONS        more settings, such as "-c fsync=off"
  KAFKA_ADVERTISED_PORT          the port that Kafka sends clients to, for a proxy in front of it
  KAFKA_SETTINGS                 lines for server.properties, which override those here
USAGE
  exit 2
}

dir=$(realpath -m "${SERVICES_DIR:-/tmp/luckyday-services-$UID}")
postgres_port=${POSTGRES_PORT:-15432}
redis_port=${REDIS_PORT:-16379}
kafka_port=${KAFKA_PORT:-19092}
kafka_controller_port=${KAFKA_CONTROLLER_PORT:-$((kafka_port + 1))}
kafka_version=4.2.0
kafka_jars=${XDG_CACHE_HOME:-$HOME/.cache}/luckyday/kafka-$kafka_version
timeout_seconds=180

fail() { echo "services.sh: $*" >&2; exit 1; }

install_postgres() { [ -n "$(find_postgres_bin)" ] || "$(dirname "$0")/apt-install.sh" postgresql; }
install_redis() { command -v redis-server >/dev/null || "$(dirname "$0")/apt-install.sh" redis-server; }

install_kafka() {
  [ ! -d "$kafka_jars" ] || return 0
  command -v mvn >/dev/null || "$(dirname "$0")/apt-install.sh" maven default-jre-headless
  local stage
  mkdir -p "$(dirname "$kafka_jars")"
  stage=$(mktemp -d "$kafka_jars.XXXXXX")
  cat >"$stage/pom.xml" <<POM
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>luckyday</groupId><artifactId>kafka</artifactId><version>0</version>
  <dependencies>
    <dependency><groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>$kafka_version</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>2.0.17</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId><version>2.0.17</version></dependency>
  </dependencies>
</project>
POM
  mvn --batch-mode --quiet --file "$stage/pom.xml" dependency:copy-dependencies -DoutputDirectory="$stage/jars"
  mv "$stage/jars" "$kafka_jars"
  rm -r "$stage"
}

find_postgres_bin() { find /usr/lib/postgresql -name initdb -printf '%h\n' 2>/dev/null | sort -V | tail -n 1; }

start_postgres() {
  local bin as_owner=()
  bin=$(find_postgres_bin)
  [ -n "$bin" ] || fail "PostgreSQL is missing: run 'scripts/services.sh install'"
  if [ "$UID" = 0 ]; then # PostgreSQL refuses to run as root.
    chown postgres: "$dir/postgres"
    as_owner=(setpriv --reuid postgres --regid postgres --clear-groups)
  fi
  cd "$dir/postgres"
  "${as_owner[@]}" test -w "$dir/postgres" || fail "the postgres user cannot reach $dir: choose another SERVICES_DIR"
  [ -e data/PG_VERSION ] ||
    "${as_owner[@]}" "$bin/initdb" --pgdata data --username postgres --auth trust --encoding UTF8 --no-locale >>"$dir/postgres.log"
  # shellcheck disable=SC2086 # POSTGRES_OPTIONS is a list of words.
  start_daemon postgres "${as_owner[@]}" "$bin/postgres" -D "$dir/postgres/data" -p "$postgres_port" -c listen_addresses=127.0.0.1 \
    -c unix_socket_directories= -c max_connections=500 ${POSTGRES_OPTIONS:-}
}

start_redis() {
  start_daemon redis redis-server --bind 127.0.0.1 --port "$redis_port" --dir "$dir/redis" --set-proc-title no
}

start_kafka() {
  [ -d "$kafka_jars" ] || fail "Kafka is missing: run 'scripts/services.sh install'"
  local settings=$dir/kafka/server.properties
  local java=(java "-Xmx${KAFKA_HEAP:-512m}" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp "$kafka_jars/*"
    -Dorg.slf4j.simpleLogger.defaultLogLevel=warn -Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info)
  cat >"$settings" <<SETTINGS
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:$kafka_controller_port
controller.listener.names=CONTROLLER
listeners=PLAINTEXT://127.0.0.1:$kafka_port,CONTROLLER://127.0.0.1:$kafka_controller_port
advertised.listeners=PLAINTEXT://127.0.0.1:${KAFKA_ADVERTISED_PORT:-$kafka_port}
log.dirs=$dir/kafka/data
auto.create.topics.enable=false
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
group.initial.rebalance.delay.ms=0
# A broker that was killed may register again after this long.
broker.session.timeout.ms=4000
broker.heartbeat.interval.ms=1000
# A test can deny access to its own topics and groups.
authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
allow.everyone.if.no.acl.found=true
# Tests create many small topics.
log.index.size.max.bytes=65536
log.cleaner.dedupe.buffer.size=8388608
${KAFKA_SETTINGS:-}
SETTINGS
  # Each format generates a new cluster id, as replacing a real cluster would.
  [ -e "$dir/kafka/data/meta.properties" ] ||
    "${java[@]}" kafka.tools.StorageTool format --config "$settings" \
      --cluster-id "A$(head -c 15 /dev/urandom | basenc --base64url)A" >>"$dir/kafka.log" 2>&1 ||
    fail "Kafka's storage could not be formatted: see $dir/kafka.log"
  start_daemon kafka "${java[@]}" kafka.Kafka "$settings"
}

# Each check reads the new process's log, so that another server on the same port cannot satisfy it.
is_ready_postgres() { grep -q 'ready to accept connections' "$dir/postgres.log"; }
is_ready_redis() { grep -q 'Ready to accept connections' "$dir/redis.log"; }
is_ready_kafka() { grep -q 'Kafka Server started' "$dir/kafka.log"; }

env_postgres() { echo "export LUCKYDAY_TEST_DATABASE_URL='postgres://postgres@127.0.0.1:$postgres_port/postgres?sslmode=disable'"; }
env_redis() { echo "export LUCKYDAY_TEST_REDIS_URL=redis://127.0.0.1:$redis_port"; }
env_kafka() { echo "export LUCKYDAY_TEST_KAFKA_BROKERS=127.0.0.1:${KAFKA_ADVERTISED_PORT:-$kafka_port}"; }

start_daemon() {
  local server=$1
  shift
  [ ! -e "$dir/$server.log" ] || mv "$dir/$server.log" "$dir/$server.previous.log"
  LC_ALL=C setsid "$@" </dev/null >"$dir/$server.log" 2>&1 &
  echo $! >"$dir/$server.pid"
  wait_until "$server to be ready" check_ready "$server" $!
}

check_ready() {
  kill -0 "$2" 2>/dev/null || fail "$1 did not start:"$'\n'"$(tail -n 20 "$dir/$1.log")"
  "is_ready_$1"
}

wait_until() {
  local description=$1 deadline=$((SECONDS + timeout_seconds))
  shift
  until "$@"; do
    ((SECONDS < deadline)) || fail "timed out waiting for $description"
    sleep 0.1
  done
}

# Prints the server's process id. An id can be reused, so the command line must name our directory.
get_pid() {
  local pid
  pid=$(cat "$dir/$1.pid" 2>/dev/null) && grep -qsF "$dir/$1" "/proc/$pid/cmdline" && echo "$pid"
}

have_exited() { ! ps -p "$*" >/dev/null; }

# PostgreSQL's children hold its shared memory, so a new one cannot start until they have exited too.
stop_server() {
  local server=$1 signal=$2 pid children
  pid=$(get_pid "$server") || return 0
  children=$(pgrep -P "$pid" || true)
  kill "-$signal" "$pid"
  # shellcheck disable=SC2086 # A list of ids.
  [ "$signal" != KILL ] || [ -z "$children" ] || kill -KILL $children 2>/dev/null || true
  # shellcheck disable=SC2086 # A list of ids.
  wait_until "$server to exit" have_exited "$pid" $children
  rm "$dir/$server.pid"
}

run_command() {
  local command=$1 server=$2
  case $command in
    install | env) "${command}_$server" ;;
    start) get_pid "$server" >/dev/null || (mkdir -p "$dir/$server"; "start_$server") ;;
    stop) if [ "$server" = postgres ]; then stop_server postgres INT; else stop_server "$server" TERM; fi ;;
    kill) stop_server "$server" KILL ;;
    restart) run_command stop "$server"; run_command start "$server" ;;
    wipe) run_command kill "$server"; rm -rf "${dir:?}/$server" ;;
    *) usage ;;
  esac
}

[ $# -gt 0 ] || usage
command=$1
shift
[ $# -gt 0 ] || set -- postgres redis kafka
for server; do [[ $server =~ ^(postgres|redis|kafka)$ ]] || usage; done
for server; do run_command "$command" "$server"; done
