"""Plays the starter's decide against itself in OpenSpiel. Usage: openspiel_match.py MATCHES

OpenSpiel's liars_dice is one hand, in which both sides have as many dice. So a match is made of
hands whose loser gives up a die, and in each both are dealt the mean of what they have left.
It prints the seconds that the matches took, without the time to load OpenSpiel.
"""

import random
import sys
import time
from pathlib import Path

import pyspiel  # type: ignore[import-not-found]

sys.path.insert(0, str(Path(__file__).parents[2] / "examples"))
from bot import Bid, Hand, decide

FACES = range(1, 7)
WHO = ["you", "them"]
GAMES = {size: pyspiel.load_game("liars_dice", {"numdice": size}) for size in range(1, 6)}
# For each answer, OpenSpiel's action and the bid as its maker and the other side see it.
BIDS = {
    f"{count} {face}": ((count - 1) * 6 + face - 1, [Bid(who, count, face) for who in WHO])
    for count in range(1, 11)
    for face in FACES
}


def play_hand(size: int, last: Hand) -> int:
    """Returns the loser, where 0 is the side that opens."""
    state = GAMES[size].new_initial_state()
    dice = [sorted(random.choices(FACES, k=size)) for _ in WHO]
    for face in dice[0] + dice[1]:
        state.apply_action(face - 1)
    hands = [Hand("", dice[side], size, [], [], "", {}) for side in (0, 1)]
    side = 0
    while (answer := decide(hands[side], last)) != "liar":
        action, seen = BIDS[answer]
        state.apply_action(action)
        hands[side].bids.append(seen[0])
        hands[1 - side].bids.append(seen[1])
        side = 1 - side
    state.apply_action(12 * size)
    return int(state.player_return(0) > 0)


def main() -> None:
    began, last = time.perf_counter(), Hand()
    for _ in range(int(sys.argv[1])):
        counts = (5, 5)
        while counts[0]:
            loser = play_hand(sum(counts) // 2, last)
            counts = (counts[loser] - 1, counts[1 - loser])
    print(time.perf_counter() - began)


if __name__ == "__main__":
    main()
