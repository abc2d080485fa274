#!/usr/bin/env bash
# A Dicehall bot in bash alone. It plays twentyone, or a table's game.
# Usage: bot.sh [HOST [PORT [NAME [ROUNDS]]]] [--join CODE]
set -eu
table='' game=twentyone words=()
while (($#)); do
  if [ "$1" = --join ]; then table=$2 && shift; else words+=("$1"); fi
  shift
done
host=${words[0]:-127.0.0.1} port=${words[1]:-2121} name=${words[2]:-shbot} rounds=${words[3]:-100}

next_round() {
  if [ -n "$table" ] || ((rounds-- > 0)); then echo "play $game"; else echo stats; fi
}

exec 3<>"/dev/tcp/$host/$port"
echo "bot $name" >&3
while read -r line <&3; do
  read -r keyword what a b _ <<<"$line"
  case "$keyword $what" in
    "OK bot") if [ -n "$table" ]; then echo "join $table"; else next_round; fi >&3 ;;
    "OK join") game=$b && next_round >&3 ;;
    "ASK roll") if ((a < 16)); then echo y; else echo n; fi >&3 ;;
    "ASK between") if ((b - a > 7)); then echo y; else echo n; fi >&3 ;;
    RESULT*) next_round >&3 ;;
    STAT* | ROW*) echo "$line" ;;
    "OK stats" | "OK over") exit 0 ;;
    ERR* | BYE*) echo "$line" >&2 && exit 1 ;;
  esac
done
echo "The server hung up." >&2
exit 1
