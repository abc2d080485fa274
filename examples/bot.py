#!/usr/bin/env python3
"""A Dicehall bot that plays all four games in turn."""

import argparse
import random
import socket
import sys

GAMES = ["twentyone", "guess", "double", "between"]


def decide(question: str, numbers: list[int]) -> str:
    """The answer to one ASK line. This is the part to change."""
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
    """Plays one round, and returns its last line: RESULT, or OK over at a table."""
    reply = ask(server, f"play {game}")
    while reply[0] == "ASK":
        reply = ask(server, decide(reply[1], [int(word) for word in reply[2:4]]))
    return reply


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host", nargs="?", default="127.0.0.1")
    parser.add_argument("port", nargs="?", type=int, default=2121)
    parser.add_argument("name", nargs="?", default="pybot", help="or 'NAME SECRET', in quotes")
    parser.add_argument("rounds", nargs="?", type=int, default=100)
    parser.add_argument("--join", metavar="CODE", help="play at this table until it is over")
    args = parser.parse_intermixed_args()

    try:
        server = Server(args.host, args.port)
    except OSError as error:
        sys.exit(f"No server at {args.host} {args.port}: {error}")
    ask(server, f"bot {args.name}")
    if args.join:
        game = ask(server, f"join {args.join}")[3]
        while play(server, game)[0] == "RESULT":
            pass
    else:
        for number in range(args.rounds):
            play(server, GAMES[number % len(GAMES)])
        ask(server, "stats")


if __name__ == "__main__":
    main()
