#!/usr/bin/env bash
# A Dicehall bot in bash alone. It plays twentyone.
# Usage: bot.sh [HOST [PORT [NAME [ROUNDS]]]]
set -eu
host=${1:-127.0.0.1} port=${2:-2121} name=${3:-shbot} rounds=${4:-100}

exec 3<>"/dev/tcp/$host/$port"
echo "bot $name" >&3
while read -r keyword first second rest <&3; do
  case $keyword in
    ASK) if ((second < 16)); then echo y; else echo n; fi >&3 ;;
    OK | RESULT)
      if [ "$first" = stats ]; then exit 0; fi
      if ((rounds-- > 0)); then echo "play twentyone"; else echo stats; fi >&3
      ;;
    STAT) echo "$keyword $first $second $rest" ;;
    ERR | BYE) echo "$keyword $first $second $rest" >&2 && exit 1 ;;
  esac
done
echo "The server hung up." >&2
exit 1
