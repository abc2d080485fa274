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

# Many matches are open at once, so calls of decide alternate between them.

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
    roll) (($2 < 19)) && answer=y ;;        # twentyone: your total
    between) (($3 - $2 > 4)) && answer=y ;; # the low die, the high die
    bet | face) answer=1 ;;
  esac
}

# The rest talks to the server, and needs no change.

usage='Usage: bash bot.sh [HOST [PORT [NAME [ROUNDS]]]] [--game GAME] [--join CODE]
With --game pig or liar: --against NAME, or --house rookie|regular|shark|sleuth|all
With --game pig or liar: --exam sits the exam, after any practice with --house
With --house or --exam: --lanes 1-1000, for the matches that are open at once'

fail() {
  echo "$1" >&2
  exit 1
}

# Each lane plays one match after another. These arrays hold, by lane, what decide is given.
# The bids are joined by commas, and so are the parts of the last showdown, with its bids at the end.
lane_opponent=() lane_dice=() lane_theirs=() lane_bids=() lane_last=()
lane_question=() # the open one, or play while it asks for a match, or else empty

# Reads the reply for a lane, and leaves the words of its final line in the array reply.
read_reply() {
  local at=$1 shown
  while read -r -u 3 -a reply; do
    case ${reply[0]} in
      BID) lane_bids[at]+="${reply[1]} ${reply[2]} ${reply[3]}," ;;
      OK | ASK | RESULT) return ;;
      HAND) lane_dice[at]=${reply[1]} lane_theirs[at]=${reply[2]} lane_bids[at]='' ;;
      SHOWN) shown=${reply[1]} ;;
      LOST) lane_last[at]=${lane_opponent[at]},${lane_dice[at]},$shown,${reply[1]},${lane_bids[at]} ;;
      MATCH) lane_opponent[at]=${reply[3]} ;;
      ERR | BYE)
        [[ $is_numbered && ${reply[1]} == limit ]] && return
        fail "${reply[*]}"
        ;;
      STAT | ROW) echo "${reply[*]}" ;;
      TEXT) echo "${reply[*]:1}" ;;
      UNKEPT) unkept=$((unkept + 1)) ;;
    esac
  done
  fail "The server hung up."
}

# Sends one request in one write, and reads its reply.
ask() {
  echo "$1" >&3
  is_numbered='' read_reply 0
}

# Sets answer to a lane's answer to its open question.
# shellcheck disable=SC2034,SC2086,SC2206 # the words hold no wildcards, and are to be split
answer_in_lane() {
  if [[ ${lane_question[$1]} != bid* ]]; then
    other_games ${lane_question[$1]}
    return
  fi
  opponent=${lane_opponent[$1]} dice=${lane_dice[$1]} theirs=${lane_theirs[$1]}
  local IFS=,
  local parts=(${lane_last[$1]})
  bids=(${lane_bids[$1]}) last_bids=("${parts[@]:4}")
  last_opponent=${parts[0]} last_dice=${parts[1]} last_shown=${parts[2]} last_loser=${parts[3]}
  IFS=$' \t\n'
  decide
}

# Plays in waves: one write has a request for each lane, and the replies come in order.
# Its variables have long names, because decide can see them.
play() {
  local play_request=$1 rounds_left=$2 lane_count=$3 lanes_to_begin=$3 lane_at wave_text
  while true; do
    wave_text=''
    for ((lane_at = 1; lane_at <= lane_count; lane_at++)); do
      if [[ ${lane_question[lane_at]} ]]; then
        local was_stopping=$is_stopping
        answer_in_lane $lane_at
        # Ctrl-C also ends any program that decide was running.
        [[ $is_stopping == "$was_stopping" ]] || answer_in_lane $lane_at
      elif ((rounds_left > 0 && lanes_to_begin-- > 0)) && [[ ! $is_stopping ]]; then
        answer=$play_request lane_question[lane_at]=play rounds_left=$((rounds_left - 1))
      else
        continue
      fi
      wave_text+=${is_numbered:+$lane_at: }$answer$'\n'
    done
    [[ $wave_text ]] || return 0
    echo -n "$wave_text" >&3
    lanes_to_begin=0
    for ((lane_at = 1; lane_at <= lane_count; lane_at++)); do
      [[ ${lane_question[lane_at]} ]] || continue
      read_reply $lane_at
      lane_question[lane_at]=''
      case ${reply[0]} in
        ASK) lane_question[lane_at]=${reply[*]:1} ;;
        OK) rounds_left=0 ;; # the table or the exam has no more
        ERR) rounds_left=$((rounds_left + 1)) ;; # the lane may have room later
        RESULT)
          lanes_to_begin=$((lanes_to_begin + 2)) # this lane, and one that was refused before
          played=$((played + 1)) && [[ ${reply[2]} == win ]] && wins=$((wins + 1))
          ;;
      esac
    done
  done
}

stop() {
  is_stopping=yes
  trap 'exit 130' INT
  echo " Finishing what is open. Press Ctrl-C again to leave." >&2
}

main() {
  local words=() chosen='' against='' house='' table='' sits_exam='' lanes=1000
  local is_numbered='' is_stopping=''
  while (($#)); do
    [[ $1 == -* && $1 != --exam && $# == 1 ]] && fail "$usage"
    case $1 in
      --game) chosen=$2 && shift ;;
      --against) against=$2 && shift ;;
      --house) house=@$2 && shift ;;
      --join) table=$2 && shift ;;
      --exam) sits_exam=yes ;;
      --lanes) lanes=$2 && shift ;;
      -*) fail "$usage" ;;
      *) words+=("$1") ;;
    esac
    shift
  done
  local host=${words[0]:-127.0.0.1} port=${words[1]:-2121}
  local name=${words[2]-shbot} rounds=${words[3]:-100}
  [[ ${#words[@]} -gt 4 || $port$rounds == *[^0-9]* || $((10#$port)) -gt 65535 ]] && fail "$usage"
  [[ $house && $against || $house$against && ! $chosen ]] && fail "$usage"
  [[ $lanes =~ ^([1-9][0-9]?[0-9]?|1000)$ ]] || fail "$usage"
  [[ $sits_exam && ($chosen != pig && $chosen != liar || $against$table) ]] && fail "$usage"
  if [[ $house$against == @* || $sits_exam ]]; then is_numbered=yes; else lanes=1; fi

  local version game=${chosen:-twentyone} played=0 wins=0 unkept=0
  version=$({ sha256sum || shasum -a 256; } <"$0" 2>/dev/null | cut -c 1-6)
  { exec 3<>"/dev/tcp/$host/$port"; } 2>/dev/null || fail "No server at $host $port."
  ask "bot $name"
  name=${reply[3]} # a guest is -
  ask "version $version"
  if [[ $table ]]; then
    ask "join $table"
    game=${reply[3]} rounds=999999999
  fi
  if [[ $against == [^@]* ]]; then
    echo "Waiting for the player $against to name you. For a house bot, use --house shark." >&2
  fi
  [[ $sits_exam ]] || trap stop INT # an exam that is cut short has nothing to finish
  if [[ $house || ! $sits_exam ]]; then play "play $game $house$against" $((10#$rounds)) "$lanes"; fi
  if [[ $sits_exam ]]; then
    played=0 wins=0
    play "play $game @exam" 999999999 "$lanes"
  fi
  if [[ $name != - && ! $table ]]; then ask stats; fi
  if [[ $chosen && ! $table ]]; then echo "Won $wins of $played."; fi
  if ((unkept)); then echo "The server could not store $unkept of them, so no report has those."; fi
  if [[ $name != - && $played -gt 0 && ($game == pig || $game == liar) ]]; then
    ask "report $game $version"
  fi
}

# Bash reads a script as it goes. With the exit on this line, an edit cannot reach a running bot.
main "$@" && exit
