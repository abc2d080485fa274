#!/usr/bin/env bash
# A Dicehall bot, for bash 3.2 or later. Edit decide, run it, and read the report:
#
# bash bot.sh HOST PORT NAME 4000 --game liar --house shark
grep -q $'\r' "$0" && echo "Save $0 with LF line ends, not CRLF." >&2 && exit 1 # bash needs LF

# shellcheck disable=SC2034 # decide is given more than it uses yet
{
  opponent='' # their name
  dice=''     # yours, lowest first, such as 12446
  theirs=0    # how many dice they have
  bids=()     # oldest first, such as "you 1 2" "them 3 4"
  # The last showdown, or empty. last_shown is their dice, and last_loser is you or them.
  last_opponent='' last_dice='' last_bids=() last_shown='' last_loser=''
}

# Liar's dice: sets answer to "COUNT FACE" to bid, or to liar to call.
decide() {
  if ((${#bids[@]} == 0)); then
    answer="1 ${dice:0:1}"
    return
  fi
  local bid=${bids[${#bids[@]} - 1]#* }
  local count=${bid% *} face=${bid#* }
  local fitting=${dice//[^6$face]/} # sixes are wild
  if ((3 * count >= 3 * ${#fitting} + theirs)); then
    answer=liar
  else
    answer="$((count + 1)) $face"
  fi
}

other_games() {
  answer=n
  case $1 in
    pig) (($4 < 15)) && answer=y ;;         # your score, theirs, this turn's total
    roll) (($2 < 16)) && answer=y ;;        # twentyone: your total
    between) (($3 - $2 > 7)) && answer=y ;; # the low die, the high die
    bet | face) answer=1 ;;
  esac
}

# The rest talks to the server, and needs no change.

usage='Usage: bash bot.sh [HOST [PORT [NAME [ROUNDS]]]] [--game GAME] [--join CODE]
With --game pig or liar: --against NAME, or --house rookie|regular|shark|sleuth|all'

fail() {
  echo "$1" >&2
  exit 1
}

# Sends one request in one write, and leaves the words of its final line in the array reply.
# shellcheck disable=SC2034
ask() {
  echo "$1" >&3
  while read -r -u 3 -a reply; do
    case ${reply[0]} in
      OK | ASK | RESULT) return ;;
      ERR | BYE) fail "${reply[*]}" ;;
      STAT | ROW) echo "${reply[*]}" ;;
      TEXT) echo "${reply[*]:1}" ;;
      UNKEPT) unkept=$((unkept + 1)) ;;
      MATCH) opponent=${reply[3]} ;;
      HAND) dice=${reply[1]} theirs=${reply[2]} bids=() ;;
      BID) bids+=("${reply[1]} ${reply[2]} ${reply[3]}") ;;
      SHOWN) last_shown=${reply[1]} last_dice=$dice last_bids=("${bids[@]}") ;;
      LOST) last_loser=${reply[1]} last_opponent=$opponent ;;
    esac
  done
  fail "The server hung up."
}

# Plays one round or match. It fails instead when a table is over.
play() {
  ask "play $1"
  while [[ ${reply[0]} == ASK ]]; do
    if [[ ${reply[1]} == bid ]]; then decide; else other_games "${reply[@]:1}"; fi
    ask "$answer"
  done
  [[ ${reply[0]} == RESULT ]]
}

main() {
  local words=() chosen='' against='' house='' table=''
  while (($#)); do
    [[ $1 == -* && $# == 1 ]] && fail "$usage"
    case $1 in
      --game) chosen=$2 && shift ;;
      --against) against=$2 && shift ;;
      --house) house=@$2 && shift ;;
      --join) table=$2 && shift ;;
      -*) fail "$usage" ;;
      *) words+=("$1") ;;
    esac
    shift
  done
  local host=${words[0]:-127.0.0.1} port=${words[1]:-2121}
  local name=${words[2]-shbot} rounds=${words[3]:-100}
  [[ ${#words[@]} -gt 4 || $port$rounds == *[^0-9]* || $((10#$port)) -gt 65535 ]] && fail "$usage"
  [[ $house && $against || $house$against && ! $chosen ]] && fail "$usage"

  local version game=${chosen:-twentyone} played=0 wins=0 unkept=0
  printf -v version %06x $(($(cksum <"$0" | cut -d ' ' -f 1) >> 8))
  { exec 3<>"/dev/tcp/$host/$port"; } 2>/dev/null || fail "No server at $host $port."
  ask "bot $name"
  name=${reply[3]} # a guest is -
  ask "version $version"
  if [[ $table ]]; then
    ask "join $table"
    game=${reply[3]}
    while play "$game"; do played=$((played + 1)); done
  else
    if [[ $against == [^@]* ]]; then
      echo "Waiting for the player $against to name you. For a house bot, use --house shark." >&2
    fi
    for (( ; played < 10#$rounds; played++)); do
      play "$game $house$against"
      if [[ ${reply[2]} == win ]]; then wins=$((wins + 1)); fi
    done
    if [[ $name != - ]]; then ask stats; fi
    if [[ $chosen ]]; then echo "Won $wins of $played."; fi
  fi
  if ((unkept)); then echo "The server could not store $unkept of them, so no report has those."; fi
  if [[ $name != - && $played -gt 0 && ($game == pig || $game == liar) ]]; then
    ask "report $game $version"
  fi
}

# Bash reads a script as it goes. With the exit on this line, an edit cannot reach a running bot.
main "$@" && exit
