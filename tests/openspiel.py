"""Plays seeded hands of OpenSpiel's liars_dice, and prints each as a line of JSON.

src/house/liar/openspiel_tests.rs replays them. Usage: openspiel.py HANDS_FOR_EACH_PAIR_OF_COUNTS

OpenSpiel deals both players as many dice. So a smaller hand is filled up with dice that do not fit
the last bid, and bids on more dice than are really in play are left out.
"""

import itertools
import json
import random
import sys

import pyspiel  # type: ignore[import-not-found]

FACES = range(1, 7)


def deal(dice: list[list[int]], filler: int) -> pyspiel.State:
    size = max(map(len, dice))
    state = pyspiel.load_game("liars_dice", {"numdice": size}).new_initial_state()
    for hand in dice:
        for face in hand + [filler] * (size - len(hand)):
            state.apply_action(face - 1)
    return state


def legal_moves(state: pyspiel.State, in_play: int) -> dict[str, int]:
    """By OpenSpiel's names for them: `COUNT-FACE` and `Liar`."""
    moves = {state.action_to_string(action): action for action in state.legal_actions()}
    return {
        name: action
        for name, action in moves.items()
        if name == "Liar" or int(name.split("-")[0]) <= in_play
    }


def play(counts: tuple[int, ...], rng: random.Random) -> dict[str, object]:
    dice = [rng.choices(FACES, k=count) for count in counts]
    state = deal(dice, filler=1)
    turns, actions = [], []
    while not state.is_terminal():
        legal = legal_moves(state, sum(counts))
        # Mostly small raises, so that many calls are close ones.
        near = [name for name in legal if name != "Liar"][: rng.choice([6, 6, 6, 60])]
        calls = "Liar" in legal and (not near or rng.random() < 0.25)
        move = "Liar" if calls else rng.choice(near)
        turns.append({"player": state.current_player(), "legal": list(legal), "made": move})
        actions.append(legal[move])
        state.apply_action(legal[move])

    state = deal(dice, filler=2 if turns[-2]["made"].endswith("-1") else 1)
    for action in actions:
        state.apply_action(action)
    return {"dice": dice, "turns": turns, "winner": state.returns().index(1)}


def main() -> None:
    rng = random.Random(1)
    for counts in itertools.product(range(1, 6), repeat=2):
        for _ in range(int(sys.argv[1])):
            print(json.dumps(play(counts, rng)))


if __name__ == "__main__":
    main()
