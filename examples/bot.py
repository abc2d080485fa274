#!/usr/bin/env python3
"""A Dicehall bot, for Python 3.9 or later. Edit decide, run it, and read the report:

python3 bot.py HOST PORT NAME 4000 --game liar --house shark
"""

import argparse
import hashlib
import os
import random
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

if sys.hexversion < 0x030900F0:
    sys.exit("This bot needs Python 3.9 or later.")


@dataclass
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
    return "y" if total < 16 else "n"


def decide_between(low: int, high: int) -> str:
    """Between: "y" if the third die will fall between these."""
    return "y" if high - low > 7 else "n"


# The rest talks to the server, and needs no change.

SOLO_GAMES = ["twentyone", "guess", "double", "between"]
DUELS = ["pig", "liar"]


class Server:
    def __init__(self, host: str, port: int) -> None:
        try:
            self.socket = socket.create_connection((host, port))
        except (OSError, UnicodeError) as error:
            sys.exit(f"No server at {host} {port}: {error}")
        self.lines = self.socket.makefile(encoding="utf-8")
        self.opponent, self.hand, self.last = "", Hand(), Hand()
        self.unkept = 0

    def ask(self, request: str) -> list[str]:
        """Sends one request in one write, and returns the words of its final line."""
        self.send(request)
        while True:
            line = self.read()
            words = line.split() or [""]
            if words[0] in ("OK", "ASK", "RESULT"):
                return words
            if words[0] in ("ERR", "BYE"):
                sys.exit(line.strip())
            if words[0] in ("STAT", "ROW", "TEXT"):
                print(line.strip().removeprefix("TEXT "))
            self.remember(words)

    def send(self, request: str) -> None:
        with suppress(OSError):  # the next read says why
            self.socket.sendall(f"{request}\n".encode())

    def read(self) -> str:
        with suppress(OSError):
            for line in self.lines:
                return line
        sys.exit("The server hung up.")

    def remember(self, words: list[str]) -> None:
        if words[0] == "MATCH":
            self.opponent = words[3]
        elif words[0] == "HAND":
            self.hand = Hand(self.opponent, [int(die) for die in words[1]], int(words[2]))
        elif words[0] == "BID":
            self.hand.bids.append(Bid(words[1], int(words[2]), int(words[3])))
        elif words[0] == "SHOWN":
            self.hand.shown = [int(die) for die in words[1]]
        elif words[0] == "LOST":
            self.hand.loser = words[1]
            self.last = self.hand
        elif words[0] == "UNKEPT":
            self.unkept += 1

    def play(self, game: str) -> list[str]:
        """Plays one round or match. Its last line is RESULT, or OK when a table is over."""
        reply = self.ask(f"play {game}")
        while reply[0] == "ASK":
            reply = self.ask(self.answer(reply[1], reply[2:]))
        return reply

    def answer(self, question: str, fields: list[str]) -> str:
        if question == "bid":
            return decide(self.hand, self.last)
        if question == "pig":
            return decide_pig(*map(int, fields[:3]))
        if question == "roll":
            return decide_twentyone(int(fields[0]))
        if question == "between":
            return decide_between(*map(int, fields[:2]))
        if question == "face":
            return str(random.randint(1, 6))
        return "1" if question == "bet" else "n"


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
    args = parser.parse_intermixed_args()
    if (args.against or args.house) and not args.game:
        parser.error("an opponent needs --game pig or --game liar")
    if not 0 < args.port < 65536:
        parser.error("a port is 1 to 65535")
    return args


def main() -> None:
    args = read_arguments()
    version = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:6]
    server = Server(args.host, args.port)
    has_name = server.ask(f"bot {args.name}")[3] != "-"
    server.ask(f"version {version}")
    game, played, wins = args.game, 0, 0
    if args.join:
        game = server.ask(f"join {args.join}")[3]
        while server.play(game)[0] == "RESULT":
            played += 1
    else:
        opponent = f"@{args.house}" if args.house else args.against or ""
        if opponent and not opponent.startswith("@"):
            hint = "For a house bot, use --house shark."
            print(f"Waiting for the player {opponent} to name you. {hint}", file=sys.stderr)
        while played < args.rounds:
            result = server.play(f"{game or SOLO_GAMES[played % len(SOLO_GAMES)]} {opponent}")
            played += 1
            wins += result[2] == "win"
        if has_name:
            server.ask("stats")
        if game:
            print(f"Won {wins} of {played}.")
    if server.unkept:
        print(f"The server could not store {server.unkept} of them, so no report has those.")
    if has_name and played and game in DUELS:
        server.ask(f"report {game} {version}")


if __name__ == "__main__":
    try:
        main()
        sys.stdout.flush()
    except BrokenPipeError:  # as after "| head", which has all that it wants
        os._exit(141)
    except KeyboardInterrupt:
        sys.exit(130)
