"""Games in the language on one core: beside their core versions, and beside plain Python."""

import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

from tests.benchmarks.figures import on_one_core, show
from tests.kernels.games import harness
from tests.reference import model

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
CORE_VERSIONS = {"hearts": EXAMPLES / "core" / "hearts.py", "savana": "savana"}
SHARES_OF_THE_CORE = {"hearts": 0.5, "savana": 0.32}
IN_THE_MODELS_WORDS = ("hearts", "savana", "ironvale")
TURNS, COMPILED_GAMES, PLAIN_GAMES = 9, 20_000, 100


def best_speeds(*sides):
    """Games a second. Each side is a function that plays, and its number of games."""
    best = [0.0] * len(sides)
    for _ in range(TURNS):
        for place, (play, games) in enumerate(sides):
            start = time.thread_time()
            play(games)
            best[place] = max(best[place], games / (time.thread_time() - start))
    return best


def compiled(target):
    match = harness.match_of(target)
    match.compile()
    return lambda games: match.play(0, games), COMPILED_GAMES


def plain(path):
    match = replace(harness.match_of(path), debug=True)
    return lambda games: match.play(0, games), PLAIN_GAMES


def by_the_model(path):
    module = ModuleType(path.stem)
    module.__file__ = str(path)
    with patch.dict(sys.modules, {"evenhand.rules": model, path.stem: module}):
        exec(path.read_text("utf-8"), vars(module))
    (game_class,) = (each for each in vars(module).values() if isinstance(each, type) and hasattr(each, "play"))

    def play(games):
        for _ in range(games):
            with suppress(model.Over):
                game_class().play()

    return play, PLAIN_GAMES


def example(path):
    name = path.stem
    others = {"plain Python": (plain(path), None if name in IN_THE_MODELS_WORDS else 100)}
    if name in IN_THE_MODELS_WORDS:
        others["the model"] = by_the_model(path), 100
    if name in CORE_VERSIONS:
        others["the core version"] = compiled(CORE_VERSIONS[name]), SHARES_OF_THE_CORE[name]
    ours, *theirs = best_speeds(compiled(path), *(side for side, _ in others.values()))
    show(f"{name}: random games a second", ours, "{:,.0f}")
    ratios = [
        show(f"    against {what}, at {speed:,.0f}", ours / speed, "{:.2f}", at_least=target)
        for (what, (_, target)), speed in zip(others.items(), theirs, strict=True)
    ]
    return all(ratios)


@on_one_core()
def main():
    print(f"Games in the language, on one core; the best of {TURNS} turns")
    met = [example(path) for path in sorted(EXAMPLES.glob("*.py"))]
    return all(met)


if __name__ == "__main__":
    raise SystemExit(not main())
