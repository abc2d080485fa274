#!/usr/bin/env python3
"""A Dicehall bot, for Python 3.9 or later. Edit decide, run it, and read the report:

python3 bot.py HOST PORT NAME 4000 --game liar --house shark
"""

import argparse
import collections
import functools
import hashlib
import itertools
import json
import os
import random
import signal
import socket
import sys
import typing
from dataclasses import dataclass, field
from pathlib import Path

if sys.hexversion < 0x030900F0:
    sys.exit("This bot needs Python 3.9 or later.")


@dataclass(frozen=True)
class Bid:
    who: str  # "you" or "them"
    count: int
    face: int


@dataclass
class Hand:
    opponent: str = ""
    dice: list[int] = field(default_factory=list)  # yours, lowest first
    theirs: int = 0  # how many dice they have
    bids: list[Bid] = field(default_factory=list)  # oldest first
    shown: list[int] = field(default_factory=list)  # their dice, after the call
    loser: str = ""  # "you" or "them", after the call
    notes: dict[typing.Any, typing.Any] = field(
        default_factory=dict
    )  # your own, empty with each new hand


# Many matches are open at once, so calls of decide alternate between them. Keep what belongs to
# one hand in hand.notes. If you define learn(hand), it is called after each showdown.


def decide(hand: Hand, last: Hand) -> str:
    """Liar's dice: "COUNT FACE" bids, and "liar" calls. last is the last showdown."""
    if not hand.bids:
        return f"1 {hand.dice[0]}"
    bid = hand.bids[-1]
    fitting = sum(die in (bid.face, 6) for die in hand.dice)  # sixes are wild
    if bid.count >= fitting + hand.theirs / 3:
        return "liar"
    return f"{bid.count + 1} {bid.face}"


def decide_pig(mine: int, theirs: int, total: int) -> str:
    """Pig: "y" rolls again, and "n" holds. total is this turn's points."""
    return "y" if total < 15 else "n"


def decide_twentyone(total: int) -> str:
    """Twenty-one: "y" rolls again, and "n" sticks."""
    return "y" if total < 19 else "n"


def decide_between(low: int, high: int) -> str:
    """Between: "y" if the third die will fall between these."""
    return "y" if high - low > 4 else "n"


# The rest talks to the server, and needs no change.

SOLO_GAMES = ["twentyone", "guess", "double", "between"]
DUELS = ["pig", "liar"]
PASSING_TROUBLES = ["shutdown", "storage", "full", "idle", "limit", "name-in-use"]


class Lost(Exception):
    """The server cannot be played on now, but may be later."""


class Server:
    def __init__(self, host: str, port: int, patience: "float | None") -> None:
        try:
            self.socket = socket.create_connection((host, port), patience)
        except (OSError, UnicodeError) as error:
            raise Lost(f"No server at {host} {port}: {error}") from None
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.unsent: list[str] = []
        self.lines = itertools.chain.from_iterable(self.exchange())

    def exchange(self) -> typing.Iterator[list[str]]:
        """Whenever the lines that came are used up, sends all requests in one write and reads on."""
        rest = b""
        while True:
            try:
                self.socket.sendall("".join(self.unsent).encode())
                self.unsent.clear()
                data = self.socket.recv(1 << 18)
            except OSError:
                data = b""
            if not data:
                raise Lost("The server hung up.")
            whole, _, rest = (rest + data).rpartition(b"\n")
            yield whole.decode().split("\n")

    def ask(self, request: str) -> list[str]:
        """Sends one request, and returns the words of its final line."""
        self.unsent.append(f"{request}\n")
        while not (line := next(self.lines)).startswith("OK "):
            self.heed(line.strip())
        return line.split()

    def heed(self, line: str) -> None:
        """Prints a line that is meant for a person, and stops at an error."""
        keyword, code, *_ = *line.split(), "", ""
        if keyword in ("ERR", "BYE"):
            raise Lost(line) if code in PASSING_TROUBLES else SystemExit(line)
        if keyword in ("STAT", "ROW", "TEXT"):
            print(line.removeprefix("TEXT "))


@dataclass
class Lane:
    """Plays one match after another. Its requests start with its prefix, such as "7: "."""

    prefix: str
    match: str = ""
    opponent: str = ""
    hand: Hand = field(default_factory=Hand)
    last: Hand = field(default_factory=Hand)
    scores: dict[str, int] = field(default_factory=dict)  # in Pig
    rolls: list[int] = field(default_factory=list)  # of the turn in play


@functools.cache
def parse_bid_line(fields: str) -> Bid:
    who, count, face = fields.split()[:3]
    return Bid(who, int(count), int(face))


@functools.cache
def parse_dice_line(fields: str) -> tuple[list[int], int]:
    """Reads a word of dice, and the number after it."""
    dice, number = fields.split()[:2]
    return [int(die) for die in dice], int(number)


def answer_other_games(fields: str) -> str:
    question, *numbers = fields.split()
    if question == "pig":
        return decide_pig(int(numbers[0]), int(numbers[1]), int(numbers[2]))
    if question == "roll":
        return decide_twentyone(int(numbers[0]))
    if question == "between":
        return decide_between(int(numbers[0]), int(numbers[1]))
    if question == "face":
        return str(random.randint(1, 6))
    return "1" if question == "bet" else "n"


class Run:
    """The rounds or matches of one run, over however many connections it takes."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.version = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:6]
        self.played = self.wins = self.unkept = 0
        self.is_stopping = False

    def visit(self, server: Server) -> None:
        """Logs in, plays and prints the report."""
        args, game = self.args, self.args.game
        has_name = server.ask(f"bot {args.name}")[3] != "-"
        server.ask(f"version {self.version}")
        if args.join:
            game = server.ask(f"join {args.join}")[3]
        opponent = f"@{args.house}" if args.house else args.against or ""
        numbered = [f"{number + 1}: " for number in range(args.lanes)]
        if opponent and not opponent.startswith("@"):
            hint = "For a house bot, use --house shark."
            print(f"Waiting for the player {opponent} to name you. {hint}", file=sys.stderr)
        plays = itertools.cycle(
            f"play {each} {opponent}" for each in ([game] if game else SOLO_GAMES)
        )
        if not args.exam:  # an exam that is cut short has nothing to finish
            signal.signal(signal.SIGINT, self.stop)
        try:
            if opponent or not args.exam:
                rounds = sys.maxsize if args.join or args.forever else args.rounds
                self.play(server, numbered if opponent.startswith("@") else [""], plays, rounds)
            if args.exam:
                self.played = self.wins = 0
                self.play(server, numbered, itertools.repeat(f"play {game} @exam"), sys.maxsize)
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if has_name and not args.join:
            server.ask("stats")
        if game and not args.join:
            print(f"Won {self.wins} of {self.played}.")
        if self.unkept:
            print(f"The server could not store {self.unkept} of them, so no report has those.")
        if has_name and self.played and game in DUELS:
            server.ask(f"report {game} {self.version}")

    def stop(self, *_: object) -> None:
        self.is_stopping = True
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.write(2, b" Finishing what is open. Press Ctrl-C again to leave.\n")

    def play(
        self, server: Server, prefixes: list[str], plays: typing.Iterator[str], left: int
    ) -> None:
        # Replies come in the order of the requests, so each is for the lane that has waited longest.
        waiting: collections.deque[Lane] = collections.deque()
        idle = [Lane(prefix) for prefix in reversed(prefixes)]
        send, learn = server.unsent.append, globals().get("learn")

        def begin(most: int) -> None:
            nonlocal left
            for _ in range(0 if self.is_stopping else min(most, len(idle), left)):
                waiting.append(idle.pop())
                send(f"{waiting[-1].prefix}{next(plays)}\n")
                left -= 1

        begin(len(idle))
        while waiting:
            lane = waiting.popleft()
            hand = lane.hand
            for line in server.lines:
                keyword, _, fields = line.partition(" ")
                if keyword == "BID":
                    hand.bids.append(parse_bid_line(fields))
                elif keyword == "ASK":
                    is_bid = fields.startswith("bid")
                    answer = decide(hand, lane.last) if is_bid else answer_other_games(fields)
                    send(f"{lane.prefix}{answer}\n")
                    waiting.append(lane)
                    break
                elif keyword == "HAND":
                    dice, theirs = parse_dice_line(fields)
                    hand = lane.hand = Hand(lane.opponent, dice.copy(), theirs, [], [], "", {})
                elif keyword == "SHOWN":
                    hand.shown = parse_dice_line(fields)[0].copy()
                elif keyword == "LOST":
                    hand.loser, lane.last = fields.partition(" ")[0], hand
                    if self.args.log:
                        self.log_hand(lane)
                    if callable(learn):
                        learn(hand)
                elif keyword in ("CALLED", "SEAL", "SEED"):
                    pass
                elif keyword in ("ROLLED", "HELD"):
                    if self.args.log:
                        self.log_turn(lane, keyword, fields)
                elif keyword == "MATCH":
                    lane.match, _, lane.opponent = fields.split()[:3]
                    lane.scores, lane.rolls = {"you": 0, "them": 0}, []
                elif keyword == "RESULT":
                    self.played += 1
                    self.wins += fields.split()[1] == "win"
                    idle.append(lane)
                    begin(2)  # this lane, and one that was refused before
                    break
                elif keyword == "UNKEPT":
                    self.unkept += 1
                elif keyword == "OK":  # the table is over, or the exam has no more matches
                    break
                elif lane.prefix and line.startswith("ERR limit"):
                    idle.append(lane)
                    left += 1
                    break
                else:
                    server.heed(line)

    def log_hand(self, lane: Lane) -> None:
        hand = vars(lane.hand) | {"bids": [vars(bid) for bid in lane.hand.bids]}
        del hand["notes"]
        self.log(lane, hand)

    def log_turn(self, lane: Lane, keyword: str, fields: str) -> None:
        """Follows a turn of Pig, and logs it at its end."""
        who, number = fields.split()[:2]
        if keyword == "ROLLED":
            lane.rolls.append(int(number))
        points = 0 if 1 in lane.rolls else sum(lane.rolls)
        if keyword == "HELD" or points == 0 or lane.scores[who] + points >= 100:
            scores = {"mine": lane.scores["you"], "theirs": lane.scores["them"]}
            self.log(lane, scores | {"who": who, "rolls": lane.rolls, "points": points})
            lane.scores[who] += points
            lane.rolls = []

    def log(self, lane: Lane, entry: dict[str, typing.Any]) -> None:
        start = {"version": self.version, "match": lane.match, "opponent": lane.opponent}
        self.args.log.write(f"{json.dumps(start | entry)}\n")


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host", nargs="?", default="127.0.0.1")
    parser.add_argument("port", nargs="?", type=int, default=2121)
    parser.add_argument("name", nargs="?", default="pybot", help="or 'NAME SECRET', in quotes")
    parser.add_argument("rounds", nargs="?", type=int, default=100)
    parser.add_argument("--game", choices=SOLO_GAMES + DUELS, help="or else each solo game in turn")
    opponent = parser.add_mutually_exclusive_group()
    opponent.add_argument("--against", metavar="NAME", help="a player, who must name you too")
    opponent.add_argument("--house", choices=["rookie", "regular", "shark", "sleuth", "all"])
    parser.add_argument("--join", metavar="CODE", help="play at this table until it is over")
    parser.add_argument("--exam", action="store_true", help="sit the exam, after any --house")
    parser.add_argument("--lanes", type=int, default=1000, help="matches at once against the house")
    parser.add_argument("--forever", action="store_true", help="play and reconnect until Ctrl-C")
    parser.add_argument("--log", metavar="FILE", help="add each hand or turn as a line of JSON")
    args = parser.parse_intermixed_args()
    if (args.against or args.house or args.log and not args.join) and args.game not in DUELS:
        parser.error("an opponent or a log needs --game pig or --game liar")
    if args.exam and (args.game not in DUELS or args.against or args.join or args.forever):
        parser.error("--exam needs --game pig or --game liar, and no opponent but --house")
    if args.forever and (args.against or args.join):
        parser.error("--forever is for the ladder or the house")
    if not 0 < args.port < 65536 or not 0 < args.lanes <= 1000 or args.rounds < 0:
        parser.error("a port is 1 to 65535, lanes are 1 to 1000, and rounds are 0 or more")
    try:
        # It is written line by line, so that no kill leaves half of one.
        args.log = args.log and open(args.log, "a", buffering=1, encoding="utf-8")  # noqa: SIM115
    except OSError as error:
        parser.error(f"cannot write to {args.log}: {error.strerror}")
    return args


def main() -> None:
    from time import sleep  # here, so that your own code may use the name time

    args = read_arguments()
    run, pause = Run(args), 1
    while True:
        played = run.played
        try:
            # Nothing on the ladder takes half a minute, so such a silence is a lost network.
            server = Server(args.host, args.port, 30 if args.forever else None)
            with server.socket:
                return run.visit(server)
        except Lost as trouble:
            if not args.forever or run.is_stopping:
                sys.exit(str(trouble))
            pause = 1 if run.played > played else min(2 * pause, 60)
            print(f"{trouble} Trying again in {pause} s.", file=sys.stderr)
        sleep(pause)


if __name__ == "__main__":
    try:
        main()
        sys.stdout.flush()
    except BrokenPipeError:  # as after "| head", which has all that it wants
        os._exit(141)
    except KeyboardInterrupt:
        sys.exit(130)
