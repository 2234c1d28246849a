"""How fast games play, beside the last release. Each side is a process of its own, and they take turns on one core."""

from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from evenhand_kernels.loading import builtin_ids
from tests.benchmarks.editing import EXAMPLES, GAMES
from tests.benchmarks.figures import on_one_core, show
from tests.benchmarks.releases import LAST_RELEASE, Installation, probe

TURNS, SECONDS_A_TURN = 21, 0.03
NO_SLOWER = 0.95  # allowing for the noise of a virtual machine
HEARTS, SAVANA, IRONVALE = (EXAMPLES / f"{name}.py" for name in ("hearts", "savana", "ironvale"))


def speeds(probes, then, now):
    """Games a second, in the pair of turns that has the middle ratio. Each side is a target, bots and a way to play."""
    sides = [(ask, str(target), bots, way) for ask, (target, bots, way) in zip(probes, (then, now), strict=True)]
    sizes = [4, 4]
    for _ in range(2):
        found = (ask("speed", *match, games, way) for (ask, *match, way), games in zip(sides, sizes, strict=True))
        sizes = [max(8, int(speed * SECONDS_A_TURN)) for speed in found]
    turns = [
        [ask("speed", *match, games, way) for (ask, *match, way), games in zip(sides, sizes, strict=True)]
        for _ in range(TURNS)
    ]
    return sorted(turns, key=lambda pair: pair[1] / pair[0])[TURNS // 2]


def gain(probes, target, bots="random", way="", at_least=NO_SLOWER):
    then, now = speeds(probes, *[(target, bots, way)] * 2)
    what = f"{Path(target).name}, {way or bots}: {now:,.0f} against {then:,.0f}"
    return now / then, show(what, now / then, "{:.2f}", at_least=at_least)


def learned_cost(probes, game):
    at_random, learned = speeds(probes, (game, "random", ""), (game, "learned", ""))
    return show(game, at_random / learned, "{:.1f}", at_most=15)


@on_one_core()
def main():
    with TemporaryDirectory() as folder:
        then, now = (Installation(Path(folder), release) for release in (LAST_RELEASE, None))
        with probe(then) as old, probe(now) as new:
            probes = old, new
            print(f"Games a second on one core, against {LAST_RELEASE}; the middle ratio of {TURNS} pairs of turns")
            ratios, met = zip(*(gain(probes, game, way="long run") for game in builtin_ids()), strict=True)
            met = [*met, show("their geometric mean", geometric_mean(ratios), "{:.2f}", at_least=1.15)]
            others = [
                *(gain(probes, game, bots) for game in builtin_ids() for bots in ("random", "heuristic")),
                *(gain(probes, game, at_least=2) for game in (HEARTS, SAVANA)),
                gain(probes, IRONVALE),
                gain(probes, GAMES / "banners.py", "tempo", at_least=2),
                *(gain(probes, game, bots) for game in ("savana", IRONVALE) for bots in ("search:sims=25", "learned")),
                gain(probes, IRONVALE, way="experiments"),
            ]
            print(f"The cost of a game of the learned bot, in random games of {LAST_RELEASE}")
            return all(
                [*met, *(is_met for _, is_met in others), *[learned_cost(probes, each) for each in builtin_ids()]]
            )
