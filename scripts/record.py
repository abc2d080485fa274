#!/usr/bin/env python3
"""Plays the start of a real match, and draws the terminal as an animated picture for the README.

python3 scripts/record.py target/debug/dicehall > docs/terminal.svg
"""

import re
import socket
import subprocess
import sys
from dataclasses import dataclass
from html import escape

ROWS, COLUMNS, HANDS = 24, 80, 3
LINE_HEIGHT, LETTER_WIDTH, MARGIN = 17, 8.45, 12
READING_SECONDS, TYPING_SECONDS = 0.16, 1.6
COLOURS = {"1": "#fff", "2": "#93a39b", "1;32": "#6fdc8c", "1;31": "#ff8a7a", "33": "#f2c14e"}
COLOURS |= {"1;36": "#6fd3e6", "": "#dfe8e2", "typed": "#fff"}


@dataclass
class Line:
    style: str
    text: str
    seconds: float


def answer(question: str, dice: str) -> str:
    """Raises to the first bid that it is offered while that is likely, and otherwise calls."""
    count, face = re.findall(r"\d+", question) or ["99", "1"]
    return f"{count} {face}" if int(count) <= dice.count(face) + dice.count("6") + 1 else "liar"


def own_dice(picture: list[Line]) -> str:
    """Counts the pips of each die in three rows of a picture."""
    cells = [line.text.split("|")[1::2] for line in picture]
    return "".join(str("".join(die).count("o")) for die in zip(*cells, strict=True))


def play(port: int) -> list[Line]:
    lines: list[Line] = []
    opening = {"What is your name": "Ada", "Type a game's": "color on", "Color is on": "liar"}
    dice, hands = "", 0
    with socket.create_connection(("127.0.0.1", port)) as server:
        for said in server.makefile(encoding="utf-8"):
            style = re.match(r"\x1b\[([\d;]+)m", said)
            text = re.sub(r"\x1b\[[\d;]+m", "", said).rstrip()
            lines.append(Line(style[1] if style else "", text, READING_SECONDS))
            if len(lines) > 5 and lines[-5].text.startswith("A new hand"):
                dice = own_dice(lines[-3:])
            typed = next((it for start, it in opening.items() if text.startswith(start)), None)
            if text.startswith("Your turn"):
                typed = answer(text, dice)
            if text.startswith("Press Enter"):
                typed, hands = "", hands + 1
                lines[-1].seconds += 2 * TYPING_SECONDS
            if hands == HANDS:
                break
            if typed is not None:
                lines[-1].seconds += TYPING_SECONDS
                lines.append(Line("typed", typed, TYPING_SECONDS / 3))
                server.sendall(f"{typed}\n".encode())
    return lines


def draw(lines: list[Line]) -> str:
    """All the lines are on one long sheet, which moves up behind the screen a line at a time."""
    total, elapsed, steps, texts = sum(line.seconds for line in lines), 0.0, "", ""
    width, height = round(COLUMNS * LETTER_WIDTH) + 2 * MARGIN, ROWS * LINE_HEIGHT + MARGIN
    for at, line in enumerate(lines, 1):
        shift = (ROWS - at) * LINE_HEIGHT
        steps += f"{100 * elapsed / total:.2f}%{{transform:translateY({shift}px)}}"
        elapsed += line.seconds
        text = escape(line.text).replace(" ", "\u00a0")
        texts += f'<text y="{at * LINE_HEIGHT - 4}" fill="{COLOURS[line.style]}">{text}</text>\n'
    return f"""<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height + MARGIN}">
<style>
g{{font:14px monospace;transform:translateY({shift}px);animation:play {total:.0f}s step-end infinite}}
@keyframes play{{{steps}}}
@media(prefers-reduced-motion){{g{{animation:none}}}}
</style>
<rect width="100%" height="100%" rx="8" fill="#10201a"/>
<svg x="{MARGIN}" y="{MARGIN}" height="{ROWS * LINE_HEIGHT}"><g>
{texts}</g></svg>
</svg>
"""


def main() -> None:
    flags = ["--db", ":memory:", "--listen", "127.0.0.1:0", "--web", "127.0.0.1:0"]
    with subprocess.Popen([sys.argv[1], *flags], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            picture = draw(play(int(server.stdout.readline().rsplit(":", 1)[1])))
        finally:
            server.terminate()
    sys.stdout.buffer.write(picture.encode())


if __name__ == "__main__":
    main()
