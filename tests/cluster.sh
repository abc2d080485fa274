#!/usr/bin/env bash
# A private PostgreSQL cluster on loopback, for the tests and the benchmark.
#
#   export TEST_POSTGRES=$(tests/cluster.sh start FOLDER)   # makes it, or starts it again
#   tests/cluster.sh crash FOLDER                           # kill -9
#   tests/cluster.sh stop FOLDER
#   tests/cluster.sh pool FOLDER PORT MODE                  # PgBouncer before it, until it is killed
set -euo pipefail
action=$1 folder=$2
programs=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
PATH=$programs:$PATH
mkdir -p "$folder"
cd "$folder"

# PostgreSQL refuses to run as root.
as_owner() {
  if [ "$(id -u)" = 0 ]; then runuser -u postgres -- "$@"; else "$@"; fi
}

create() {
  echo hunter2 >password
  python3 -c 'import socket; s = socket.create_server(("127.0.0.1", 0)); print(s.getsockname()[1])' >port
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=localhost \
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
    -keyout server.key -out server.crt 2>/dev/null
  chmod 600 server.key
  if [ "$(id -u)" = 0 ]; then chown -R postgres .; fi
  as_owner initdb -D data -U dicehall -A scram-sha-256 --pwfile password -E UTF8 --locale C >/dev/null
  cat >>data/postgresql.conf <<END
listen_addresses = '127.0.0.1'
port = $(cat port)
unix_socket_directories = ''
ssl = on
ssl_cert_file = '../server.crt'
ssl_key_file = '../server.key'
END
}

case $action in
  start)
    [ -d data ] || create
    # After a crash, the old processes take a moment to go.
    for _ in {1..50}; do
      if as_owner pg_ctl -D data -l log -w start >/dev/null 2>&1; then
        echo "postgres://dicehall:hunter2@127.0.0.1:$(cat port)"
        exit
      fi
      sleep 0.2
    done
    tail log >&2
    exit 1
    ;;
  crash)
    postmaster=$(head -n 1 data/postmaster.pid)
    kill -STOP "$postmaster"
    pkill -KILL -P "$postmaster"
    kill -KILL "$postmaster"
    # Where nothing reaps the dead process, its number would still look taken.
    rm data/postmaster.pid
    ;;
  pool)
    echo '"dicehall" "hunter2"' >users
    cat >"pool-$3.ini" <<END
[databases]
* = host=127.0.0.1 port=$(cat port)
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = $3
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = $4
END
    if [ "$(id -u)" = 0 ]; then echo 'user = postgres' >>"pool-$3.ini"; fi
    PATH=$PATH:/usr/sbin exec pgbouncer --quiet "pool-$3.ini"
    ;;
  stop) as_owner pg_ctl -D data -m immediate stop >/dev/null ;;
esac
