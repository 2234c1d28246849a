import numpy as np

from tests.kernels.games.harness import match_of

MIXED = """
from evenhand.rules import *

class Mixed(Game):
    players = seats(Player, 2)
    cards = [Card(worth=worth) for worth in (1, 2, 3)]

    def play(self):
        bids = self.all_choose(lambda player: range(3), "bid")
        for player in self.players:
            player.score += 1000 * bids[player.seat] + 100 * player.choose(self.cards, "take").worth
            player.score += 10 * sum(card.worth for card in player.choose_several(self.cards, "keep", between=(1, 2)))
            player.score += player.choose(["stay", "go"], "decide") == "go"

    @strategy
    def greedy(self, player, verb, option):
        if verb == "bid":
            return option
        if verb in ("take", "decide"):
            return option.worth if verb == "take" else len([word for word in ["go"] if word == option])
        return sum(card.worth for card in option)
"""


def test_one_strategy_rates_options_of_several_types(tmp_path):
    path = tmp_path / "mixed.py"
    path.write_text(MIXED, encoding="utf-8")
    for debug in (False, True):
        match = match_of(path, bots="greedy", debug=debug)
        assert match.game.is_compiled
        assert np.all(match.play(0, 20)["score_2"] == 2351)
