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
