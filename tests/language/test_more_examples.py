"""The examples of worker placement, pushing your luck and sealed bids."""

import pytest

from evenhand.rules import Scenario
from tests.language.test_examples import EXAMPLES, assert_same_rows

ORCHARD, DEEP_DIVE, SALVAGE = (EXAMPLES / f"{name}.py" for name in ("orchard", "deep_dive", "salvage"))


@pytest.mark.parametrize(
    ("path", "changes", "bots", "counter"),
    [
        (ORCHARD, {"seasons": 4}, "greedy,hoarder,random", "crowded"),
        (DEEP_DIVE, {"mercy": True}, "timid,bold,random", "busts"),
        (SALVAGE, {"pricing": "second"}, "honest,miser,random,random", "spent"),
    ],
    ids=["orchard", "deep dive", "salvage"],
)
def test_an_example_compiles_without_a_warning_and_plays_as_plain_python(path, changes, bots, counter):
    assert assert_same_rows(path, changes, bots, 60)[counter].nunique() > 1


def test_a_rival_next_door_costs_a_fruit_and_the_inn_starts_the_next_season():
    scenario = Scenario(ORCHARD)
    game = scenario.game
    scenario.run(game.play, choices=[(0, 0), (0, 1), "inn", (1, 0), (2, 2), (2, 0)])
    assert [player.basket.total() for player in game.players] == [2, 1, 0]
    assert game.crowded == 2
    assert scenario.asked.player is game.players[2]


def test_the_market_pays_more_for_a_set_and_then_has_one_stall_fewer():
    scenario = Scenario(ORCHARD)
    game, player = scenario.game, scenario.game.players[0]
    game.town = ["market", "market"]
    player.basket.update(apple=2, pear=1, plum=1)
    scenario.run(game.place, player, choices=["market"])
    assert (player.score, player.basket.total(), game.town) == (10, 0, ["market"])


@pytest.mark.parametrize(("mercy", "kept"), [(False, 0), (True, 5)])
def test_a_third_shark_loses_the_haul(mercy, kept):
    scenario = Scenario(DEEP_DIVE, dice=6, mercy=mercy)
    diver = scenario.game.players[0]
    rolls = [1, 1, 2, 3, 3, 5, *[5, 5, 1]]
    assert scenario.run(scenario.game.dive, diver, choices=["pearl", "dive"], rolls=rolls) == kept
    assert diver.busts == 1


@pytest.mark.parametrize(("pricing", "coins"), [("first", 8), ("second", 10)])
def test_the_best_bidder_pays_its_own_bid_or_the_next(pricing, coins):
    scenario = Scenario(SALVAGE, players=3, pricing=pricing)
    game = scenario.game
    for player in game.players:
        player.coins = 9
    purse = scenario.give(game.block, "Purse")
    scenario.run(game.auction, choices=[5, "pass", 3])
    assert [player.coins for player in game.players] == [coins, 9, 9]
    assert purse.pile is game.players[0].hold
