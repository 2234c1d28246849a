"""Each game is a blind guess, so no bot can win more than half of them."""

from textwrap import indent

import pytest

from evenhand_kernels.engine.fault import Fault
from evenhand_kernels.python_games.secrets import check_secrets
from evenhand_kernels.table.table import Table
from tests.kernels.bots.learning import learnt, taught
from tests.kernels.games.harness import match_of

GAME = """\
from evenhand.rules import *

class Seat(Player):
    hand = Pile(seen_by="owner")
    trap = secret([1])
    spot = secret([0, 1])

class Guess(Game):
    players = seats(Seat, 2)
    cards = [Card(name="low", value=0), Card(name="high", value=1)]
    deck = Pile(seen_by="nobody")
    told = 0
    log = []

    def matches(self, held, guess):
        return held == guess

    @strategy
    def sly(self, player, verb, option):
        return verb == "guess" and any(option == card.value for card in self.players[1].hand)

    def play(self):
        me, you = self.players
{play}
        self.end_turn()
        self.end("guessed", winners=[me if right else you])
"""
DEAL, GUESS = (
    "self.deck.fill(self.cards); self.deck.shuffle(); you.hand.draw(self.deck)\n",
    "me.choose([0, 1], 'guess')",
)
GUESSES = {
    "advice": f"{DEAL}right = {GUESS} == you.hand[0].value",
    "operand": f"{DEAL}right = you.hand[0].value == {GUESS}",
    "argument": f"{DEAL}right = self.matches(you.hand[0].value, {GUESS})",
    "local": f"{DEAL}answer = self.deck[-1].value; right = {GUESS} == answer",
    "branch": f"{DEAL}if you.hand[0].name == 'high': right = {GUESS} == 1\nelse: right = {GUESS} == 0",
    "tuple": "you.hand.fill(self.cards); you.hand.shuffle()\n"
    "card, _ = you.choose([(each, 0) for each in you.hand], 'play'); right = me.choose([0, 1], 'say') == card.value",
    "bag": f"self.log = [0, 1]; self.shuffle(self.log); right = {GUESS} == self.log.pop()",
    "local bag": f"bag = [0, 1]; self.shuffle(bag); right = {GUESS} == bag.pop()",
    "kinds": "kinds = list(self.cards); self.shuffle(kinds); self.deck.fill(kinds)\n"
    f"right = {GUESS} == self.deck[-1].value",
    "pass": f"you.trap = self.pick([1, None]); right = {GUESS} == (you.trap or 0)",
    "place": "self.deck.put(self.cards[0]); you.spot = self.pick([0, 1]); self.deck.insert(you.spot, self.cards[1])\n"
    f"right = {GUESS} == self.deck[-1].value",
}


@pytest.fixture
def match_with(tmp_path):
    def make(play, bots="random"):
        (tmp_path / "guess.py").write_text(GAME.format(play=indent(play, " " * 8)), encoding="utf-8")
        return match_of(tmp_path / "guess.py", bots=bots)

    return make


def win_rate(match):
    match = taught(match, learnt(match, effort=3000)) if match.line_up.learns else match
    return match.play(0, 4000)["won_1"].mean()


@pytest.mark.parametrize("bots", ["search:sims=30", "learned"])
@pytest.mark.parametrize("name", GUESSES)
def test_a_blind_guess_is_right_half_the_time(match_with, name, bots):
    assert win_rate(match_with(GUESSES[name], bots)) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("bots", ["search:sims=30", "learned"])
def test_a_local_from_the_seats_own_hand_is_known_to_it(match_with, bots):
    play = f"{DEAL.replace('you.', 'me.')}answer = me.hand.pop().value; right = {GUESS} == answer"
    assert win_rate(match_with(play, bots)) > 0.95


def test_search_works_out_what_the_rules_have_told_it(match_with):
    play = f"{DEAL}answer = self.deck[-1].value; self.told = 1 - answer; right = {GUESS} == answer + 0 * self.told"
    assert win_rate(match_with(play, "search:sims=30")) == 1


def test_a_game_that_search_cannot_imagine_is_refused_at_the_choice(match_with):
    play = """\
for _ in range(12): self.deck.fill(self.cards)
self.deck.shuffle()
code = sum(card.value << place for place, card in enumerate(self.deck))
self.told = code
right = me.choose([0, 1], 'guess') == (code + self.told) % 2"""
    with pytest.raises(Fault, match=r"right = me.choose.*\n.*search can find no other deal"):
        check_secrets([match_with(play, "search")], thorough=False)


def test_the_check_lists_the_fields_that_are_set_from_hidden_things(match_with):
    play = f"""{DEAL}if you.hand[0].value: self.told = 1
self.log.append(self.deck[0].name)
me.score = self.cards[1].value
right = {GUESS}"""
    assert check_secrets([match_with(play)], thorough=True) == ["log", "told"]


def test_a_card_that_is_popped_and_appended_is_not_named_to_a_rival(match_with):
    play = f"self.deck.fill(self.cards); self.deck.shuffle(); you.hand.append(self.deck.pop()); right = {GUESS}"
    assert (
        Table(match_with(play)).scene([], 0).lines[-1].strip() == "A hidden card goes from the deck to seat 2's hand."
    )
