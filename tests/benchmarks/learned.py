"""What the learned bot costs at its default effort, how strong it gets, and how fast it plays."""

import time
from dataclasses import replace
from pathlib import Path

from evenhand.runs import Workers
from tests.benchmarks.bots import QUICK_GAMES, show_strength, strength
from tests.benchmarks.figures import on_one_core, show
from tests.benchmarks.hearts import HEARTS
from tests.benchmarks.kernels import TURNS, games_for_a_turn, timed
from tests.kernels.bots.learning import learnt, taught
from tests.kernels.games.harness import match_of, rows_of

# The multiple of a fair share to win against the heuristic, and the games against search.
GAMES = {
    "savana": (1.5, 2400),
    "triba_vivo": (2.2, 600),
    "awimbawe": (1.35, 600),
    "vikings_landing": (1.05, 960),
    "eketorp": (1.0, 192),
    HEARTS: (1.3, 960),
}
NOUGHTS, PIG = Path(__file__).parents[1] / "kernels" / "bots" / "noughts.py", Path(__file__).with_name("pig.py")


def learn(target):
    """As a command does: from nothing, and then a little further."""
    match = match_of(target, bots="learned")
    print(f"The learned bot in {match.game.about.title}")
    learnt(match, effort=1)  # compiles
    start = time.process_time()
    root = learnt(match)
    middle = time.process_time()
    learning = learnt(match, start=root)
    end = time.process_time()
    show("CPU seconds to learn a variant further", end - middle, "{:.0f}")
    return learning, show("CPU minutes in all, for all learners", (end - start) / 60, "{:.1f}", at_most=5)


@on_one_core()
def speed(target, learning):
    matches = [match_of(target), taught(match_of(target, bots="learned"), learning)]
    sizes = list(map(games_for_a_turn, matches))
    turns = [[timed(match, games)[0] for match, games in zip(matches, sizes, strict=True)] for _ in range(TURNS)]
    at_random, learned = map(max, zip(*turns, strict=True))
    return show("cost of a game, in random games", at_random / learned, "{:.1f}", at_most=15)


def against_others(target):
    learning, is_cheap = learn(target)
    wanted, games = GAMES[target]
    met = [is_cheap, speed(target, learning)]
    with Workers() as workers:
        for others, size, at_least in (("heuristic", QUICK_GAMES, wanted), ("search", games, None)):
            found = strength(target, "learned", others, size, workers, learning)
            met.append(show_strength("learned", others, found, at_least))
    return met


def noughts():
    learning, is_cheap = learn(NOUGHTS)
    rows = rows_of(taught(match_of(NOUGHTS, bots="learned"), learning), QUICK_GAMES)
    return [is_cheap, show("games drawn against itself", (rows.end == "full").mean(), "{:.1%}", at_least=0.95)]


def pig():
    learning, is_cheap = learn(PIG)
    match, wins = taught(match_of(PIG, bots="learned"), learning), 0
    for seat in (1, 2):
        rows = rows_of(replace(match, options=match.game.resolve({"perfect_seat": 3 - seat})), 500_000)
        wins += rows[f"won_{seat}"].mean() / 2
    return [
        is_cheap,
        show("points short of an even chance against perfect play", 50 - 100 * wins, "{:.2f}", at_most=1.5),
    ]


def main():
    return all([*noughts(), *pig(), *(met for target in GAMES for met in against_others(target))])
