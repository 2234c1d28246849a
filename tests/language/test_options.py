from dataclasses import replace

import pytest

from evenhand_kernels import facade
from evenhand_kernels.errors import InputError

GAME = """\
from evenhand.rules import *

class Twins(Game):
    players = seats(Player, 2)
    price = option({"Red Gem": 1, "red_gem": 2, "Blue Gem": 3}, "What a gem costs")

    def play(self):
        self.end("over")
"""
MARKET = """\
from evenhand.rules import *

class Market(Game):
    players = seats(Player, 2)
    goods = option(["tea", "silk"], "What each seat sells")
    rate = option({"tea": 1.5, "silk": 2}, "What it fetches")

    def play(self):
        for player, good in zip(self.players, self.goods):
            player.score = int(10 * self.rate[good])
        self.end("sold")
"""


def test_an_option_may_be_a_list_of_words_or_a_dict_of_fractions(tmp_path):
    (path := tmp_path / "market.py").write_text(MARKET)
    game = facade.load_game(str(path))
    assert game.is_compiled and not game.warnings
    for changes, scores in [({}, [15, 20]), ({"goods": "silk", "rate.silk": "0.5"}, [5, 0])]:
        match = facade.Match(game, game.resolve(changes))
        for rows in (match.play(0, 1), replace(match, debug=True).play(0, 1)):
            assert [rows["score_1"][0], rows["score_2"][0]] == scores


def test_a_loosely_typed_name_is_taken_only_if_it_fits_one_option(tmp_path):
    (path := tmp_path / "twins.py").write_text(GAME)
    game = facade.load_game(str(path))
    assert [game.option_named(name).default for name in ("price.Red Gem", "price.red_gem", "price.blue-gem")] == [
        1,
        2,
        3,
    ]
    with pytest.raises(InputError, match=r"could mean price\.Red Gem or price\.red_gem"):
        game.option_named("price.RED-GEM")
