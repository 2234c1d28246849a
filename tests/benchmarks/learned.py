"""What the learned bot costs at its default effort, and how strong it gets."""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from evenhand.runs import Workers
from tests.benchmarks.bots import QUICK_GAMES, show_strength, strength
from tests.benchmarks.figures import show
from tests.benchmarks.hearts import HEARTS
from tests.benchmarks.releases import LAST_RELEASE, Installation, probe
from tests.examples.commands import SOLVED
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
    show("the most that a challenger gains, in points", 100 * learning.challenge.greatest, "{:.1f}")
    return learning, end - start


def is_as_quick(target, seconds):
    with TemporaryDirectory() as folder, probe(Installation(Path(folder), LAST_RELEASE)) as ask:
        then = ask("learning", str(target), 0)
    what = f"{seconds:.0f} CPU s for all learners, against {LAST_RELEASE}'s {then:.0f}"
    return show(what, seconds / then, "{:.2f}", at_most=1)


def seat_1(target, learning):
    """Each learner's rate."""
    match = taught(match_of(target, bots="learned"), learning)
    rows = rows_of(match, QUICK_GAMES)
    return rows.won_1.groupby(match.layout.learner_of(rows.game_index.to_numpy())).mean()


def against_others(target):
    learning, seconds = learn(target)
    wanted, games = GAMES[target]
    met = []
    if target == "eketorp":  # it ran from 18% to 45% in the last release
        rates = seat_1(target, learning)
        what = f"seat 1 wins from {rates.min():.1%} to {rates.max():.1%} among the learners; in points"
        met.append(show(what, 100 * (rates.max() - rates.min()), "{:.1f}", at_most=13.5))
    with Workers() as workers:
        for others, size, at_least in (("heuristic", QUICK_GAMES, wanted), ("search", games, 1)):
            found = strength(target, "learned", others, size, workers, learning)
            met.append(show_strength("learned", others, found, at_least))
    return [*met, is_as_quick(target, seconds)]


def noughts():
    learning, _ = learn(NOUGHTS)
    rows = rows_of(taught(match_of(NOUGHTS, bots="learned"), learning), QUICK_GAMES)
    return [show("games drawn against itself", (rows.end == "full").mean(), "{:.1%}", at_least=0.95)]


def pig():
    learning, _ = learn(PIG)
    match, wins = taught(match_of(PIG, bots="learned"), learning), 0
    for seat in (1, 2):
        rows = rows_of(replace(match, options=match.game.resolve({"perfect_seat": 3 - seat})), 500_000)
        wins += rows[f"won_{seat}"].mean() / 2
    return [
        show("points short of an even chance against perfect play", 50 - 100 * wins, "{:.2f}", at_most=1.5),
    ]


def hex_game():
    learning, _ = learn(SOLVED / "hex.py")
    return [show("games won by seat 1", seat_1(SOLVED / "hex.py", learning).mean(), "{:.1%}", at_least=0.9)]


def main():
    return all([*hex_game(), *noughts(), *pig(), *(met for target in GAMES for met in against_others(target))])
