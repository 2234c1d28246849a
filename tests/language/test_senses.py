"""The learned bot is shown what its seat knows of a game in the language, and nothing else."""

import random
from collections import Counter

import numpy as np
import pytest

from evenhand_kernels.core.memory import as_float, used_words, word_at
from evenhand_kernels.core.senses import MOST_PARTS, ROLE
from evenhand_kernels.engine.playthrough import Playthrough
from evenhand_kernels.errors import InputError
from evenhand_kernels.loading import load_game
from tests.kernels.games.harness import copy_of, match_for, stream
from tests.language import test_mixed
from tests.language.both_ways import game_from
from tests.language.test_hidden import EXAMPLES, JOKER, SAME_HANDS, SIMULTANEOUS, STORIES, file_of, twins_in

ASK = "me.choose([1, 2], 'think')"


class Seen:
    """One game, as the bot is shown it."""

    def __init__(self, game, index=0, **changes):
        assert game.is_compiled, game.warnings
        match = match_for(game, changes)
        self.game, self.senses = game, game.compiled.senses(match.options)
        self.play = Playthrough(match, index)
        assert self.senses.vet is None
        assert len({each.name for each in self.senses.features}) == len(self.senses.features)

    def after(self, *places):
        for place in places:
            self.play.apply(self.play.legal()[place])
        return self

    def view(self, state=None):
        """By name, with labels for numbers. What is 0 or None is left out."""
        state, found = state or self.play.state, {}
        self.play.entries.look(state, self.play.rules)
        for feature in self.senses.features:
            word = word_at(state, feature.places[state.seat])
            if feature.form in ("counts", "set"):
                width = 8 if feature.form == "counts" else 1
                assert 0 <= word < 1 << width * len(feature.labels)
                for lane, label in enumerate(feature.labels if word else ()):
                    if count := word >> width * lane & (1 << width) - 1:
                        found.setdefault(feature.group or feature.name, {})[label.name] = count
            elif feature.form == "label":
                assert word >= 0
                found[feature.name] = feature.labels[word].name
            else:
                assert feature.form == "float" or abs(word) < 1 << 61
                found[feature.name] = as_float(word) if feature.form == "float" else word
        return {name: value for name, value in found.items() if value not in (0, "None")}

    def parts(self, state=None):
        """The numbers of each legal move."""
        state, parts, found = state or self.play.state, np.zeros(MOST_PARTS, np.int64), []
        for move in range(state._moves):
            found.append(parts[: self.play.entries.parts_of(state, self.play.rules, move, parts)].tolist())
            assert found[-1] and all(0 <= each < 1 << 62 for each in found[-1])
        return found

    def moves(self, state=None):
        return [[self.senses.label_of_part(each).name for each in move] for move in self.parts(state)]

    def check_against_redeals(self, every=1, most=200, lists_twins=False):
        """Plays on at random. Looking changes nothing, a redeal changes nothing seen, and the options differ."""
        luck, state = random.Random(1), self.play.state
        for step in range(most):
            if state.over:
                break
            if step % every == 0:
                before, view, moves = used_words(state).copy(), self.view(), self.moves()
                assert np.array_equal(used_words(state), before)
                assert lists_twins or len({tuple(sorted(each)) for each in moves}) == len(moves)
                if not self.game.compiled.is_open:
                    twin = copy_of(state)
                    self.play.entries.resample(twin, self.play.rules, state.seat, stream(step))
                    assert (self.view(twin), self.moves(twin)) == (view, moves)
            self.play.apply(luck.choice(self.play.legal()))


def example(name, **changes):
    return Seen(load_game(EXAMPLES / f"{name}.py"), **changes)


@pytest.fixture
def program(tmp_path):
    return lambda text: Seen(game_from(text, tmp_path))


@pytest.mark.parametrize("name", [*STORIES, *SIMULTANEOUS, *range(16)])
def test_positions_that_a_seat_cannot_tell_apart_look_the_same(name):
    """A witness in plain Python says which those are, so this does not rest on how knowledge is tracked."""
    table, groups = twins_in(name)
    seen = Seen(table.match.game)
    for first, *others in groups:
        shown = seen.view(first), seen.moves(first)
        for twin in [*others, table.redealt(first, 0)]:
            assert (seen.view(twin), seen.moves(twin)) == shown
    seen.check_against_redeals()


@pytest.mark.parametrize("name", sorted(each.stem for each in EXAMPLES.glob("*.py")))
def test_a_redeal_of_an_example_looks_the_same(name):
    # Three Banners lists a tuple for each copy of a card, so two of its options may truly be the same.
    example(name).check_against_redeals(every=3, lists_twins=name == "banners")


@pytest.mark.parametrize("name", test_mixed.PROGRAMS)
def test_words_among_other_things_are_shown(program, name):
    program(test_mixed.PROGRAMS[name]).check_against_redeals(most=12)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("me.hand.draw(deck)", "+0.hand"),
        ("me.look_at(deck.top(1))", "deck: top"),
        ("me.look_at(deck.top(2))", "deck"),
        ("you.hand.draw(deck); me.look_at(you.hand)", "+1.hand"),
        ("table.draw(deck); table[0].move_to(third.hand)", "+2.hand"),
        ("table.draw(deck, 2)", "table: bottom"),
        ("table.draw(deck); table[0].wear = self.roll(3)", "table: wear"),
        ("me.bid = self.roll(3)", "own bid"),
        ("me.dice = [self.roll(2), self.roll(2)]", "own dice[1]"),
        ("self.deal_roles(['p', 'q', 'r'], seen_by='owner')", ROLE),
        ("self.deal_roles([1, 2, 3], seen_by='owner')", ROLE),
        ("self.deal_roles(['p', 'q', 'r'], seen_by='owner'); me.look_at([third])", "+2.role"),
    ],
)
def test_what_a_seat_has_seen_makes_a_difference(text, name):
    game = load_game(file_of(f"{text}; self.think()"))
    assert len({str(Seen(game, index).view()[name]) for index in range(8)}) > 1


@pytest.mark.parametrize(
    "text",
    [
        "spent = deck[-1].value; spare.draw(deck, spent * 0); self.think()",
        "you.dice = [self.roll(2), self.roll(2)]; same = you.dice; self.think(); you.score = sum(same)",
        "you.bid = self.roll(3); you.score = you.bid + me.choose([1, 2], 'think')",
        "you.bid, me.bid = self.roll(3), me.choose([1, 2], 'think')",
        SAME_HANDS + "card = self.pick(you.hand); self.think(); you.score = card.value",
        "you.hand.draw(deck, 2); me.choose([(card, 1) for card in you.hand], 'take')",
        "deck.fill(self.jokers); deck.sort(key=lambda card: self.roll(9)); self.think()",
        JOKER + "you.hand.sort(key=lambda card: self.roll(9)); you.hand.pop(); self.think()",
    ],
)
def test_a_secret_does_not_come_out_by_another_way(text):
    game = load_game(file_of(text))
    first, *others = (Seen(game, index) for index in range(10))
    assert all((each.view(), each.moves()) == (first.view(), first.moves()) for each in others)


def test_the_seat_to_move_comes_first():
    seen = example("hearts").after(0, 0)
    view, mover = seen.view(), seen.play.state.seat
    assert view["the seat"] == f"seat {mover + 1}"
    assert [view[f"+{onward}.hand: size"] for onward in range(4)] == [13, 13, 12, 12]
    assert len(view["+0.hand"]) == 13 and "+1.hand" not in view
    assert (view["first_player"], view["trick: bottom"], view["turns"]) == ("+2", "clubs 2", 2)
    assert view["play_trick(): best"] in view["trick"] and view["play_trick(): winner"] in ("+2", "+3")


def test_only_the_locals_of_the_calls_that_are_waiting_are_shown(program):
    seen = program("""
        class Trial(Table):
            def play(self):
                first = self.roll(1) + 10
                self.ask(self.roll(1) + 20)
                second = first + 20
                self.ask(second + 10)
                self.see(second)

            def ask(self, stake):
                for _ in range(1):
                    self.players[0].choose([1, 2], "think")
                self.see(stake)
    """)

    def numbers():
        return {name: value for name, value in seen.view().items() if "()" in name and "loop" not in name}

    assert numbers() == {"play(): first": 11, "ask(): stake": 21}
    seen.after(0)
    assert numbers() == {"play(): second": 31, "ask(): stake": 41}


def test_a_method_that_calls_itself_shows_its_latest_call(program):
    seen = program("""
        class Trial(Table):
            def play(self):
                self.react(self.roll(1))

            def react(self, depth):
                if self.players[0].choose([True, False], "react"):
                    self.react(depth + 1)
                self.see(depth)
    """)
    for depth in range(1, 6):
        assert depth in [value for name, value in seen.view().items() if name.startswith("react(): depth")]
        seen.after(0)


def test_fields_of_every_type_are_shown(program):
    view = program(f"""
        @dataclasses.dataclass
        class Boat:
            crew: int
            owner: object = None
        ---
        class Trial(Table):
            rows = [Pile() for _ in range(2)]
            suits = {{"red": Pile(), "blue": Pile()}}
            squares = [None] * 9
            stock = Counts()

            def play(self):
                me, you, third = self.players
                self.deal()
                self.rows[1].put(self.tiles[0])
                self.suits["blue"].put(self.tiles[5])
                self.squares[8] = you
                self.grid = [[0] * 8 for _ in range(8)]
                self.grid[7][7] = -3
                self.stock["wood"] += 2
                self.stones, self.owed = {{(2, -1): "black"}}, {{third: 0.5}}
                self.seen, self.boats = {{3, 40}}, [Boat(4, third)]
                self.bid, self.last, self.best = None, "pass", -math.inf
                you.bag = ["ore", "ore"]
                {ASK}
                self.bid, self.last = 0, (1, 2)
    """).view()
    expected = {
        "rows[1]": {"red 1": 1},
        "suits['blue']: top": "blue 3",
        "squares[8]": "+1",
        "grid[7][7]": -3,
        "stock['wood']": 2,
        "stones[(2, -1)]": "'black'",
        "owed[+2]": 0.5,
        "seen": {"3": 1, "40": 1},
        "boats[0].crew": 4,
        "boats[0].owner": "+2",
        "last": "'pass'",
        "+1.bag": {"'ore'": 2},
        "bid": None,
        "best": None,
    }
    assert {name: view.get(name) for name in expected} == expected


def test_what_play_never_changes_or_reads_is_left_out():
    names = {each.name.partition("[")[0] for name in ("orchard", "pig") for each in example(name).senses.features}
    assert {"board", "turn_total"} <= names
    assert not names & {"prices", "seasons", "target", "players", "busts", "crowded"}


def test_a_count_stops_at_127(program):
    view = program(f"for _ in range(70): self.discard.fill(self.tiles[:2])\n{ASK}").view()
    assert (view["discard"], view["discard: size"]) == ({"red 1": 127, "red 2": 127}, 280)


@pytest.mark.parametrize(
    ("choice", "moves"),
    [
        ("me.choose([-2, 7], 'bid', or_else='pass')", [["'bid': -2"], ["'bid': 7"], ["'bid' or else: 'pass'"]]),
        ("you.choose([me, None, 'all'], 'rob')", [["'rob': +2"], ["'rob': None"], ["'rob': 'all'"]]),
        ("me.choose([0.5], 'bet')", [["'bet': 0.5"]]),
        ("you.choose([me.hand, self.deck], 'use')", [["'use': +2.hand"], ["'use': deck"]]),
        ("me.choose([(1, 'up')], 'go')", [["'go' item 1: 1", "'go' item 2: 'up'", "'go': (1, 'up')"]]),
        (
            "me.choose_several([self.tiles[0]] * 2, 'play', (0, 2))",
            [["'play' or else: None"], ["'play' 1: red 1"], ["'play' 2: red 1"] * 2],
        ),
        (
            "me.hand.fill(self.tiles[:1]); me.hand[1].marks = 2; me.choose(me.hand, 'play')",
            [["'play': red 1"], ["'play': red 1", "'play' with marks: 2"]],
        ),
        (
            "me.hand.put(self.tiles[0]); you.hand.put(self.tiles[1]); me.choose([*me.hand, *you.hand], 'burn')",
            [["'burn': red 1", "'burn' from: +0.hand"], ["'burn': red 2", "'burn' from: +1.hand"]],
        ),
    ],
)
def test_a_move_is_taken_apart(program, choice, moves):
    assert program(f"you = self.players[1]; {choice}").moves() == moves


def test_names_and_traits_outlast_a_change_of_sheet():
    game = load_game(EXAMPLES / "ironvale.py")
    cards = {"Newcomer": {"ore": 40, "keywords": "Aardvark"}, **dict(reversed(game.cards.items()))}
    labels, names = [{}, {}], []
    for found, variant in zip(labels, (game, game.with_cards(cards)), strict=True):
        for index in range(6):
            seen = Seen(variant, index)
            found |= {each.name: each for [part] in seen.parts() for each in [seen.senses.label_of_part(part)]}
        names.append({each.group or each.name for each in seen.senses.features})
    shared = labels[0].keys() & labels[1].keys()
    assert len(shared) > 5 and all(labels[0][name] == labels[1][name] for name in shared)
    assert names[0] == names[1]
    traits = Counter(trait for label in labels[0].values() for trait in label.traits)
    assert traits["'draft'"] == len(labels[0]) and traits["'draft': ore"] > 1


def test_a_plain_game_cannot_be_learnt(tmp_path):
    slow = game_from("try: pass\nfinally: pass", tmp_path)
    with pytest.raises(InputError, match=r"The learned bot needs a game that is compiled.*plays as plain Python"):
        match_for(slow, bots="learned")
