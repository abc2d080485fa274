"""Checks the dice of Pig and Liar's dice against their seal.

    python3 examples/verify.py lines.txt

The file, or else standard input, holds the lines that a player received in the bot
voice, of any number of matches or replays. Other lines are skipped. The exit status is 0
only if every match was checked and is right.
"""

import hashlib
import sys
from collections.abc import Iterable, Iterator
from itertools import count, islice
from pathlib import Path

Line = list[str]


def sha256(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def sealed_dice(seed: str) -> Iterator[str]:
    for block in count():
        yield from (str(byte % 6 + 1) for byte in sha256(f"{seed}:{block}") if byte < 252)


def check(match: list[Line]) -> int:
    """Returns how many dice were shown, or raises ValueError at the first wrong one."""
    seed = match[-1][1]
    if match[1] != ["SEAL", sha256(seed).hex()]:
        raise ValueError("the line after MATCH is not the seal of this seed")
    dice, checked = sealed_dice(seed), 0
    left, hands = {"you": 5, "them": 5}, {}
    order = ["you", "them"] if match[0][6] == "first" else ["them", "you"]
    for line in match:
        if line[0] == "LOST":
            left[line[1]] -= 1
            continue
        if line[0] == "ROLLED":
            shown, due = line[2], next(dice)
        elif line[0] == "HAND":
            hands = {who: "".join(sorted(islice(dice, left[who]))) for who in order}
            shown, due = line[1], hands["you"]
        elif line[0] == "SHOWN":
            shown, due = line[1], hands.get("them", "")
        else:
            continue
        if shown != due:
            raise ValueError(f"'{' '.join(line)}' should show {due}")
        checked += len(due)
    return checked


def matches(lines: Iterable[str]) -> Iterator[list[Line]]:
    """Each match, from its MATCH line to its SEED line, and then those with no end."""
    unfinished: list[list[Line]] = []  # A replay may be asked for in the middle of a match.
    for line in filter(None, map(str.split, lines)):
        if line[0] == "MATCH" or (line[0] == "SEED" and not unfinished):
            unfinished.append([])
        if unfinished:
            unfinished[-1].append(line)
            if line[0] == "SEED":
                yield unfinished.pop()
    yield from unfinished


def main() -> int:
    data = Path(sys.argv[1]).read_bytes() if sys.argv[1:] else sys.stdin.buffer.read()
    # PowerShell's > writes UTF-16.
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    good = bad = 0
    for match in matches(data.decode(encoding, "replace").splitlines()):
        name = " ".join(match[0][:2])
        if (match[0][0], match[-1][0]) != ("MATCH", "SEED"):
            print(f"{name}: NOT CHECKED, since its MATCH or SEED line is missing")
            bad += 1
            continue
        try:
            print(f"{name}: ok, the seal and {check(match)} dice fit the seed")
            good += 1
        except ValueError as fault:
            print(f"{name}: WRONG, {fault}")
            bad += 1
        except LookupError:
            print(f"{name}: WRONG, a line is cut short or changed")
            bad += 1
    if good + bad == 0:
        print("No whole match was found. Give the bot voice's lines from MATCH to SEED.")
    return 0 if good and not bad else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        sys.exit(f"cannot read the lines: {error}")
