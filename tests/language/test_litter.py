"""A method that only works out a number gives up its lists at once, and no list that is still in use."""

import pytest

from tests.language.both_ways import game_from, same_both_ways

GAME = """
class Trial(Table):
    kept = [[0]]

    def multiples(self, step, count):
        found = [(0, step)]
        for number in range(count):
            found.append((number, number * step))
            {within}
        {after}
        return found

    def worth(self, step, count):
        return sum(product for _, product in self.multiples(step, count))

    def play(self):
        own = [self.roll(6)]
        for _ in range(40):
            own.append(self.worth(self.roll(6), 30))
            own.append(len([self.roll(6) for _ in range(30)]))
        self.see_all(own)
        self.see_all([sum(each) for each in self.kept])
"""
LONG_LOOP = "while count:\n            count -= 1\n            found.append((1, sum([count] * 900)))"


@pytest.mark.parametrize(
    ("within", "after", "is_given_up"),
    [
        ("", "", True),
        ("", LONG_LOOP, True),  # the heap is collected meanwhile
        ("", "self.kept.append([step, len(found)])", False),
        ("self.kept[0].append(number)", "", False),
        ("", "mine = self.kept[0]\n        mine.append(step)", False),
    ],
)
def test_compiled_play_agrees_with_plain_python(within, after, is_given_up, tmp_path):
    game = game_from(GAME.format(within=within, after=after), tmp_path)
    assert ("release(" in game.compiled.program.text) == is_given_up
    assert all(isinstance(row, dict) for row in same_both_ways(game, 3))


def test_options_that_mix_words_and_cards_are_told_apart_as_in_python(tmp_path):
    play = """
    self.deal()
    targets = ["hero", None, *me.hand, "hero", *me.hand]
    for _ in range(20):
        _, card, target = me.choose([("hit", card, target) for card in me.hand for target in targets], "act")
        see(card.rank + (9 if target is None else 5 if target == "hero" else 10 * target.rank))
    """
    game = game_from(play, tmp_path)
    assert "tuple_keys(" in game.compiled.program.text
    assert all(isinstance(row, dict) for row in same_both_ways(game))
