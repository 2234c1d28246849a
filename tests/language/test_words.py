"""What each word of the language means. Every game here is played as plain Python and lowered, for the same rows."""

import re
from textwrap import dedent, indent

import pandas as pd
import pytest

from evenhand.rules import Scenario
from evenhand_kernels.engine.failures import GameFailure
from evenhand_kernels.engine.replay import replay
from evenhand_kernels.errors import InputError
from evenhand_kernels.loading import load_game
from tests.kernels.games.harness import match_for, rows_of

SHEET = """\
Name,Count,Cost,Weight,Keywords,Text
Ox,3,2,1.5,"Farm, Beast, +1/+1",Gain 2 gold. Draw 1 card.
Hut,2,,0.5,Farm,
Gem,1,7,0,,Your Farm cards are free.
"""
GAME = """\
from evenhand.rules import *

class Good(Card):
    cost: int = column("Cost")
    weight: float = column("Weight")
    keywords: set[str] = column("Keywords")
    text: str = column("Text")
    gain: int = column("Text", find=r"Gain (\\d+) gold")
    draws: bool = column("Text", find="Draw")
    frees: str = column("Text", find=r"Your (\\w+) cards")
{card}

class Seat(Player):
    hand = Pile(seen_by="owner")
    goods = Counts()
    track = [0, 0]
    gold: int = 1
{player}

class Fair(Game):
    "A day at the fair."

    players = seats(Seat, 3, between=(1, 4))
    cards = sheet(Good, "goods.csv")
    deck = Pile(seen_by="nobody")
    table = Pile()
    seen = counter("What a test looks at")
{game}

    def holds(self, pile, names):
        return [card.name for card in pile] == names

    def play(self):
        me, you, third = self.players[0], self.players[1 % len(self.players)], self.players[-1]
        deck, table = self.deck, self.table
        ox, hut, gem = self.cards[0], self.cards[1], self.cards[2]
{play}
"""


@pytest.fixture
def write(tmp_path):
    def written(play="pass", **declared):
        parts = {name: indent(dedent(declared.get(name, "")), " " * 4) for name in ("card", "player", "game")}
        (tmp_path / "goods.csv").write_text(SHEET, encoding="utf-8")
        (tmp_path / "fair.py").write_text(GAME.format(play=indent(dedent(play), " " * 8), **parts), encoding="utf-8")
        return tmp_path / "fair.py"

    return written


@pytest.fixture
def game_of(write):
    return lambda play="pass", **declared: load_game(write(play, **declared))


def both_ways(game, games=12, changes=None, bots="random"):
    assert game.is_compiled and not game.warnings, game.warnings
    plain = match_for(game, changes, bots, debug=True)
    rows = rows_of(plain, games)
    pd.testing.assert_frame_equal(rows_of(match_for(game, changes, bots), games), rows)
    return rows


def winners(row):
    return [seat for seat in range(1, 5) if row.get(f"won_{seat}")]


# These assert what they mean, both ways.
FIRST_WORDS = {
    "sheet and column": """
        assert self.holds(self.cards, ["Ox", "Hut", "Gem"]) and [each.copies for each in self.cards] == [3, 2, 1]
        assert (ox.cost, hut.cost, ox.weight, ox.gain, hut.gain) == (2, 0, 1.5, 2, 0)
        assert ox.draws and not gem.draws and gem.frees == "Farm" and not ox.frees and not hut.text
        assert "Beast" in ox.keywords and "Beast" not in hut.keywords and not gem.keywords and len(ox.keywords) == 3
        assert gem.frees in hut.keywords and ox.frees not in hut.keywords and ox.keywords & hut.keywords == {"Farm"}""",
    "fill": """
        deck.fill(self.cards)
        assert self.holds(deck, ["Ox", "Ox", "Ox", "Hut", "Hut", "Gem"])
        assert deck[0] is not deck[1] and deck[0] != deck[1] and deck[0].kind is ox and ox.kind is ox
        assert deck[0].pile is deck and deck[0] in deck and ox not in deck""",
    "put": """
        deck.fill(self.cards)
        card = deck.pop()
        table.put(card)
        table.put(hut)
        assert self.holds(table, ["Gem", "Hut"]) and table[0] is card and card.pile is table and len(deck) == 5""",
    "move_to": """
        deck.fill(self.cards)
        deck[3].move_to(table)
        deck[0].move_to(deck)
        assert self.holds(deck, ["Ox", "Ox", "Hut", "Gem", "Ox"]) and table[0].pile is table""",
    "draw": """
        deck.fill(self.cards)
        table.draw(deck)
        table.draw(deck, 0)
        table.draw(deck, -1)
        table.draw(deck, count=2)
        assert self.holds(table, ["Gem", "Hut", "Hut"])
        table.draw(deck, 9)
        table.draw(deck)
        assert len(table) == 6 and not deck and all(card.pile is table for card in table)""",
    "refill": """
        deck.fill([gem])
        table.fill([ox, hut])
        me.hand.draw(deck, refill=table)
        assert len(table) == 5 and not deck
        me.hand[0].move_to(deck)
        me.hand.draw(deck, 3, refill=table)
        assert me.hand[0].name == "Gem" and (len(me.hand), len(deck), len(table)) == (3, 3, 0)
        me.hand.draw(deck, 9, table)
        assert len(me.hand) == 6""",
    "move_all": """
        table.fill([hut, gem])
        table.move_all(deck)
        assert self.holds(deck, ["Gem", "Hut", "Hut"]) and not table
        deck.move_all(deck)
        assert self.holds(deck, ["Gem", "Hut", "Hut"])""",
    "top": """
        deck.fill([hut, gem])
        assert self.holds(deck.top(2), ["Gem", "Hut"]) and len(deck.top(9)) == len(deck) == 3 and not deck.top(0)""",
    "count": """
        deck.fill(self.cards)
        assert (deck.count(ox), deck.count(deck[3]), table.count(gem)) == (3, 2, 0)""",
    "a pile is a list": """
        deck.fill(self.cards)
        card = deck[4]
        deck.remove(card)
        table.append(card)
        deck.sort(key=lambda each: each.cost, reverse=True)
        assert self.holds(deck + table, ["Gem", "Ox", "Ox", "Ox", "Hut", "Hut"]) and deck.index(deck[2]) == 2
        deck.reverse()
        table.extend(deck[:2])
        del deck[0]
        assert self.holds(table, ["Hut", "Hut", "Ox"]) and self.holds(deck[-2:], ["Ox", "Gem"]) and len(deck) == 4
        deck.clear()
        assert not deck and deck.seen_by == "nobody" and me.hand.seen_by == "owner" and table.seen_by == "all" """,
    "a pile that is made in play": """
        aside = Pile()
        aside.fill([hut])
        aside[0].move_to(table)
        assert len(aside) == len(table) == 1""",
    "each owner's own fields": """
        assert me.track == [0, 0] and not me.goods and me.gold == 1 and me.score == 0 and me.role is None
        me.track[0] += 1
        me.goods["wool"] += 2
        me.hand.fill([ox])
        me.gold += 1
        assert you.track == [0, 0] and you.goods["wool"] == 0 and not you.hand and you.gold == 1""",
    "Counts": """
        me.goods["wool"] += 2
        me.goods[ox.name] -= 1
        assert max(me.goods, key=me.goods.get) == "wool"
        assert me.goods["salt"] == 0 and len(me.goods) == 2 and me.goods.total() == 1""",
    "seats": """
        assert [each.seat for each in self.players] == [0, 1, 2] and self.first_player is me
        assert self.around(you) == [you, third, me] and self.others(you) == [third, me]
        self.players.remove(you)
        assert self.others(third) == [me]""",
    "choose": """
        assert me.choose([4], "count") == 4 and me.choose(["up"], "go") == "up" and me.choose([you], "point") is you
        assert me.choose(range(3, 5), "count") in (3, 4) and me.choose([], "count", or_else="rest") is None
        assert me.choose([True, False], "say") in (True, False) and me.choose([(1, 2)], "go") == (1, 2)
        assert me.choose((each for each in (7, 8) if each > 7), verb="count") == 8 and me.choose({5}, "count") == 5
        me.goods["wool"] = 1
        assert me.choose(me.goods, "sell") == "wool" and me.choose(hut.keywords, "name") == "Farm"
        table.fill([ox])
        assert me.choose(table, "take") is table[-1] and me.choose([gem], "name") is gem and len(table) == 3""",
    "choose_several": """
        table.fill(self.cards)
        cards = me.choose_several(table, "take", between=(2, 3))
        assert 2 <= len(cards) <= 3 and [card for card in table if card in cards] == cards
        assert me.choose_several([], "take", (0, 2)) == []
        assert me.choose_several(table, "take", (6, 9)) == list(table)""",
    "look_at": """
        deck.fill(self.cards)
        seen = me.look_at(deck)
        deck.shuffle()
        assert self.holds(seen, ["Ox", "Ox", "Ox", "Hut", "Hut", "Gem"]) and me.look_at(deck.top(1)) == [deck[-1]]""",
    "highest": """
        assert highest([1, -3, 3, 2], key=abs) == [-3, 3] and highest(self.cards, lambda each: each.cost) == [gem]
        assert highest(self.players, key=lambda each: (each.gold, -each.seat)) == [me]
        assert highest(range(5), key=lambda each: each % 2) == [1, 3]""",
    "turns and rounds": """
        self.end_turn()
        self.end_turn()
        for _ in range(40):
            self.end_round()
        assert (self.turns, self.rounds) == (2, 40)""",
    "deal_roles": """
        self.deal_roles(["elf", "orc", "orc", "imp"])
        roles = [each.role for each in self.players]
        assert None not in roles and roles.count("elf") < 2 and roles.count("imp") < 2""",
}
ADDED_WORDS = {
    "move_under": """
        deck.fill([hut, gem])
        deck[-1].move_under(deck)
        table.put(ox)
        table[0].move_under(deck)
        assert self.holds(deck, ["Ox", "Gem", "Hut", "Hut"]) and deck[0].pile is deck and not table""",
    "a card may take another's place": """
        deck.fill(self.cards)
        table += [ox, hut]
        table[0], table[1] = deck.pop(), table[0]
        deck[0] = gem
        assert self.holds(table, ["Gem", "Ox"]) and table[0].pile is table and deck[0].kind is gem is not deck[0]
        table[0].move_to(deck)""",
    "pick": 'assert self.pick([4]) == 4 and self.pick(range(3)) < 3 and self.pick({"b", "a"}) in ("a", "b")',
    "all_choose": """
        assert self.all_choose(lambda each: [each.seat] * each.seat, "bid") == [None, 1, 2]
        assert self.all_choose(lambda each: [each], "point", or_else="rest")[1] in (None, you)
        you.hand.fill([ox])
        self.players.remove(me)
        me.hand.fill([hut])
        assert self.all_choose(lambda each: each.hand, "play") == [None, you.hand[-1], None]""",
    "several numbers, words or players": """
        assert me.choose_several([3, 3], "keep", (2, 2)) == [3, 3] and me.choose_several(["a"], "say", (1, 1)) == ["a"]
        assert me.choose_several(self.others(me), "invite", (2, 2)) == [you, third]""",
    "a choice of piles": """
        pile = me.choose([deck, table], "stock")
        pile.put(ox)
        self.seen = len(deck)
        assert len(deck) + len(table) == 1""",
}


@pytest.mark.parametrize("word", FIRST_WORDS | ADDED_WORDS)
def test_a_word_has_its_meaning(game_of, word):
    assert set(both_ways(game_of((FIRST_WORDS | ADDED_WORDS)[word])).end) == {"the game was played out"}


@pytest.mark.parametrize(
    ("play", "odds"),
    [
        ("self.seen = self.roll(3)", {1: 1, 2: 1, 3: 1}),
        ("self.seen = self.pick([1, 1, 2])", {1: 2, 2: 1}),
        ("deck.fill(self.cards); deck.shuffle(); self.seen = deck[-1].cost", {2: 3, 0: 2, 7: 1}),
        ("table.fill(self.cards); self.seen = me.choose(table, 'take').cost", {2: 1, 0: 1, 7: 1}),
        ("self.seen = me.choose([1, 1, 1, 2], 'take', or_else='rest') or 0", {0: 1, 1: 1, 2: 1}),
        (
            "table.fill([ox, gem]); self.seen = sum(card.cost for card in me.choose_several(table, 'take', (1, 2)))",
            {2: 1, 4: 1, 7: 1, 9: 1},
        ),
        ("self.deal_roles(['a', 'b', 'b', 'b']); self.seen = int(third.role == 'a')", {1: 1, 0: 3}),
        ("table.fill([ox]); table[0].wear = 5; self.seen = me.choose(table, 'take').wear", {0: 1, 5: 1}),
        ("table.fill([ox]); table[2].wear = 0; self.seen = table.index(me.choose(table, 'take'))", {2: 1}),
    ],
)
def test_luck_and_random_bots_have_the_right_odds(game_of, play, odds):
    shares = both_ways(game_of(play, card="wear = 0"), 300).seen.value_counts(normalize=True).to_dict()
    assert shares == pytest.approx({value: each / sum(odds.values()) for value, each in odds.items()}, abs=0.08)


SCORES = "me.score, you.score, third.score = 5, 5, 2; you.gold = third.gold = 3\n"
BY_GOLD = "tie_breaks={'track': lambda each: each.track[0], 'gold': lambda each: each.gold, 'seat': lambda each: 0}"


@pytest.mark.parametrize(
    ("play", "declared", "won", "tie_break"),
    [
        ("self.end('over')", "", [1, 2], "shared"),
        ("self.end('over')", "low_score_wins = True", [3], None),
        ("self.end('over')", "def score_of(self, player): return player.gold + player.seat", [3], None),
        ("self.end('over', winners=[third])", "", [3], None),
        ("self.end('over', winners=[])", "", [], None),
        ("self.end('over', winners={third, me})", "", [1, 3], "shared"),
        ("self.end('over', (each for each in self.players if each.gold > 1))", "", [2, 3], "shared"),
        (f"self.end('over', {BY_GOLD})", "", [2], "gold"),
        (f"self.end('over', winners=[me, third], {BY_GOLD})", "", [3], "gold"),
        (f"me.gold = 3; self.end('over', {BY_GOLD})", "", [1, 2], "shared"),
        (
            f"third.score = 5; me.score = 9; third.gold = 4; self.end('over', {BY_GOLD})",
            "low_score_wins = True",
            [3],
            "gold",
        ),
        ("self.end('over', tie_breaks={'late': self.late})", "def late(self, player): return player.seat", [2], "late"),
        ("self.stop(); third.score = 9", "def stop(self): self.end('over')", [1, 2], "shared"),
        ("while self.play_on('again'): you.score += 1\nself.end('over')", "", [2], "again"),
        ("me.score = 6\nwhile self.play_on('again'): you.score += 9\nself.end('over')", "", [1], None),
        ("self.play_on('again'); self.end('over')", "", [1, 2], "shared"),
        ("self.players.remove(me); self.end('over')", "", [2], None),
        ("self.end('over', winners=self.players)", "cooperative = True", [1, 2, 3], None),
        ("self.end('over', winners=[])", "cooperative = True", [], None),
        ("me.team = third.team = 'red'; you.team = 'blue'; self.end('over')", "", [1, 3], None),
        ("me.team = third.team = 'red'; you.team = 'blue'; self.end('over', winners=[third])", "", [1, 3], None),
        (
            f"me.team = third.team = 'a'; you.team = 'b'; you.score = 7; you.gold = 2; self.end('over', {BY_GOLD})",
            "",
            [1, 3],
            "gold",
        ),
        ("for each in self.players: each.team = each.seat % 2\nself.end('over')", "", [1, 3], None),
        ("self.end('over')", "def team_of(self, player): return player.gold > 1", [2, 3], None),
        ("self.end('over')", "def team_of(self, player): return 'rich' if player.gold > 1 else 'poor'", [2, 3], None),
    ],
)
def test_who_wins(game_of, play, declared, won, tie_break):
    row = both_ways(game_of(SCORES + play, game=declared), 1).iloc[0]
    assert (row.end, winners(row), row.tied) == ("over", won, tie_break is not None)
    assert row.tie_break == tie_break or (tie_break is None and pd.isna(row.tie_break))


def test_a_row_holds_the_start_the_length_the_lead_and_the_counters(game_of):
    play = """
        self.first_player = third
        for each in (me, you, you, you, me):
            each.score += 1
            each.thefts += 2
            self.end_turn()
            self.end_turn()
            self.end_round()
        self.seen += True"""
    game = game_of(play, player="thefts = counter('Cards stolen')")
    row = both_ways(game, 1).iloc[0]
    assert (row.first_seat, row.turns, row.rounds, row.lead_changes, row.thefts, row.seen) == (3, 10, 5, 1, 10, 1)
    assert game.counters["thefts"] == "Cards stolen"


def test_the_start_is_kept_when_the_first_players_marker_moves_on(game_of):
    play = "self.first_player = you; self.end_turn(); self.first_player = third; self.end_turn()"
    assert both_ways(game_of(play), 1).iloc[0].first_seat == 2


def test_a_team_scores_its_members_sum(game_of):
    row = both_ways(game_of(SCORES + "me.team = third.team = 'red'; you.team = 'blue'"), 1).iloc[0]
    assert (row.score_1, row.score_2, row.score_3, row.team_1, row.team_2) == (7, 5, 7, "red", "blue")


def test_a_solo_game_is_won_or_lost(game_of):
    play = "self.end('won', winners=[me]) if self.roll(2) == 1 else self.end('lost', winners=[])"
    rows = both_ways(game_of(play, game="cooperative = True"), changes={"players": 1})
    assert set(zip(rows.end, rows.won_1, strict=True)) == {("won", True), ("lost", False)}


@pytest.mark.parametrize(
    ("play", "roles"),
    [
        ("self.deal_roles(['elf', 'orc', 'imp', 'ent'], seen_by='owner')", ["elf", "orc", "imp", "ent"]),
        ("self.deal_roles(['wolf'] + ['sheep'] * (len(self.players) - 1))", ["wolf", "sheep"]),
        ("for each in self.players: each.role = each.choose(['elf', 'orc'], 'become')", ["elf", "orc"]),
        ("self.deal_roles(self.cards)", ["Ox", "Hut", "Gem"]),
        ("self.deal_roles([card.name for card in self.cards])", ["Ox", "Hut", "Gem"]),
        ("self.deal_roles(range(3))", ["0", "1", "2"]),
    ],
)
def test_roles_are_stored(game_of, play, roles):
    assert set(both_ways(game_of(play), 30).role_1) == set(roles)


@pytest.mark.parametrize(
    ("declared", "read", "usual", "changes", "changed"),
    [
        ("option(3, 'Words', between=(1, 9))", "self.x", 3, {"x": "5"}, 5),
        ("option(3, 'Words')", "self.x", 3, {"x": -5}, -5),
        ("option(0.25, 'Words', between=(0, 1))", "int(self.x * 8)", 2, {"x": "1"}, 8),
        ("option(False, 'Words')", "2 if self.x else 1", 1, {"x": "true"}, 2),
        ("option('slow', 'Words', choices=['slow', 'fast'])", "int(self.x == 'fast')", 0, {"x": "fast"}, 1),
        ("option('Ox', 'Words')", "sum(card.cost for card in self.cards if card.name == self.x)", 2, {"x": "Gem"}, 7),
        ("option(lambda players: 9 - players, 'Words', between=(1, 9))", "self.x", 6, {"players": 2}, 7),
        ("option([5, 3], 'Words', between=(0, 9))", "self.x[0] - self.x.pop()", 2, {"x": "[9,1]"}, 8),
        ("option((5, 3), 'Words')", "self.x[0] + (self.x == (1, 1))", 5, {"x": [1, 1]}, 2),
        ("option([(5, 3)], 'Words')", "self.x.count((1, 1))", 0, {"x": [[1, 1]] * 2}, 2),
        ("option([[1, 2], [0, 3]], 'Words')", "sum(a * b for a, b in self.x)", 2, {"x": [[2, 2]] * 3}, 12),
        ("option({'wood': 2, 'salt': 3}, 'Words')", "self.x['wood'] * self.x['salt']", 6, {"x.wood": 4}, 12),
        ("0", "gem.cost + ox.gain", 9, {"cost.Gem": 1, "gain.Ox": 3}, 4),
        ("0", "sum('Beast' in card.keywords for card in self.cards)", 1, {"keywords.Gem": "Beast, New"}, 2),
        ("0", "deck.fill(self.cards) or len(deck)", 6, {"deck.Ox": 0, "deck.Gem": 5}, 7),
    ],
)
def test_an_option_is_read_as_a_plain_value(game_of, declared, read, usual, changes, changed):
    game = game_of(f"self.seen = {read}", game=f"x = {declared}")
    assert (set(both_ways(game, 2).seen), set(both_ways(game, 2, changes).seen)) == ({usual}, {changed})


def test_init_works_out_fields_and_refuses_options(game_of):
    declared = """
        size = option(2, "Words")
        def __init__(self):
            super().__init__()
            if self.size > 5:
                raise ValueError("the board is too large.")
            self.board = [Pile() for _ in range(self.size)]
            self.board[0].fill(self.cards)"""
    game = game_of("self.board[0][-1].move_to(table); self.seen = len(self.board) + table[0].cost", game=declared)
    assert set(both_ways(game, 2, {"size": 4}).seen) == {11}
    with pytest.raises(InputError, match="the board is too large"):
        both_ways(game, 1, {"size": 6})


OWN_PILE = """
    class Heap(Pile):
        def worth(self):
            return sum(card.cost for card in self)
    heap = Heap()"""


def test_a_pile_of_the_designers_own_class_plays_as_plain_python(game_of):
    game = game_of("self.heap.fill([ox]); self.seen = self.heap.worth()", game=OWN_PILE)
    assert "The class Heap extends Pile" in game.warnings[-1]
    assert set(rows_of(match_for(game), 2).seen) == {6}


def test_roles_that_are_both_names_and_numbers_keep_their_names(game_of):
    game = game_of("self.deal_roles(self.Clan)", game="import enum\nclass Clan(enum.IntEnum): elf, orc, imp = 1, 2, 3")
    assert set(rows_of(match_for(game), 20).role_1) == {"elf", "orc", "imp"} and not game.is_compiled


def test_the_report_gets_the_games_own_words(game_of):
    about = game_of(game="title = 'Big Fair'\ncredit = 'By us'\nassumptions = ['Ties are shared.']").about
    assert (about.title, about.summary, about.credit) == ("Big Fair", "A day at the fair.", "By us")
    assert list(about.assumptions) == ["Ties are shared."]


def test_each_copy_keeps_its_own_state_wherever_it_goes(game_of):
    play = """
        table.fill([ox])
        assert table[0].wear == 0 and table[0].keeper is None
        table[0].wear += 2
        table[0].cost -= 1
        table[0].keeper = you
        table.move_all(deck)
        deck.shuffle()
        assert sorted((card.wear, card.cost) for card in deck) == [(0, 2), (0, 2), (2, 1)] and ox.cost == 2
        assert [card.keeper for card in deck if card.is_worn()] == [you]"""
    both_ways(game_of(play, card="wear = 0\nkeeper = None\ndef is_worn(self): return self.wear > 0"))


def test_several_decks_and_a_market_of_stacks(write):
    declared = """
        class Omen(Card):
            luck: int = column("Luck")
        omens = sheet(Omen, "omens.csv")
        coins = [Card(name="Penny", copies=2), Card(name="Ox")]
        market = [Pile() for _ in range(3)]
        shelves = {"low": Pile(), "high": Pile(seen_by="nobody")}"""
    play = """
        for stack, kinds in zip(self.market, (self.cards, self.omens, self.coins)):
            stack.fill(kinds)
        assert [len(stack) for stack in self.market] == [6, 3, 3]
        self.seen = sum(omen.luck for omen in self.market[1])
        me.choose([stack[-1] for stack in self.market], "buy").move_to(self.shelves["low"])
        assert sum(len(stack) for stack in self.market) == 11 and len(self.shelves["low"]) == 1"""
    path = write(play, game=declared)
    path.with_name("omens.csv").write_text("Name,Count,Luck\nComet,2,3\nCrow,1,-1\n", encoding="utf-8")
    game = load_game(path)
    assert list(game.cards) == ["Ox", "Hut", "Gem", "Comet", "Crow", "Penny", "Ox (2)"]
    rows = both_ways(game, 30, {"luck.Crow": 4, "cost.Ox": 1})
    assert set(rows.seen) == {10} and list(rows.buy_1.sum().nonzero()[0]) == [2, 4, 6]


MARKET_DAY = """
    table.fill(self.cards)
    for player in self.players:
        if card := player.choose(table, "buy", or_else="haggle"):
            player.score += card.cost
            card.move_to(player.hand)
        player.score += 100 * (player.choose(["walk", "ride"], "travel") == "ride")
    for card in you.choose_several(table, "pack up", between=(1, 2)):
        self.seen += card.cost"""
STRATEGIES = """
    @strategy
    def rush(self, player, verb, option):
        if verb == "buy":
            return option.cost
        return len(option) if verb == "pack up" else option == "ride"

    @strategy
    def miser(self, player, verb, option):
        if verb == "buy":
            return -0.5 - option.cost"""


def test_tallies_count_who_chose_which_card(game_of):
    game = game_of(MARKET_DAY)
    rows, costs = both_ways(game, 30), [2, 0, 7]
    assert game.tallies == {"buy": "chosen to buy", "pack_up": "chosen to pack up"}
    assert all(
        (rows[f"buy_{seat}"].map(lambda each: each @ costs) == rows[f"score_{seat}"] % 100).all() for seat in (1, 3)
    )
    assert (rows.pack_up_2.map(lambda each: each @ costs) == rows.seen).all() and not rows.pack_up_1.sum().any()


def scores_by(rows, bot):
    return {score for seat in (1, 2, 3) for score in rows[f"score_{seat}"][rows[f"bot_{seat}"] == bot]}


def test_named_strategies_share_a_table(game_of):
    rows = both_ways(game_of(MARKET_DAY, game=STRATEGIES), 30, bots="rush,miser,miser")
    assert (scores_by(rows, "rush"), scores_by(rows, "miser")) == ({107}, {0, 100})


@pytest.mark.parametrize(
    ("bot", "scores"),
    [
        ("random:without=gem", {0, 2, 100, 102}),
        ("random:without=buy", {0, 100}),
        ("random:without=ride", {0, 2, 7}),
        ("random:without=travel", {0, 2, 7, 100, 102, 107}),
        ("miser:without=haggle", {0, 100}),
        ("rush:without=gem", {102}),
    ],
)
def test_a_bot_can_do_without_a_card_a_verb_or_a_word(game_of, bot, scores):
    rows = both_ways(game_of(MARKET_DAY, game=STRATEGIES), 60, bots=f"{bot},miser,miser")
    assert scores_by(rows, bot) == scores


def test_an_unknown_strategy_or_kind_is_named(game_of):
    game = game_of(MARKET_DAY, game=STRATEGIES)
    for bots, hint in (("rsuh", "rush"), ("random:without=hagle", "haggle")):
        with pytest.raises(InputError, match=f"Did you mean '{hint}'"):
            match_for(game, bots=bots)


def test_a_replay_tells_roles_scores_and_where_cards_go(game_of):
    declared = """
        stalls = [Pile(), Pile()]
        def pay_the_toll(self, player):
            player.hand[0].move_under(self.stalls[1])"""
    play = """
        self.deal_roles(["elf"] * 3)
        deck.fill([hut, gem])
        me.hand.draw(deck, 3)
        me.choose([you], "greet").goods["wool"] += 2
        me.choose([], "sing", or_else="rest")
        me.hand[0].wear = 1
        self.note(f"{you} waves")
        self.pay_the_toll(me)
        self.stalls[1][0].wear = 0
        you.look_at(me.hand)
        me.score += self.roll(1)
        self.end_round()
        self.end("dusk")"""
    story = replay(match_for(game_of(play, game=declared, card="wear = 0"), debug=True), 0)[0]
    assert story == dedent("""\
        Fair: game 0 of seed 1, played by random.

        Set-up
            Seat 1's role: elf
            Seat 2's role: elf
            Seat 3's role: elf
            Hut ×2 and Gem go to the deck.
            Gem and Hut ×2 go from the deck to seat 1's hand.
        1. Seat 1 chooses to greet: seat 2 (no other choice).
            Seat 2's goods (wool): 2
        2. Seat 1 chooses to rest (no other choice).
            Gem's wear, in seat 1's hand: 0 → 1
            Seat 2 waves
            Gem goes from seat 1's hand under the stalls 2.
            Gem's wear, in the stalls 2: 1 → 0
            Seat 2 looks at Hut, Hut.
            A die shows 1.
            Seat 1's score: 0 → 1
        Round 1 ends. Scores: 1, 0, 0.

        The game ends after 1 round and 0 turns: dusk.
            Seat 1 (elf) scores 1.
            Seat 2 (elf) scores 0.
            Seat 3 (elf) scores 0.
        Seat 1 wins.
        """)


@pytest.mark.parametrize(
    ("play", "remark"),
    [
        ('self.seen = "Frm" in ox.keywords', "`ox.keywords` never holds 'Frm'. Did you mean 'Farm'?"),
        ('self.seen = "Bea" in ox.keywords', "`ox.keywords` never holds 'Bea'"),
        ('self.seen = ox.keywords & {"Farm", "Baest"} == ox.keywords', "never holds 'Baest'. Did you mean 'Beast'?"),
        ('self.seen = ox.name in ("Hut", "Gems")', "never holds 'Gems'. Did you mean 'Gem'?"),
        ('self.seen = gem.frees == "farm"', "never holds 'farm'"),
        ('self.seen = "Steal" in ox.text', "never holds 'Steal'"),
        ('self.deal_roles(["elf", "orc", "imp"]); self.seen = me.role != "elv"', "never holds 'elv'"),
        ('self.seen = me.choose(["walk", "ride"], "go") == "rid"', "Did you mean 'ride'?"),
        ('me.goods["timber"] += 1; self.seen = me.goods["timber"] + me.goods["timbre"]', "Did you mean 'timber'?"),
        ('match ox.name:\n    case "Oxx": pass', "never holds 'Oxx'"),
    ],
)
def test_a_misspelt_word_is_pointed_out(game_of, play, remark):
    (warning,) = game_of(play).warnings
    assert remark in warning and re.search(r"fair\.py, line \d+", warning)


@pytest.mark.parametrize(
    ("play", "problem"),
    [
        ("me.choose([], 'take')", "There is nothing to choose from"),
        ("me.choose(range(5000), 'take')", "more than 4,096 options"),
        ("me.choose_several([1], 'take', (2, 3))", "There is no way to choose from 2 to 3 of these"),
        ("me.choose_several(range(63), 'take', (1, 1))", "at most 62 things"),
        ("ox.move_to(table)", "Ox lies in no pile"),
        ("self.roll(0)", "A die cannot have 0 sides"),
        ("self.pick([])", "There is nothing to pick from"),
        ("highest([], key=abs)", "`highest` needs at least one item"),
        ("self.end('over', winners=me)", "The winners are a list of players"),
        ("self.deal_roles(['elf'], seen_by='ownr')", "Did you mean 'owner'"),
        ("ox.cost = 1", "This changes the kind of card Ox"),
        ("me.choose(['a'], 'take', or_else='rest'); me.glod += 1", "Seat has no `glod`. Did you mean 'gold'"),
    ],
)
def test_a_mistake_names_its_line_both_ways(game_of, play, problem):
    game = game_of(play)
    assert game.is_compiled
    for match in (match_for(game, debug=True), match_for(game)):
        with pytest.raises(GameFailure, match=re.escape(problem)) as failure:
            match.play(0, 1)
        assert play in str(failure.value)


@pytest.mark.parametrize(
    ("declared", "problem"),
    [
        ({"game": "size = option(3, 'Words')\nboard = [0] * size"}, "An option has no value until a game starts"),
        ({"game": "pace = option('odd', 'Words', choices=['slow'])"}, "is not among its choices"),
        ({"game": "bank = Pile(seen_by='owner')"}, "`bank` is the game's, and so has no owner"),
        ({"game": "market = [Pile()] * 3"}, "`market` holds the same pile more than once"),
        ({"game": "bank = Pile(seen_by='nobdy')"}, "Did you mean 'nobody'"),
        ({"game": "code = secret([])"}, "A secret needs the values"),
        ({"game": "more = [Card(name='Coin', kind='money')]"}, "cannot be called `kind`"),
        ({"game": "turns = counter('Words')"}, "'turns' is a name that stored results use"),
        ({"game": "@strategy\ndef search(self, player, verb, option): return 0"}, "the name of a built-in bot"),
        ({"game": "@strategy\ndef learned(self, player, verb, option): return 0"}, "the name of a built-in bot"),
        (
            {"game": "@strategy\ndef rush(self, option): return 0"},
            r"needs the parameters \(self, player, verb, option\)",
        ),
        ({"game": "def __init__(self): self.cards[0].cost += 1"}, "This changes the kind of card Ox"),
        ({"game": "names = option(['a', 2], 'Mixed')"}, "An option cannot be"),
        ({"game": "def __init__(self): self.players[0].choose([1], 'take')"}, "Nobody can choose here"),
        ({"player": "loot = secret(range(3), start=Counts())"}, "Declare one secret for each count"),
        ({"card": "kind: str = column('Text')"}, "Good.kind cannot be a column"),
        ({"card": "code = secret(range(3))"}, "Good.code belongs in the game's class or the player's"),
        ({"card": "price: int = column('Cots')"}, "Did you mean 'Cost'"),
        ({"card": "price = column('Cost')"}, "The column price needs one of these types"),
    ],
)
def test_a_wrong_declaration_is_refused(game_of, declared, problem):
    with pytest.raises(InputError, match=problem):
        game_of(**declared)


def test_an_option_outside_the_classes_is_refused(write):
    path = write()
    path.write_text(path.read_text(encoding="utf-8") + "DAYS = option(3, 'Words')", encoding="utf-8")
    with pytest.raises(InputError, match="`DAYS` belongs in the game's class"):
        load_game(path)


@pytest.mark.parametrize(
    ("play", "problem"),
    [
        ("deck.fill(ox)", "This needs a list, and <Ox> is not one"),
        ("me.look_at(you)", "This needs a list, and seat 2 is not one"),
        ("me.choose(3, 'count')", "This needs a list, and 3 is not one"),
        ("me.hand.draw(3)", "Cards move only between piles, and 3 is not one"),
        ("table.put(ox); table[0].move_to(me)", "Cards move only between piles, and seat 1 is not one"),
        ("table.put(3)", "A pile holds only cards"),
        ("me.choose_several([1, 2], 'take', between=2)", "For exactly two, write"),
        ("self.all_choose([1, 2], 'bid')", "`all_choose` takes a function"),
        ("me.team = f'team {me.seat}'", "'team 0' cannot be found among the game's teams"),
        ("me.choose([(1, 2), (2, 1)], 'rate')", "The strategy `rate` gave (1, 2), and must give a number"),
        ("me.choose([1, 2], 'ask')", "Nobody can choose here"),
    ],
)
def test_a_word_that_is_given_the_wrong_thing_says_so(game_of, play, problem):
    rate = "@strategy\ndef rate(self, player, verb, x): return x if verb == 'rate' else player.choose([1], 'rate')"
    with pytest.raises(GameFailure, match=re.escape(problem)):
        match_for(game_of(play, game=rate), bots="rate", debug=True).play(0, 1)


TURN = """
    prize = option(1, "Words")
    def take_turn(self, player):
        card = player.choose(self.table, "buy", or_else="haggle")
        player.score += card.cost if card else self.roll(6) * self.prize
        for each in player.choose_several(self.table, "pack", between=(0, 2)):
            each.move_to(player.hand)
        if player.score > 6:
            self.end("rich")
        return player.score"""


def test_a_scenario_sets_a_position_and_makes_the_choices(write):
    scenario = Scenario(write(game=TURN), players=2, prize=2, cost={"Gem": 9})
    game, (me, you) = scenario.game, scenario.game.players
    gem = scenario.give(game.table, "Ox", "Ox", "Gem")
    assert scenario.run(game.take_turn, me, choices=["haggle", ["Ox", "Ox"]], rolls=[3]) == 6
    assert (len(me.hand), scenario.asked, scenario.ended, scenario.winners) == (2, None, None, [])
    scenario.run(game.take_turn, you)
    assert scenario.asked[:4] == (you, "buy", [gem], "haggle")
    scenario.run(game.take_turn, you, choices=[gem, []])
    assert (you.score, scenario.ended, scenario.winners) == (9, "rich", [you])
    assert "Ox ×2 go from the table to seat 1's hand." in scenario.story


def test_a_scenario_of_a_whole_game_ends_when_play_returns(write):
    scenario = Scenario(write("you.score = me.choose([1, 2], 'give')"))
    scenario.run(scenario.game.play, choices=[2])
    assert (scenario.ended, scenario.winners) == ("the game was played out", [scenario.game.players[1]])


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({"choices": ["Gem"]}, "'Gem' is not among the options of seat 1 to buy: Ox; haggle"),
        ({"choices": ["Ox", [], "Ox"]}, r"never asked for these choices: \['Ox'\]"),
        ({"choices": ["Ox", []], "rolls": [1]}, "never made these rolls"),
        ({"choices": [None], "rolls": [7]}, "A die of 6 sides cannot show 7"),
    ],
)
def test_a_scenario_that_the_rules_do_not_follow_fails(write, given, problem):
    scenario = Scenario(write(game=TURN))
    scenario.give(scenario.game.table, "Ox")
    with pytest.raises(AssertionError, match=problem):
        scenario.run(scenario.game.take_turn, scenario.game.players[0], **given)
    with pytest.raises(AssertionError, match="Did you mean 'Gem'"):
        scenario.give(scenario.game.table, "Gen")


def test_all_the_words_compile_together(game_of):
    declared = """
        stalls = [Pile(), Pile()]
        code = secret([(0, 1), (1, 0)])
        tax = option(0.5, "Words")
        def team_of(self, player):
            return player.seat % 2"""
    play = """
        self.deal_roles(self.cards + [ox], seen_by="owner")
        self.code = self.pick([(0, 1), (1, 0)])
        while self.rounds < 3 or (self.rounds < 6 and self.play_on("another day")):
            deck.fill(self.cards)
            deck.shuffle()
            for player in self.players:
                player.hand.draw(deck, 2, refill=table)
                player.hand.sort(key=lambda card: card.cost)
                player.bid = player.choose(range(3), "bid")
            for player, card in zip(self.players, self.all_choose(lambda each: each.hand, "buy", or_else="haggle")):
                if card:
                    card.wear += self.roll(2)
                    player.score += int(card.cost * self.tax) + card.wear + player.bid * self.code[0]
                    card.move_under(player.choose([table, self.stalls[0]], "stock"))
            for card in you.choose_several(you.hand, "pack up", between=(0, 2)):
                card.move_to(deck)
            me.look_at([you])
            me.hand, you.hand = you.hand, me.hand
            self.end_round()
        self.end("dusk", tie_breaks={"most cards": lambda player: len(player.hand)})"""
    strategy = "@strategy\ndef rush(self, player, verb, option): return option.cost if verb == 'buy' else 0"
    game = game_of(play, game=f"{dedent(declared)}\n{strategy}", card="wear = 0", player="bid = secret(range(3))")
    others = "rush,random,random:without=haggle"
    match = match_for(game, {"players": 4}, f"search:sims=30,{others}")
    for index in range(40):  # a replay fails unless plain Python ends as the compiled game did
        story, row = replay(match, index)
        assert story.count("chooses to bid") == 4 * row["rounds"]
    searched, unaided = (
        rows_of(match, 400),
        rows_of(match_for(game, {"players": 4}, f"random,{others}", debug=True), 400),
    )
    first_bot_wins = [sum(rows[f"won_{index % 4 + 1}"][index] for index in rows.index) for rows in (searched, unaided)]
    assert first_bot_wins[0] > first_bot_wins[1] + 50
