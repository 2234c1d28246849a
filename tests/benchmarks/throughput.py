"""What storing costs beside the bare kernel, what a second worker adds, and how fast stored games are read."""

from pathlib import Path
from tempfile import TemporaryDirectory

from evenhand.analysis import add_up
from evenhand.runs import Workers, simulate
from evenhand.runs.parts import MOST_GAMES
from tests.benchmarks.figures import seconds, show
from tests.pipeline.runs.stores import match_of, stored

GAMES = 4_000_000
REPEATS = 5


def play_bare(match, games):
    for first in range(0, games, MOST_GAMES):
        match.play(first, min(MOST_GAMES, games - first))


def seconds_to_store(match, games, workers):
    with TemporaryDirectory() as data:
        return seconds(simulate, [(match, games)], Path(data), workers)


def main(games=GAMES):
    print(f"Storing {games:,} games of Savana; the best of {REPEATS}")
    match = match_of()
    match.compile()
    with Workers(1) as single, Workers(2) as pair:
        rounds = [
            (seconds(play_bare, match, games), *(seconds_to_store(match, games, each) for each in (single, pair)))
            for _ in range(REPEATS)
        ]
    bare, one, two = map(min, zip(*rounds, strict=True))
    with TemporaryDirectory() as data:
        run = stored(match, games, Path(data))
        reading = min(seconds(add_up, run, 2) for _ in range(REPEATS))
    show("games a second, bare kernel", games / bare, "{:,.0f}")
    show("games a second, stored by 1 worker", games / one, "{:,.0f}")
    show("games a second, stored by 2 workers", games / two, "{:,.0f}")
    show("games a second, read and added up on 2 threads", games / reading, "{:,.0f}")
    return all(
        [
            show("1 worker against the bare kernel", bare / one, "{:.0%}", at_least=0.88),
            show("2 workers against 1", one / two, "{:.2f}", at_least=1.7),
        ]
    )


if __name__ == "__main__":
    main()
