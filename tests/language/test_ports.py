"""The examples that also exist on the core play the same game there."""

import numpy as np
import pytest

from tests.examples.commands import CORE_GAMES, EXAMPLES
from tests.examples.test_core_games import assert_mean
from tests.kernels.games.harness import match_of

GAMES = 100_000


def test_pig_agrees_with_its_exact_solution():
    assert_mean(match_of(EXAMPLES / "pig.py", bots="careful").play(0, 3 * GAMES)["won_1"], 0.534698)


@pytest.mark.parametrize(
    ("name", "bots", "columns"),
    [
        ("lifeboat", "heuristic", ["won_1", "turns", "rounds", "rowed"]),
        ("tug_of_war", "random", ["won_1", "won_2", "score_3", "tied", "level_rounds"]),
    ],
)
def test_an_example_agrees_with_its_twin_on_the_core(name, bots, columns):
    matches = [match_of(folder / f"{name}.py", {"players": 3}, bots) for folder in (EXAMPLES, CORE_GAMES)]
    ours, twin = (match.play(start, GAMES) for match, start in zip(matches, (0, GAMES), strict=True))
    for column in columns:
        assert_mean(np.subtract(ours[column], twin[column], dtype=float), 0)
