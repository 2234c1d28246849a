"""The three card games among the examples, against their plain selves and against figures from elsewhere."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evenhand_kernels.engine.replay import replay
from tests.kernels.games.harness import match_of, rows_of
from tests.reference.programs import COMPILER, furthest_apart, reference_rows

pytestmark = pytest.mark.xdist_group("language examples")
EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
HEARTS, SAVANA, IRONVALE = (EXAMPLES / f"{name}.py" for name in ("hearts", "savana", "ironvale"))

WITH_A_STRATEGY = """
from evenhand.rules import *
from ironvale import Ironvale

class Planned(Ironvale):
    @strategy
    def builder(self, player, verb, option):
        if verb == "spy on":
            return len(option.hand)
        worth = option.points + (option.ore_income + option.gold_income) * (10 - len(player.tableau)) / 3
        return -worth if verb == "discard" else 1 + worth + (verb == "draft") * 2 * player.can_pay(option)
"""


def assert_mean(values, expected, its_error):
    """`its_error` is the standard error of the expected figure, or a quarter of its rounding."""
    assert abs(np.mean(values) - expected) < 4 * (np.var(values) / len(values) + its_error**2) ** 0.5


def assert_same_rows(path, changes, bots, games):
    compiled, plain = (match_of(path, changes, bots, debug=debug) for debug in (False, True))
    assert plain.is_plain and not compiled.is_plain and not compiled.game.warnings
    rows = rows_of(compiled, games)
    pd.testing.assert_frame_equal(rows, rows_of(plain, games))
    return rows


def share_of_wins(rows, bot):
    seats = [name.removeprefix("won_") for name in rows if name.startswith("won_")]
    won = sum(rows[f"won_{seat}"] & (rows[f"bot_{seat}"] == bot) for seat in seats)
    return (won / rows.filter(regex="^won_").sum(axis=1)).mean()


@pytest.mark.parametrize(
    ("path", "changes"),
    [
        (IRONVALE, {}),
        (IRONVALE, {"players": 4, "tableau_size": 15, "deck.Spy": 20, "ore.Colossus": 0, "keywords.Keep": "Arcane"}),
        (HEARTS, {"queen": 5}),
        (SAVANA, {"players": 3, "value.lion": 6}),
    ],
    ids=["ironvale", "ironvale varied", "hearts", "savana"],
)
def test_random_play_gives_the_same_rows_plain_and_compiled(path, changes):
    assert_same_rows(path, changes, "random", 100)


def test_a_strategy_gives_the_same_rows_plain_and_compiled(tmp_path):
    for name in ("ironvale.py", "ironvale.csv"):
        (tmp_path / name).write_bytes((EXAMPLES / name).read_bytes())
    (tmp_path / "planned.py").write_text(WITH_A_STRATEGY, encoding="utf-8")
    rows = assert_same_rows(tmp_path / "planned.py", {}, "builder,random,builder:without=temple", 100)
    assert share_of_wins(rows, "random") < 0.1


def test_hearts_agrees_with_open_spiel():
    rows = rows_of(match_of(HEARTS), 100_000)
    scores = rows.filter(like="score_").sum(axis=1)
    moon = rows.end == "a seat shot the moon"
    assert set(scores[moon]) == {78} and set(scores[~moon]) == {26}
    assert_mean(scores / 4, 6.644, 0.000125)
    assert_mean(moon, 0.0110, 0.0000125)
    assert_mean(rows.tied, 0.2495, 0.0000125)


@pytest.mark.parametrize(
    ("path", "figures"),
    [
        (
            IRONVALE,
            {"turns": (38.776, 0.022), "score_1": (25.02, 0.044), "won_1": (0.3362, 0.0027), "tied": (0.0486, 0.0012)},
        ),
        (
            SAVANA,
            {"turns": (54.413, 0.020), "score_1": (21.63, 0.072), "won_1": (0.2555, 0.0025), "tied": (0.0327, 0.001)},
        ),
    ],
    ids=["ironvale", "savana"],
)
def test_an_example_agrees_with_the_model_that_first_gave_the_words_their_meaning(path, figures):
    """The figures are means and standard errors over 30,000 games of that model, which shares no code with this."""
    rows = rows_of(match_of(path), 30_000)
    for name, (mean, error) in figures.items():
        assert_mean(rows[name], mean, error)


@pytest.mark.skipif(not COMPILER and not os.environ.get("CI"), reason="there is no C compiler")
@pytest.mark.parametrize("changes", [{}, {"players": 2, "face_down_limit": 5, "deck.lion": 9, "value.giraffe": 4}])
def test_savana_agrees_with_the_c_program(changes):
    theirs, ours = reference_rows("savana", changes, 50_000), rows_of(match_of(SAVANA, changes), 50_000)
    gap, where = furthest_apart(ours.assign(end=ours.end.str.split().str[1]), theirs)
    assert gap < 5, where


@pytest.mark.parametrize(("path", "players", "least"), [(IRONVALE, 3, 0.8), (HEARTS, 4, 0.38), (SAVANA, 4, 0.38)])
def test_search_beats_random_play(path, players, least):
    match = match_of(path, bots="search:sims=40" + ",random" * (players - 1))
    assert share_of_wins(rows_of(match, 300), "search:sims=40") > least
    for index in range(5):  # it fails unless plain Python makes the same of search's moves
        replay(match, index)
