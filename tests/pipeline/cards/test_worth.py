"""Games whose answers are known exactly. A card of the lottery nets its cost in points, unless a test edits it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.analysis.cards.judging import excesses, usual_worths, verdict_on
from evenhand.analysis.cards.means import Means
from evenhand.conducting.cards.trial_plan import design_of
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import Experiment, Pair
from tests.examples.commands import as_read, run
from tests.kernels.games.harness import match_of

pytestmark = [pytest.mark.xdist_group("lottery"), pytest.mark.usefixtures("in_a_scratch_folder")]
LOTTERY = Path(__file__).with_name("lottery.py")
SHEET = pd.read_csv(LOTTERY.with_suffix(".csv"), index_col="Name")


def worth_of(card, **points):
    """Against the mean of the other kinds, which have as many copies each."""
    nets = (pd.Series(SHEET.Points.to_dict() | points) - SHEET.Cost) / 100
    return nets[card] - nets.drop(card).mean()


def cards(*flags):
    found = run("cards", LOTTERY, "--json", *flags)
    return {each["card"]: each for each in found["cards"]}, found["pairs"]


def outliers(found):
    return {name: each["verdict"] for name, each in found.items() if each["verdict"].startswith("too")}


def test_a_broken_card_that_all_take_is_named_and_given_the_cost_that_mends_it():
    found, pairs = cards("--set", "points.Dye=20")
    dye = found["Dye"]
    assert dye["taken"] > 0.999  # the learned bot draws its moves by lot
    assert outliers(found) == {"Dye": "too strong"} and not pairs
    for name, each in found.items():
        assert each["worth"] == pytest.approx(worth_of(name, Dye=20), abs=0.015)
        assert each["high"] - each["worth"] < 0.011
    assert dye["offered"] == pytest.approx(4 * (1 - 33 * 32 * 31 / (36 * 35 * 34)), abs=0.03)
    assert dye["suggested_cost"] == pytest.approx(10, abs=1)  # where 20 - cost is the cost
    assert abs(dye["suggested_excess"]) < 0.03


def test_a_useless_card_that_only_leaders_can_take_is_too_weak():
    found, _ = cards(
        "--bots", "random", "--set", "head_start=30", "--set", "leaders_only.Log=true", "--set", "points.Log=0"
    )
    assert outliers(found) == {"Log": "too weak"}
    assert found["Log"]["worth"] == pytest.approx(worth_of("Log", Log=0), abs=0.012)


def test_a_planted_pair_is_found_with_its_bonus():
    _, pairs = cards("--bots", "random", "--set", "bonus=30", "--set", "in_set.Axe=true", "--set", "in_set.Hat=true")
    [pair] = pairs
    assert sorted(pair["cards"]) == ["Axe", "Hat"]
    assert pair["low"] < 0.3 < pair["high"] < 0.36


def test_a_dealt_card_is_set_against_another_in_its_place():
    found, _ = cards("--set", "dealt=true", "--set", "points.Gem=23")
    assert (found["Gem"]["measure"], found["Gem"]["taken"], outliers(found)) == ("drawn", None, {"Gem": "too strong"})
    assert found["Gem"]["when_drawn"] == pytest.approx(worth_of("Gem", Gem=23), abs=0.012)


def test_intervals_cover_and_cards_in_line_raise_no_more_alarms_than_stated():
    alarms, covered = 0, []
    for seed in range(20):
        found = evenhand.cards(LOTTERY, bots="random", seed=seed, games=1500, tolerance=0).set_index("card")
        alarms += found.verdict.str.startswith("too").any()
        covered += [row.low <= worth_of(name) <= row.high for name, row in found.iterrows()]
    assert alarms <= 2 and 0.92 < np.mean(covered) < 0.995


def test_equal_cards_raise_a_false_alarm_in_at_most_one_deck_of_twenty():
    luck, costs, alarms = np.random.default_rng(1), np.arange(40.0) % 8, 0
    for _ in range(100):
        gains, games = luck.choice([-1.0, 0, 0, 1], 40_000), np.arange(40_000) // 10
        worths = Means.of(gains, luck.integers(40, size=40_000), 40, games, learns=False)
        alarms += any(verdict_on(each, 0).startswith("too") for each in excesses(worths, costs, np.zeros((40, 2))))
    assert alarms <= 5


def test_a_broken_card_moves_no_other_cards_mark():
    costs = np.array([0.0, 1, 2, 3, 4, 5, 9])
    worths = np.array([[0.5, 0.01, 0.02, 0.03, 0.04, 0.05, 0.09]])
    assert usual_worths(worths, costs, costs)[0] == pytest.approx(costs / 100)


@pytest.mark.parametrize("dealt", [False, True])
def test_plain_python_makes_the_same_trials(dealt):
    match, way = match_of(LOTTERY, {"dealt": dealt}, "heuristic"), 2 * dealt
    design = design_of(np.full((3, 12), 0.5))._replace(pairs=(Pair(0, way, 9, way, 1 << 20),))
    compiled, plain = (Experiment(replace(match, debug=debug), design).play(5, 60) for debug in (False, True))
    assert len(compiled.rows) > 100
    assert all(np.array_equal(ours, theirs) for ours, theirs in zip(compiled, plain, strict=True))


def test_tune_mends_the_broken_cards_alone_and_writes_the_sheet():
    SHEET.assign(Points=pd.Series(SHEET.Points.to_dict() | {"Dye": 20, "Log": 0})).to_csv("broken.csv")
    tuned = run("tune", LOTTERY, "--deck", "broken.csv", "--goal", "fair:card", "--lever", "Points", "--json")
    assert tuned["changes"] == pytest.approx({"points.Dye": 4, "points.Log": 8}, abs=1)
    assert tuned["before"]["goals"][0]["verdict"] == "missed" != tuned["goals"][0]["verdict"]
    written = pd.read_csv(Path(tuned["path"]) / "deck.csv", index_col="Name")
    assert written.Points.Dye == tuned["changes"]["points.Dye"] and written.Cost.equals(SHEET.Cost)


def test_a_comparison_prefers_the_mended_deck_and_lists_every_edit():
    broken = SHEET.rename(index={"Log": "Mug"})
    broken.loc["Dye", "Points"] = 30
    broken.to_csv("broken.csv")
    decks = "--deck", "broken.csv", "--deck", LOTTERY.with_suffix(".csv")
    moved = run("compare", LOTTERY, *decks, "--games", 20_000, "--json")["differences"]
    [shift] = [row for row in moved if row["metric"] == "card_imbalance"]
    assert shift["verdict"] == "matters" and shift["difference"] == pytest.approx(-0.26, abs=0.04)
    page = as_read(next(Path("reports").glob("*/index.html")).read_text())
    assert all(
        words in page
        for words in ("The cards are better balanced", "removed", "added", "<td>Mug", "cards-before-and-after")
    )


@pytest.mark.parametrize(
    ("target", "settings", "message"),
    [
        ("savana", {}, "has no cards to appraise"),
        (LOTTERY, {"cost": "Cots"}, "no column of numbers 'Cots'. Did you mean"),
    ],
)
def test_bad_input_is_named(target, settings, message):
    with pytest.raises(InputError, match=message):
        evenhand.cards(target, **settings)
