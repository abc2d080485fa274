#!/usr/bin/env bash
# A Dicehall bot in bash alone. It plays twentyone, a duel, or a table's game.
# Usage: bot.sh [HOST [PORT [NAME [ROUNDS]]]] [--game pig|liar [--against NAME]] [--join CODE]
set -eu
table='' chosen='' against='' words=()
while (($#)); do
  case $1 in
    --join) table=${2:?--join needs a code} && shift ;;
    --game) chosen=${2:?--game needs a game} && shift ;;
    --against) against=${2:?--against needs a name} && shift ;;
    *) words+=("$1") ;;
  esac
  shift
done
host=${words[0]:-127.0.0.1} port=${words[1]:-2121} name=${words[2]:-shbot} rounds=${words[3]:-100}
if [ -n "$against" ]; then : "${chosen:?--against needs --game pig or --game liar}"; fi
game=${chosen:-twentyone}${against:+ $against} played=0 wins=0

next_round() {
  if [ -n "$table" ] || ((played < rounds)); then echo "play $game"; else echo stats; fi
}

# Calls a bid of as many as it expects or more, and otherwise adds one to the count.
bid() {
  local count=$1 face=$2 theirs=$3 dice=$4
  local fitting=${dice//[^6$face]/}
  if ((count == 0)); then
    echo "1 ${dice:0:1}"
  elif ((3 * count >= 3 * ${#fitting} + theirs)); then
    echo liar
  else
    echo "$((count + 1)) $face"
  fi
}

exec 3<>"/dev/tcp/$host/$port"
echo "bot $name" >&3
while read -r line <&3; do
  read -r keyword what a b c d _ <<<"$line"
  case "$keyword $what" in
    "OK bot") if [ -n "$table" ]; then echo "join $table"; else next_round; fi >&3 ;;
    "OK join") game=$b && next_round >&3 ;;
    "ASK roll") if ((a < 16)); then echo y; else echo n; fi >&3 ;;
    "ASK between") if ((b - a > 7)); then echo y; else echo n; fi >&3 ;;
    "ASK pig") if ((c < 15)); then echo y; else echo n; fi >&3 ;;
    "ASK bid") bid "$a" "$b" "$c" "$d" >&3 ;;
    RESULT*)
      played=$((played + 1))
      if [ "$a" = win ]; then wins=$((wins + 1)); fi
      next_round >&3
      ;;
    STAT* | ROW*) echo "$line" ;;
    "OK stats")
      if [ -n "$chosen" ]; then echo "Won $wins of $played."; fi
      exit 0
      ;;
    "OK over") exit 0 ;;
    ERR* | BYE*) echo "$line" >&2 && exit 1 ;;
  esac
done
echo "The server hung up." >&2
exit 1
