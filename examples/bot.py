#!/usr/bin/env python3
"""A Dicehall bot that plays the four solo games in turn, or the game that it is given."""

import argparse
import random
import socket
import sys
from itertools import takewhile

GAMES = ["twentyone", "guess", "double", "between"]


def bid(count: int, face: int, theirs: int, dice: str) -> str:
    """Calls a bid of as many as it expects or more, and otherwise adds one to the count."""
    if count == 0:
        return f"1 {dice[0]}"
    fitting = sum(die in (str(face), "6") for die in dice)
    return "liar" if count >= fitting + theirs / 3 else f"{count + 1} {face}"


def decide(question: str, numbers: list[int]) -> str:
    """The answer to one ASK line. This is the part to change."""
    if question == "pig":
        return "y" if numbers[2] < 15 else "n"
    if question == "bid":
        return bid(numbers[0], numbers[1], numbers[2], str(numbers[3]))
    if question == "roll":
        return "y" if numbers[0] < 16 else "n"
    if question == "between":
        return "y" if numbers[1] - numbers[0] > 7 else "n"
    if question == "bet":
        return "1"
    if question == "face":
        return str(random.randint(1, 6))
    return "n"


class Server:
    """Reads through a file, and writes to the socket. A file that did both would lose lines."""

    def __init__(self, host: str, port: int) -> None:
        self.socket = socket.create_connection((host, port))
        self.replies = self.socket.makefile(encoding="utf-8")


def ask(server: Server, request: str) -> list[str]:
    """Sends one request, and returns the words of its final line."""
    server.socket.sendall(f"{request}\n".encode())
    for line in server.replies:
        words = line.split() or [""]
        if words[0] in ("ERR", "BYE"):
            sys.exit(line.strip())
        if words[0] in ("OK", "ASK", "RESULT"):
            return words
        if words[0] in ("STAT", "ROW"):
            print(line.strip())
    sys.exit("The server hung up.")


def play(server: Server, game: str) -> list[str]:
    """Plays one round or match, and returns its last line: RESULT, or OK over at a table."""
    reply = ask(server, f"play {game}")
    while reply[0] == "ASK":
        numbers = [int(word) for word in takewhile(str.isdigit, reply[2:])]
        reply = ask(server, decide(reply[1], numbers))
    return reply


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host", nargs="?", default="127.0.0.1")
    parser.add_argument("port", nargs="?", type=int, default=2121)
    parser.add_argument("name", nargs="?", default="pybot", help="or 'NAME SECRET', in quotes")
    parser.add_argument("rounds", nargs="?", type=int, default=100)
    parser.add_argument("--join", metavar="CODE", help="play at this table until it is over")
    parser.add_argument("--game", choices=[*GAMES, "pig", "liar"], help="play only this game")
    parser.add_argument("--against", metavar="NAME", help="in a duel: a player, or @rookie")
    args = parser.parse_intermixed_args()
    if args.against and not args.game:
        parser.error("--against needs --game pig or --game liar")

    try:
        server = Server(args.host, args.port)
    except OSError as error:
        sys.exit(f"No server at {args.host} {args.port}: {error}")
    ask(server, f"bot {args.name}")
    if args.join:
        game = ask(server, f"join {args.join}")[3]
        while play(server, game)[0] == "RESULT":
            pass
    elif args.game:
        game = f"{args.game} {args.against}" if args.against else args.game
        wins = sum(play(server, game)[2] == "win" for _ in range(args.rounds))
        ask(server, "stats")
        print(f"Won {wins} of {args.rounds}.")
    else:
        for number in range(args.rounds):
            play(server, GAMES[number % len(GAMES)])
        ask(server, "stats")


if __name__ == "__main__":
    main()
