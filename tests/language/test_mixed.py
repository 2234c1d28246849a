"""Words may stand among squares, cards, players or numbers, and mean the same lowered as plain."""

import numpy as np
import pytest

from tests.kernels.games.harness import match_of
from tests.language.both_ways import game_from, same_both_ways

PROGRAMS = {
    "squares": """
        TOWN = ["inn", "market"]
        ---
        board = {(x, y): x + 2 * y for x in range(2) for y in range(2)}
        free = list(board)
        free += TOWN
        while free:
            spot = me.choose(free, "place")
            free.remove(spot)
            see_all([spot in TOWN, spot in board, spot == "inn", spot != (0, 1), isinstance(spot, str), spot[0] == "m"])
            if spot not in TOWN:
                x, y = spot
                see(board[spot] + 10 * x + 100 * spot[1] + max(*spot))
            else:
                see_all([spot.startswith("i"), TOWN.index(spot)])
    """,
    "cards": """
        self.deal()
        for _ in range(4):
            move = me.choose([*me.hand, "draw", "draw"], "play", or_else="rest")
            see_all([move is None, bool(move), hasattr(move, "rank"), move in me.hand, isinstance(move, Tile)])
            if move == "draw":
                me.hand.draw(self.deck)
            elif move:
                see(move.rank)
                move.move_to(self.discard)
        for each in me.choose_several(["coin"] + list(self.players[1].hand), "take", between=(1, 2)):
            see(9 if each == "coin" else each.rank)
        for each in self.all_choose(lambda player: [*player.hand, "fold"], "show"):
            see(9 if each == "fold" else each.rank)
    """,
    "numbers": """
        for _ in range(8):
            bid = me.choose(["pass", "", *range(-1, 2)], "bid")
            see_all([bool(bid), bid == 0, bid in range(2), bid in ("pass", 1), (bid or "none") == "none"])
            if bid not in ("pass", ""):
                see_all([bid + 1, bid > 0, [5, 6][bid], -bid])
    """,
    "players": """
        for _ in range(6):
            target = self.pick([*self.players, "bank"])
            see_all([bool(target), target is me])
            if target != "bank":
                target.gold += 1
                see(target.seat + target.gold)
    """,
    "a word or None among numbers": """
        word = "a" if roll(2) == 1 else None
        items = [3, word]
        see_all([items[1] is None, items[1] == "a", items[0] == 3])
    """,
    "a filter, a slice or a copy of words that is added to": """
        words = ["a", "b", "c"]
        for items in ([each for each in words if each != "b"], words[1:], list(words)):
            items.append(roll(6))
            see_all([9 if each == "c" else 8 if isinstance(each, str) else each for each in items])
    """,
    "match": """
        for _ in range(6):
            match me.choose([("walk", 1), ("run", 3), "no"], "go"):
                case ("walk", steps):
                    see(steps)
                case (_, steps):
                    see(-steps)
                case "no":
                    see(9)
    """,
    "a field that starts mixed and outlasts a tidying of the heap": """
        class Trial(Table):
            track = ["start", (1, 2), None, "end"]
            def play(self):
                for step in range(400):
                    self.track[self.roll(4) - 1] = self.players[0].choose(["gap", (step, 1), (step, 2)], "lay")
                    self.see_all([0 if not each else 1 if isinstance(each, str) else each[0] for each in self.track])
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_lowered_rows_are_those_of_plain_python(name, tmp_path):
    rows = same_both_ways(game_from(PROGRAMS[name], tmp_path))
    assert [each for each in rows if isinstance(each, str)] == []


def test_a_word_that_is_taken_for_a_number_fails_both_ways(tmp_path):
    rows = same_both_ways(game_from('see(me.choose([1, "pass"], "bid") + 1)', tmp_path), games=12)
    assert {type(each) for each in rows} == {str, dict}


def test_what_a_word_could_also_do_is_declined(tmp_path):
    game = game_from('see(len(me.choose([(1, 2), "pass"], "go")))', tmp_path)
    assert "This may be a word or a tuple" in game.warnings[-1]


@pytest.mark.parametrize(("without", "scores"), [("draw", {1, 2}), ("red 1", {2, 9})])
def test_a_bot_can_do_without_a_word_or_a_card_of_one_choice(without, scores, tmp_path):
    program = """
        move = me.choose([*self.tiles[:2], "draw"], "play")
        me.score = 9 if move == "draw" else move.rank
    """
    path = game_from(program, tmp_path).path
    plain, compiled = (
        match_of(path, bots=f"random:without={without}", debug=each).play(0, 40) for each in (True, False)
    )
    assert set(compiled["score_1"]) == scores
    assert all(np.array_equal(compiled[name], plain[name]) for name in plain)
