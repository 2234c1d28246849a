"""A bot knows what its seat has seen, and nothing else.

Tiny games are played many times as plain Python, where a witness writes down what the first seat sees. Games with the
same record cannot be told apart by that seat, so the lowered rules must give it the same choices in each.
"""

import functools
import random
import tempfile
import textwrap
from collections import Counter, defaultdict
from itertools import chain, permutations
from pathlib import Path

import pytest

from evenhand_kernels import Actions, Chance
from evenhand_kernels.bots.choosing import BotsMemory, make_choose, needs_of
from evenhand_kernels.bots.line_up import HEURISTIC, read_line_up
from evenhand_kernels.bots.memory import new_search_memory
from evenhand_kernels.core.memory import memory_of
from evenhand_kernels.core.mistakes import RulesMistake
from evenhand_kernels.engine.failures import GameFailure
from evenhand_kernels.engine.playthrough import Playthrough
from evenhand_kernels.engine.stopping import Stop
from evenhand_kernels.language import Card
from evenhand_kernels.language.referee import Referee
from evenhand_kernels.lowering import program
from evenhand_kernels.lowering.runtime import heap, slots
from evenhand_kernels.python_games.secrets import first_leak
from tests.kernels.games.harness import copy_of, match_of, numbers_of, stream

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
FOLDER = tempfile.TemporaryDirectory()
GAMES, TWINS, REDEALS = 250, 12, 40

# The first seat is `me`, and is asked to "think" once in each story. What it may know is judged there.
GAME = """
from evenhand.rules import *

class Tile(Card):
    wear = 0

class Seat(Player):
    hand = Pile(seen_by="owner")
    down = Pile(seen_by="owner")
    bid = secret(range(1, 4), start=0)
    dice = secret(range(1, 3))
    ship = secret([(0, 1), (1, 0), (1, 1)])

class Tiny(Game):
    players = seats(Seat, 3)
    cards = [Tile(name="a", value=1, copies=2), Tile(name="b", value=2, copies=2), Tile(name="c", value=4)]
    jokers = [Tile(name="x", value=8), Tile(name="y", value=16), Tile(name="z", value=32)]
    deck = Pile(seen_by="nobody")
    spare = Pile(seen_by="nobody")
    table = Pile()
    code = secret(jokers)

    def play(self):
        me, you, third = self.players
        deck, spare, table = self.deck, self.spare, self.table
        deck.fill(self.cards)
        deck.shuffle()
{story}
        for player in self.players:
            while player.hand:
                player.score = 2 * player.score + player.choose(player.hand, "spend").value
                player.hand[-1].move_to(table)
        me.score += 100 * me.choose([1, 2], "guess")

    def think(self):
        self.players[0].choose(["this", "that"], "think")
"""
OPEN_DRAFT = "table.draw(deck); table[0].move_to(you.hand); you.hand.draw(deck, 2)\n"
JOKER = "table.put(self.jokers[0]); table[0].move_to(you.hand); you.hand.draw(deck, 2)\n"
SAME_HANDS = "for each in self.players: each.hand.fill(self.jokers)\n"

# Each story names the piles whose cards the seat must know, and those that must stay a mystery.
STORIES = {
    "hands": (
        "me.hand.draw(deck); you.hand.draw(deck, 2); table.draw(deck); self.think()",
        "me.hand table",
        "you.hand deck",
    ),
    "a look": (
        "me.look_at(deck.top(2)); you.hand.draw(deck, 2); third.hand.draw(deck); self.think()",
        "you.hand",
        "third.hand",
    ),
    "another's look": ("you.look_at(deck.top(2)); you.hand.draw(deck, 2); self.think()", "", "you.hand"),
    "a look and a shuffle": ("me.look_at(deck); deck.shuffle(); you.hand.draw(deck); self.think()", "", "you.hand"),
    "a row of face-down cards": (
        "spare.draw(deck, 3); me.look_at(spare[1:]); spare[0].move_to(you.hand); self.think()",
        "spare",
        "you.hand",
    ),
    "a card put in another's place": (
        JOKER + "spare.put(self.jokers[1]); card = you.choose(you.hand, 'hide'); you.hand.remove(card)\n"
        "spare[0] = card; self.think()",
        "",
        "spare",
    ),
    "a spy": ("you.hand.draw(deck, 2); me.choose(you.hand, 'take').move_to(me.hand); self.think()", "you.hand", "deck"),
    "a spy who may wait": (
        "you.hand.draw(deck, 2); me.choose(['wait', *you.hand], 'take'); self.think()",
        "you.hand",
        "deck",
    ),
    "an open draft": (
        "table.draw(deck, 2); you.choose(table, 'draft').move_to(you.hand); self.think()",
        "you.hand",
        "deck",
    ),
    "what went into a shuffle": (
        "table.draw(deck, 2); you.hand.draw(spare, 2, refill=table); third.hand.draw(deck); self.think()",
        "you.hand",
        "third.hand",
    ),
    "a card under the deck": (
        "table.draw(deck); table[0].move_under(deck); you.hand.draw(deck, 2); spare.draw(deck, 2); self.think()",
        "deck",
        "spare",
    ),
    "an open play after an open draft": (
        OPEN_DRAFT + "you.choose(you.hand, 'play').move_to(table); self.think()",
        "table",
        "you.hand",
    ),
    "a hidden play after an open draft": (
        OPEN_DRAFT + "you.choose(you.hand, 'play').move_to(you.down); self.think()",
        "",
        "you.hand you.down",
    ),
    "the last card of a hand that has been played from": (
        "you.hand.draw(deck); you.hand.put(self.jokers[0]); you.hand.draw(deck)\n"
        "you.choose([card for card in you.hand if card.value < 8], 'play').move_to(table)\n"
        "third.hand.draw(you.hand); self.think()",
        "",
        "third.hand",
    ),
    "a play by remove and append": (
        JOKER + "card = you.choose(you.hand, 'play'); you.hand.remove(card); you.down.append(card); self.think()",
        "",
        "you.down",
    ),
    "a card that is removed and held": (
        JOKER + "card = you.choose(you.hand, 'play'); you.hand.remove(card); self.think(); you.score = card.value",
        "",
        "you.hand",
    ),
    "a sorted hand": (OPEN_DRAFT + "you.hand.sort(key=lambda card: card.value); self.think()", "", "you.hand"),
    "a blind theft": (JOKER + "self.pick(you.hand).move_to(third.hand); self.think()", "", "third.hand"),
    "a card kept from the top of the deck": (
        "me.look_at(deck.top(2)); you.choose(deck.top(2), 'keep').move_to(you.hand); self.think()",
        "",
        "you.hand",
    ),
    "a look at a pile from which another has chosen": (
        "spare.fill(self.jokers); card = you.choose(spare, 'mark'); me.look_at(spare); self.think()\n"
        "you.score = card.value",
        "",
        "you.score",
    ),
    "a choice of the table or the deck": (
        "table.put(self.jokers[0]); you.choose([table[0], deck[-1]], 'keep').move_to(you.hand)\n"
        "table.move_all(third.hand); self.think()",
        "third.hand",
        "deck",
    ),
    "a card that is chosen and not yet shown": (
        SAME_HANDS + "card = you.choose(you.hand, 'play'); self.think(); card.move_to(table); you.score = card.value",
        "you.hand",
        "",
    ),
    "cards passed to the left": (
        "me.hand.draw(deck); you.hand.draw(deck, 2); third.hand.draw(deck)\n"
        "gifts = [each.choose_several(each.hand, 'pass', between=(1, 1)) for each in self.players]\n"
        "for each in self.players: gifts[each.seat][0].move_to(self.others(each)[0].hand)\n"
        "self.think(); you.score = you.hand[-1].value",
        "me.hand",
        "third.hand",
    ),
    "hands passed round": (
        "me.hand.draw(deck, 2); you.hand.draw(deck); third.hand.draw(deck)\n"
        "me.hand, you.hand, third.hand = third.hand, me.hand, you.hand; self.think()",
        "me.hand you.hand",
        "third.hand",
    ),
    "hands passed through a pile": (
        OPEN_DRAFT + "you.choose(you.hand, 'play').move_to(table); you.hand.move_all(spare)\n"
        "spare.move_all(third.hand); self.think()",
        "",
        "third.hand",
    ),
    "wear on a card": (
        "table.draw(deck); table[0].wear = 1; table[0].move_to(deck); deck.shuffle()\n"
        "you.hand.draw(deck, 2); self.think()\n"
        "third.score = sum(card.wear * card.value for card in you.hand)",
        "",
        "you.hand",
    ),
    "wear on a card that is face down": (
        "deck[-1].wear = 1; self.think(); third.score = sum(card.wear * card.value for card in deck)",
        "",
        "third.score",
    ),
    "a variable that names a hidden card": ("card = deck[-1]; self.think(); you.score = card.value", "", "deck"),
    "secret roles": (
        "self.deal_roles(['p', 'q', 'q', 'r'], seen_by='owner'); self.think(); you.score = you.role == 'q'",
        "me.role",
        "you.role",
    ),
    "roles that nobody sees": (
        "self.deal_roles(['p', 'q', 'r'], seen_by='nobody'); self.think()",
        "",
        "me.role you.role",
    ),
    "a look at a role": (
        "self.deal_roles(['p', 'q', 'r', 's'], seen_by='owner'); me.look_at([you]); self.think()",
        "you.role",
        "third.role",
    ),
    "fewer roles than players": (
        "self.deal_roles(['p', 'q'], seen_by='nobody'); self.think()",
        "third.role",
        "you.role",
    ),
    "secret numbers": (
        "me.bid = me.choose([1, 2], 'bid'); you.bid = you.choose([1, 2, 3], 'secretly bid')\n"
        "self.think(); you.score = you.bid",
        "me.bid third.bid",
        "you.bid",
    ),
    "secret dice": (
        "for each in (me, you): each.dice = [self.pick([1, 2]) for _ in range(2)]\nself.note(me.dice); self.think()\n"
        "you.score = sum(you.dice)",
        "",
        "you.score",
    ),
    "a secret square": (
        "you.ship = you.choose([(0, 1), (1, 0)], 'secretly hide'); self.think()\n"
        "you.score = 2 * you.ship[0] + you.ship[1]",
        "",
        "you.score",
    ),
    "the game's secret": (
        "self.code = self.pick(self.jokers); self.think(); you.score = self.code.value",
        "",
        "you.score",
    ),
    "an operand": (
        "you.hand.draw(deck); you.score = you.hand[0].value + (self.think() or 0)",
        "",
        "you.score",
    ),
    "a local": ("answer = deck[-1].value; self.think(); you.score = answer", "", "you.score"),
    "a local that lasts over several choices": (
        "you.hand.draw(deck, 2); total = sum(card.value for card in you.hand); me.hand.draw(deck)\n"
        "you.choose(you.hand, 'play').move_to(table); third.choose([1, 2], 'wait'); self.think(); third.score = total",
        "table me.hand",
        "third.score",
    ),
    "a list that is filtered": (
        "you.hand.draw(deck, 2); low = [card for card in you.hand if card.value < 2]; self.think()\n"
        "third.score = len(low)",
        "",
        "third.score",
    ),
    "a list of values": (
        "values = [card.value for card in deck.top(2)]; self.think(); third.score = values[0]",
        "",
        "third.score",
    ),
    "a list that a function fills": (
        "def gather(found): found.extend(card.value for card in deck.top(2))\n"
        "values = []; gather(values); self.think(); third.score = sum(values)",
        "",
        "third.score",
    ),
    "a variable that a branch may set": (
        "bonus = 0\nif deck[-1].value == 1: bonus = 5\nself.think(); third.score = bonus",
        "",
        "third.score",
    ),
    "a count up to a break": (
        "for depth, card in enumerate(deck):\n    if card.value == 4: break\nself.think(); third.score = depth",
        "",
        "third.score",
    ),
    "a branch": (
        "if deck[-1].value == 1:\n    self.think(); third.score = 1\nelse:\n    self.think(); third.score = 2",
        "",
        "third.score",
    ),
    "what is known stays in a local": (
        "me.hand.draw(deck); own, other = me.hand[0].value, deck[0].value; self.think()\n"
        "third.score, you.score = own, other",
        "third.score",
        "you.score",
    ),
    "a local from a secret": (
        "you.bid = you.choose([1, 2, 3], 'secretly bid'); double = 2 * you.bid; self.think(); you.score = double",
        "",
        "you.score",
    ),
    "a local from a role": (
        "self.deal_roles(['p', 'q', 'r'], seen_by='owner'); spy = you.role == 'q'; self.think(); you.score = spy",
        "",
        "you.score",
    ),
    "a secret pass": (
        "you.bid = you.choose([1], 'secretly bid', or_else='pass'); self.think(); you.score = you.bid is None",
        "",
        "you.score",
    ),
    "a secret place": (
        "spare.put(self.jokers[0]); you.bid = you.choose([1, 2], 'secretly bid')\n"
        "spare.insert(you.bid - 1, self.jokers[1]); self.think()",
        "",
        "spare",
    ),
    "a secret end of a pile": (
        "spare.put(self.jokers[0]); table.put(self.jokers[1]); you.bid = you.choose([1, 2], 'secretly bid')\n"
        "table[0].move_to(spare) if you.bid == 1 else table[0].move_under(spare)\nself.think()",
        "",
        "spare",
    ),
    "a card in a tuple": (
        SAME_HANDS + "_, card = you.choose([('play', each) for each in you.hand], 'secretly play'); self.think()\n"
        "you.score = card.value",
        "you.hand",
        "you.score",
    ),
    "two simultaneous choices of cards": (
        SAME_HANDS + "cards = self.all_choose(lambda each: each.hand, 'play'); self.think()\n"
        "for card in cards: card.move_to(table)\nyou.score = cards[1].value",
        "you.hand",
        "you.score",
    ),
}
# The witness sits last here, so that the others have chosen before it does.
SIMULTANEOUS = {
    "simultaneous numbers": "bids = self.all_choose(lambda each: range(3), 'think'); me.score = 3 * bids[0] + bids[1]",
    "simultaneous cards": SAME_HANDS
    + "for card in self.all_choose(lambda each: each.hand, 'think'): card.move_to(table)\n"
    "me.score = table[0].value",
    "simultaneous cards after an open draft": JOKER
    + "third.hand.draw(deck); self.all_choose(lambda each: each.hand, 'think', or_else='pass')",
    "simultaneous passes": "me.score = self.all_choose(lambda each: [1], 'think', or_else='pass')[0] or 0",
}

STEPS = [
    "{a}.hand.draw(deck)",
    "{a}.hand.draw({b}.hand)",
    "{a}.hand.shuffle()",
    "{a}.hand.sort(key=lambda card: card.value)",
    "{a}.hand.move_all({b}.hand)",
    "{a}.hand.move_all(deck)",
    "{a}.down.move_all(table)",
    "{a}.hand, {b}.hand = {b}.hand, {a}.hand",
    "{a}.look_at({b}.hand)",
    "{a}.look_at(deck.top(2))",
    "deck.shuffle()",
    "table.draw(deck); table and {a}.choose(table, 'draft').move_to({a}.hand)",
    "if deck: {a}.choose({a}.look_at(deck.top(2)), 'keep').move_to({a}.hand)",
    "if {b}.hand: {a}.choose({a}.look_at({b}.hand), 'take').move_to({a}.hand)",
    *(f"if {{a}}.hand: {{a}}.choose({{a}}.hand, 'play').{move}" for move in ("move_to(table)", "move_under(deck)")),
    *(f"if {{a}}.hand: self.pick({{a}}.hand).move_to({pile})" for pile in ("table", "{b}.hand")),
    *(
        f"for card in {{a}}.choose_several({{a}}.hand, 'pass', (0, 2)): card.move_to({pile})"
        for pile in ("{a}.down", "{b}.hand", "deck")
    ),
]


HOLDINGS = [
    "held = sum(card.value for card in {a}.hand)",
    "held = max((card.value for card in deck.top(2)), default=0)",
    "held = len([card for card in {a}.hand if card.name != 'a'])",
    "held = {a}.hand.count(self.cards[0])",
    "if deck and deck[-1].value > 1: held += 3",
    "for card in deck:\n    if card.name == 'b': break\n    held += 1",
    "for card in {a}.hand:\n    if card.value == 1: continue\n    held += 1",
]


def random_story(number):
    luck = random.Random(number)
    pairs = [("you", "me"), ("you", "third"), *permutations(["me", "you", "third"], 2)]
    steps = [luck.choice(STEPS).format(a=a, b=b) for a, b in luck.choices(pairs, k=luck.randint(2, 4))]
    ending = "card = you.choose(you.hand, 'hold', or_else='rest'); self.think(); you.score = card.value if card else 0"
    if number % 2:
        steps.insert(luck.randint(0, len(steps)), luck.choice(HOLDINGS).format(a=luck.choice(["you", "third"])))
    ending = luck.choice(["self.think()", ending]) + "\nthird.score = held"
    return luck.choice([OPEN_DRAFT, JOKER]) + "\n".join(["held = 0", *steps, ending])


class Witness(Referee):
    """Writes down what one seat sees, up to the moment when it is asked to think."""

    seat = 0

    def __init__(self, decide):
        super().__init__(decide)
        self.seen, self.moves_before = [], 0
        self.has_thought = False

    def sees(self, pile):
        me = self.seats[self.seat]
        return pile is not None and (pile.seen_by == "all" or pile is me.hand or pile is me.down)

    def write(self, *things):
        self.seen += [] if self.has_thought else [repr(things)]

    def ask(self, decision):
        me = self.seats[self.seat]
        if decision.player is me:
            self.write(decision.options, list(me.hand), me.bid, self.role_seen and me.role)
            self.has_thought |= decision.verb == "think"
        self.moves_before += not self.has_thought
        return super().ask(decision)

    def chose(self, decision, chosen):
        cards = [each for each in (chosen if decision.several else [chosen]) if isinstance(each, Card)]
        is_open = decision.verb.split()[0] not in ("secretly", "think") and all(self.sees(each.pile) for each in cards)
        self.write(chosen if is_open or decision.player.seat == self.seat else len(cards))

    def moved(self, cards, source, target, under=False):
        self.write(cards if self.sees(source) or self.sees(target) else len(cards))

    def happened(self, what, *details):
        if what == "note" or (what == "look" and details[0].seat == self.seat):
            seen = details[0] if what == "note" else details[1]
            self.write(details, [getattr(each, "role", None) for each in seen])


class Table:
    """The compiled rules, keeping what seats know."""

    def __init__(self, path, seat=0):
        self.match, self.seat = match_of(path), seat
        assert self.match.game.is_compiled, self.match.game.warnings
        self.game, self.layout = self.match.game, self.match.game.program.layout
        self.play = Playthrough(self.match, 0)

    def position(self, index, moves):
        """With the rules' record of its own game, in which the moves are logged."""
        play = Playthrough(self.match, index)
        for move in moves:
            play.apply(move)
        vars(play.state)["rules"] = play.rules
        return play.state

    def redealt(self, state, number):
        rules, state = vars(state).get("rules", self.play.rules), copy_of(state)
        self.play.entries.resample(state, rules, state.seat, stream(number))
        return state

    def legal(self, state):
        actions = Actions()
        self.play.entries.legal(state, self.play.rules, actions)
        return actions._moves[: actions._count].tolist()

    def future(self, state, number):
        """Plays on at random, and gives all that is offered, and the scores."""
        luck, chance, offers = random.Random(number), stream(number), []
        while not state.over:
            offers.append((state.seat, self.legal(state)))
            self.play.entries.apply(state, self.play.rules, luck.choice(offers[-1][1]), chance)
        return offers, state.score.tolist(), state.role.tolist()

    def search_move(self, state, sims):
        line_up = read_line_up(f"search:sims={sims}", self.game)
        memory = BotsMemory(
            new_search_memory(self.game.compiled, HEURISTIC in self.game.strategies, sims, Stop().flag), None
        )
        bot = numbers_of(line_up, self.game)
        choose = make_choose(self.play.entries, needs_of(line_up))
        move = choose(copy_of(state), state.rules, Actions(), stream(7), bot, memory)
        return move, [(each.gain, each.squares) for each in memory.search.trials[: len(self.legal(state))]]

    def cards_in(self, state, pile):
        mem, table = memory_of(state), memory_of(self.play.rules)
        cards = mem[mem[pile + slots.ITEMS] :][: mem[pile + slots.LENGTH]]
        return [self.game.definition.card_names[table[mem[card + slots.ROW]]] for card in cards]

    def piles(self, state):
        mem = memory_of(state)
        piles = mem[mem[mem[slots.PILES] + slots.ITEMS] :][: mem[mem[slots.PILES] + slots.LENGTH]]
        return [self.cards_in(state, pile) for pile in piles]

    def read(self, state, name):
        """A field such as `you.hand`. The order of a hand is left out, and a score is that at the end."""
        owner, _, name = name.rpartition(".")
        seat = ["me", "you", "third"].index(owner) if owner else 0
        if name == "score":
            return self.future(copy_of(state), 0)[1][seat]
        field = (self.layout.player_fields if owner else self.layout.game_fields)[name]
        word = memory_of(state)[field.place + seat]
        if field.cell.type.kind != "pile":
            return word
        return tuple((sorted if owner else list)(self.cards_in(state, word)))


def file_of(story):
    path = Path(FOLDER.name) / f"tiny_{len(list(Path(FOLDER.name).iterdir()))}.py"
    path.write_text(GAME.format(story=textwrap.indent(story, " " * 8)), encoding="utf-8")
    return path


@functools.cache
def twins_in(name):
    """The table, and lists of positions that the witness cannot tell apart."""
    story = STORIES[name][0] if name in STORIES else SIMULTANEOUS.get(name) or random_story(name)
    seat = 2 if name in SIMULTANEOUS else 0
    table = Table(file_of(story), seat)
    witness = type("Seated", (Witness,), {"seat": seat, "role_seen": "'nobody'" not in story})
    alike = defaultdict(list)
    for index in range(GAMES):
        game = table.match.plain.games.start(index, witness)
        game.play()
        alike[tuple(game.referee.seen)].append((index, game.moves[: game.referee.moves_before]))
    commonest = sorted((games for games in alike.values() if len(games) > 1), key=len, reverse=True)[:3]
    assert len(commonest[0]) >= 4
    return table, [[table.position(*each) for each in games[:TWINS]] for games in commonest]


@pytest.mark.parametrize("name", [*STORIES, *SIMULTANEOUS, *range(16)])
def test_positions_that_a_seat_cannot_tell_apart_give_the_same_choices(name):
    table, groups = twins_in(name)
    for first, *others in groups:
        assert first.seat == table.seat
        for number, other in enumerate(others):
            assert table.legal(other) == table.legal(first)
            one, two = table.redealt(first, number), table.redealt(other, number)
            assert table.legal(one) == table.legal(first)
            assert table.piles(one) == table.piles(two)
            assert table.future(one, number) == table.future(two, number)
        assert table.search_move(others[-1], 6) == table.search_move(first, 6)


@pytest.mark.parametrize("name", [*STORIES, *SIMULTANEOUS, *range(16)])
def test_a_deal_that_is_changed_at_its_source_gives_the_bots_the_same(name):
    assert first_leak(twins_in(name)[0].match, decisions=4000) is None


@pytest.mark.parametrize("name", ["an operand", "a local", "a branch", "a local from a secret"])
def test_that_check_finds_a_leak_and_names_the_choice(name, monkeypatch):
    monkeypatch.setattr(program, "follow_secrets", lambda *_: {})
    fault = first_leak(match_of(file_of(STORIES[name][0])))
    assert '"think")' in str(fault.place)


@pytest.mark.parametrize("name", STORIES)
def test_a_redeal_keeps_what_was_seen_and_varies_the_rest(name):
    table, groups = twins_in(name)
    _, known, unknown = STORIES[name]
    varied = set()
    for state, *_ in groups:
        redeals = [table.redealt(state, number) for number in range(REDEALS // 2)]
        for field in known.split():
            assert {table.read(each, field) for each in redeals} == {table.read(state, field)}
        varied |= {field for field in unknown.split() if len({table.read(each, field) for each in redeals}) > 1}
        assert all(list(map(len, table.piles(each))) == list(map(len, table.piles(state))) for each in redeals)
    assert varied == set(unknown.split())


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("an open draft", "you.hand"),
        ("a sorted hand", "you.hand"),
        ("simultaneous cards after an open draft", "you.hand"),
        ("cards passed to the left", "you.hand"),
    ],
)
def test_a_known_card_stays_among_unknown_ones(name, field):
    table, groups = twins_in(name)
    for states in groups:
        redeals = [Counter(table.read(table.redealt(states[number % 3], number), field)) for number in range(REDEALS)]
        always = functools.reduce(Counter.__and__, redeals)
        assert always and all(always <= Counter(table.read(each, field)) for each in states)


def test_unseen_cards_are_dealt_with_their_true_odds():
    table = Table(file_of("you.hand.draw(deck); self.think()"))
    state = table.position(0, [])
    dealt = Counter(table.read(table.redealt(state, number), "you.hand")[0] for number in range(500))
    assert dealt == pytest.approx({"a": 200, "b": 200, "c": 100}, abs=35)


@pytest.mark.parametrize("name", ["a secret square", "the game's secret", "a card that is chosen and not yet shown"])
def test_what_a_seat_knows_outlasts_a_tidying_of_the_heap(name):
    table, [[state, *_], *_] = twins_in(name)
    tidied = copy_of(state)
    vars(tidied)["rules"] = state.rules
    heap.collect(memory_of(tidied), memory_of(table.play.rules))
    for number in range(5):
        assert table.future(table.redealt(tidied, number), 0) == table.future(table.redealt(state, number), 0)


def test_a_secret_outside_its_values_is_a_mistake():
    match = match_of(file_of("you.bid = 7; self.think()"), debug=True)
    with pytest.raises(GameFailure, match="The secret `bid` is 7, which is not among its values"):
        match.play(0, 1)
    with pytest.raises(RulesMistake, match="The secret `bid` is 7"):  # as when a person plays
        match.plain.walk(0, None).run(lambda moment: 0)


@pytest.mark.parametrize("name", ["hearts", "savana", "ironvale"])
def test_a_redeal_of_an_example_hides_the_true_deal_and_plays_on(name):
    """A position and its own redeal look the same to the seat."""
    table, luck, changed = Table(EXAMPLES / f"{name}.py"), random.Random(1), 0
    state, chance = table.position(0, []), Chance()
    for step in range(1000):
        if state.over:
            break
        if step % 7 == 3 and len(table.legal(state)) > 1:
            twin = table.redealt(state, step)
            changed += table.piles(twin) != table.piles(state)
            assert Counter(chain(*table.piles(twin))) == Counter(chain(*table.piles(state)))
            assert table.legal(twin) == table.legal(state)
            assert table.future(table.redealt(twin, 1), 2) == table.future(table.redealt(state, 1), 2)
        table.play.entries.apply(state, state.rules, luck.choice(table.legal(state)), chance)
    assert state.over and changed >= 3
