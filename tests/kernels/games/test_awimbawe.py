from itertools import pairwise

import numpy as np
import pytest

from evenhand_kernels import NOTHING, members, only, pair
from evenhand_kernels.core.records import fields_of
from evenhand_kernels.errors import InputError
from evenhand_kernels.games.awimbawe.cards import Animal, every
from evenhand_kernels.games.awimbawe.table import FIGHT, FLEE, FROM_HAND, PASS, Decision, End, Kind, State, hand_of
from evenhand_kernels.games.awimbawe.words import name_of
from tests.kernels.games.harness import SharedChecks, copy_of, match_of, positions, resampled, start

pytestmark = pytest.mark.xdist_group("awimbawe")
CARDS = {name_of(card): card for animal in range(7) for card in members(every(animal))}


def whole_deck(count):
    return {f"deck.{animal}": count for animal in Animal}


def cards(names):
    return sum(only(CARDS[name]) for name in names.split(", ") if name)


def pile_cards(state, seat, pile):
    """From the top down."""
    found, card = [], state.pile[seat, pile] & state.uncovered[seat]
    while card:
        found += members(card)
        card = state.under[found[-1]]
    return found


def swapped(state, one, other):
    """A copy in which two cards have changed places."""
    twin, both = copy_of(state), only(one) | only(other)
    twin.under[one], twin.under[other] = state.under[other], state.under[one]
    for name in ("uncovered", "dealt", "face_down", "blocked", "pile", "under"):
        sets = getattr(twin, name)
        setattr(twin, name, sets ^ both * ((sets >> one ^ sets >> other) & 1))
    return twin


class TestAwimbawe(SharedChecks):
    game_id = "awimbawe"
    settings = (
        {},
        {"piles": 7, "hyena_limit": 3, "powers.mouse": False, "crowns.snake": -2, "rounds_to_win": 1},
        {"piles": 0, "hyena_limit": 0, "eagle_may_flee": False, "powers.cheetah": False, "eagle_crowns": [1, 0, 2, -4]},
        {"piles": 1, "powers.rhino": False, "powers.snake": False, "deck.elephant": 1, "deck.eagle": 3},
        whole_deck(0) | {"deck.snake": 4, "deck.rhino": 4, "deck.eagle": 2, "piles": 2, "crowns.rhino": 1},
        whole_deck(2) | {"piles": 2, "crowns.hyena": 0, "crown_tie": "replay", "max_rounds": 2},
    )
    extremes = (
        whole_deck(0) | {"deck.snake": 2, "piles": 0, "rounds_to_win": 10},
        whole_deck(0) | {"deck.snake": 4, "deck.rhino": 4, "piles": 2},
        whole_deck(0) | {"deck.mouse": 2, "crowns.mouse": 0, "piles": 0, "crown_tie": "replay", "max_rounds": 1000},
        {"piles": 7, "hyena_limit": 0, "crowns.mouse": 9, "eagle_crowns": [-9] * 4, "rounds_to_win": 10},
        {"piles": 0, "hyena_limit": 1, "max_rounds": 1},
    )
    reference_games = 30_000
    stepped_games = 4

    def check_position(self, state, rules):
        piled = [card for seat in (0, 1) for pile in range(7) for card in pile_cards(state, seat, pile)]
        hands = [hand_of(state, seat) for seat in (0, 1)]
        assert sorted([*piled, *members(hands[0]), *members(hands[1]), *members(state.played)]) == list(
            members(rules.all_cards)
        )
        assert state.played == state.won.sum() + ((only(state.lead) | only(state.reply)) & rules.all_cards)
        assert set(members(state.face_down)) <= set(piled)
        for seat in (0, 1):
            assert hands[seat] & state.lacks[seat] == 0
            for clue in range(state.clues[seat]):
                assert (state.dealt[seat] & state.clue_cards[seat, clue]).bit_count() <= state.clue_limit[seat, clue]

    def scores(self, state, rules):
        """Decides each round as it ends, from the cards won."""
        if state is not vars(self).get("game"):
            self.game, self.totals, self.rounds = state, [0, 0], 0
        if state.rounds > self.rounds:
            self.rounds = state.rounds
            won = [list(members(state.won[seat])) for seat in (0, 1)]
            safe = [not 0 < rules.hyena_limit <= sum("hyena" in name_of(card) for card in each) for each in won]
            claims = [(safe[seat], rules.crowns_on[won[seat]].sum()) for seat in (0, 1)]
            if claims[0] != claims[1]:
                self.totals[claims.index(max(claims))] += 1
            elif rules.crown_tie == 0:
                # The cards do not show who won the last trick, only that exactly one seat gains the round.
                gains = [state.score[seat] - self.totals[seat] for seat in (0, 1)]
                self.totals[gains.index(1)] += 1
        return self.totals

    def test_resample_changes_each_hidden_field_and_keeps_the_choices(self):
        """At every position, since the opponent seldom has a blocked hand card when a seat is to move."""
        changed = set()
        for game_index in range(6):
            for step, play in enumerate(positions("awimbawe", game_index=game_index)):
                real, entries = play.state, play.legal()
                play.state = resampled(play, step)
                assert play.legal() == entries
                changed |= {n for n in fields_of(State) if np.any(getattr(real, n) != getattr(play.state, n))}
                play.state = real
        assert changed == set(play.game.hidden_fields)

    def hidden_pairs(self):
        for step, play in zip(range(34), positions("awimbawe"), strict=False):
            state, opponent = play.state, 1 - play.state.seat
            backs = list(members(state.face_down & ~state.lacks[opponent]))
            held = list(members(hand_of(state, opponent)))
            if step % 4 == 1 and len(backs) > 1 and held:
                yield play, swapped(swapped(state, backs[0], backs[-1]), backs[0], held[0])
        play = table("plain snake, plain mouse, eagle 7", "desert hyena, desert mouse, eagle 8")
        moves(play, "plain snake", FROM_HAND)
        play.state.seat, play.state.decision = 0, Decision.snake
        play.state.blocked[1], twin = cards("eagle 8"), copy_of(play.state)
        twin.blocked[1] = cards("desert mouse")
        yield play, twin


def table(hand_1, hand_2, piles_1=(), piles_2=(), changes=None):
    """Seat 1 is to lead. Piles are given from the top down, and only their tops are face up."""
    play = start("awimbawe", {"piles": max(len(piles_1), len(piles_2))} | (changes or {}))
    state = play.state
    state.seat = state.leader = state.opener = state.face_down = state.under = state.pile = 0
    state.uncovered = state.dealt = [cards(hand_1), cards(hand_2)]
    for seat, piles in enumerate((piles_1, piles_2)):
        for number, pile in enumerate(piles):
            names = pile.split(", ")
            state.pile[seat, number] = cards(pile)
            state.uncovered[seat] |= cards(names[0])
            for upper, lower in pairwise(names):
                state.under[CARDS[upper]] = cards(lower)
                state.face_down |= cards(lower)
    state.played = play.rules.all_cards - state.dealt.sum() - state.pile.sum()
    return play


def moves(play, *actions):
    for action in actions:
        assert CARDS.get(action, action) in play.legal()
        play.apply(CARDS.get(action, action))
    return play


def listed(play):
    return sum(map(only, play.legal()))


@pytest.mark.parametrize(
    ("hand", "allowed"),
    [
        ("plain mouse, desert mouse, eagle 7", "plain mouse"),
        ("desert mouse, eagle 7, eagle 9", "eagle 7, eagle 9"),
        ("desert mouse, mountain snake", "desert mouse, mountain snake"),
    ],
)
def test_the_follower_must_follow_suit_or_else_play_an_eagle(hand, allowed):
    assert listed(moves(table("plain hyena", hand), "plain hyena")) == cards(allowed)


@pytest.mark.parametrize(
    ("trick", "changes", "winner"),
    [
        (("plain hyena", "plain elephant"), {}, 1),
        (("plain hyena", "plain mouse"), {}, 0),
        (("plain mouse", "desert elephant"), {}, 0),
        (("plain elephant", "plain mouse"), {}, 1),
        (("plain mouse", "plain elephant"), {}, 0),
        (("plain elephant", "desert mouse"), {}, 0),
        (("plain elephant", "plain mouse"), {"powers.mouse": False}, 0),
        (("eagle 8", "eagle 9"), {}, 1),
        (("eagle 7", "plain elephant"), {}, 0),
        (("plain elephant", "eagle 7", FIGHT), {}, 1),
        (("plain elephant", "eagle 7"), {"eagle_may_flee": False}, 1),
    ],
)
def test_who_wins_a_trick(trick, changes, winner):
    state = moves(table(f"{trick[0]}, mountain mouse", f"{trick[1]}, mountain hyena", changes=changes), *trick).state
    assert (state.won[winner], state.seat) == (cards(", ".join(trick[:2])), winner)


def test_a_fleeing_eagle_joins_its_own_players_cards():
    play = moves(table("plain hyena, desert mouse", "eagle 9, eagle 7"), "plain hyena", "eagle 9")
    assert [play.game.kind(play.state, play.rules, each) for each in (FIGHT, FLEE)] == [NOTHING, Kind.flee]
    state = moves(play, FLEE).state
    assert (state.won.tolist(), state.flights, state.seat) == ([cards("plain hyena"), cards("eagle 9")], 1, 0)


def test_the_last_cheetah_names_the_next_leader():
    play = table("plain cheetah, eagle 7", "desert cheetah, desert mouse")
    assert moves(play, "plain cheetah", 0, "desert cheetah", 1).state.seat == 1


def test_a_rhino_moves_a_top_card_under_another_pile_and_what_it_uncovers_waits_for_the_tricks_end():
    piles = ["plain mouse, plain hyena", "desert mouse, desert hyena", ""]
    play = moves(table("plain rhino, eagle 7", "", piles_2=piles), "plain rhino")
    assert play.legal() == [PASS, pair(0, 1), pair(0, 2), pair(1, 0), pair(1, 2)]
    assert listed(moves(play, pair(0, 1))) == cards("desert mouse")
    assert list(map(name_of, pile_cards(play.state, 1, 1))) == ["desert mouse", "desert hyena", "plain mouse"]
    assert moves(play, "desert mouse").state.face_down == 0


def test_a_card_moved_to_an_empty_pile_is_still_available_and_still_blocked():
    play = moves(table("plain rhino", "eagle 7", piles_2=["plain mouse, plain hyena", ""]), "plain rhino")
    play.state.blocked[1] = cards("plain mouse")
    assert listed(moves(play, pair(0, 1))) == cards("eagle 7")
    play.state.blocked[1] = 0
    assert listed(play) == cards("plain mouse")


def test_a_blocked_card_need_not_follow_suit_and_is_free_once_its_seat_has_played():
    play = moves(
        table("plain snake, plain hyena", "desert mouse, desert hyena", piles_2=["plain mouse"]), "plain snake"
    )
    assert play.legal() == [PASS, CARDS["plain mouse"], FROM_HAND]
    assert listed(moves(play, "plain mouse")) == cards("desert mouse, desert hyena")
    assert listed(moves(play, "desert mouse", "plain hyena")) == cards("plain mouse")


def test_a_snake_needs_two_available_cards_to_aim_at():
    assert moves(table("plain snake", "", piles_2=["plain mouse, eagle 7"]), "plain snake").state.seat == 1


def test_blocks_add_up_and_lapse_when_nothing_is_left_to_play():
    play = table("plain mouse", "plain snake, desert snake", piles_1=["desert mouse", "eagle 7"])
    moves(play, "plain mouse", "plain snake", "desert mouse", "desert snake")
    assert listed(play) == only(PASS) | cards("desert mouse, eagle 7")
    assert listed(moves(play, "eagle 7")) == cards("desert mouse")


def test_the_hyena_limit_loses_the_round_even_on_the_last_trick_and_the_loser_says_who_leads():
    play = moves(table("plain hyena", "desert hyena", changes={"hyena_limit": 2}), "plain hyena", "desert hyena")
    state = play.state
    assert (state.score[:2].tolist(), state.hyena_losses, state.crown_ties) == ([0, 1], 1, 0)
    assert (state.seat, state.decision, play.legal()) == (0, Decision.opening, [0, 1])
    assert moves(play, 1).state.seat == 1


@pytest.mark.parametrize(
    ("rule", "scores", "decision"), [("last_trick", [0, 1], "opening"), ("replay", [0, 0], "card")]
)
def test_a_round_that_is_level_on_crowns(rule, scores, decision):
    state = moves(table("eagle 7", "eagle 8", changes={"crown_tie": rule}), "eagle 7", "eagle 8").state
    assert (state.score[:2].tolist(), Decision[state.decision]) == (scores, decision)
    assert (state.rounds, state.crown_ties, state.seat) == (1, 1, 0)


@pytest.mark.parametrize(("rounds_to_win", "end"), [(1, End.crowns), (2, End.cap)])
def test_a_win_in_the_last_allowed_round_is_no_cap(rounds_to_win, end):
    play = table("plain hyena", "plain mouse", changes={"rounds_to_win": rounds_to_win, "max_rounds": 1})
    state = moves(play, "plain hyena", "plain mouse").state
    assert (state.over, state._end, state.winners) == (True, end, 0b01)


def test_the_seat_with_fewer_face_up_crowns_leads_first():
    for game_index in range(30):
        play = start("awimbawe", game_index=game_index)
        state = play.state
        one, two = (sum(play.rules.crowns_on[pile_cards(state, seat, n)[0]] for n in range(4)) for seat in (0, 1))
        assert (state.seat, state.first_seat, state.lead_ties) == (two < one, two < one, one == two)


def hands_imagined(play):
    return {hand_of(resampled(play, number), 1) for number in range(150)}


def test_resample_keeps_out_of_the_hand_the_suit_and_the_eagles_that_it_was_shown_to_lack():
    piles = ["mountain mouse, plain mouse", "mountain hyena, eagle 7", "mountain elephant, desert elephant"]
    play = moves(table("plain hyena", "desert mouse, desert hyena", piles), "plain hyena", "desert mouse")
    assert hands_imagined(play) == {cards("desert hyena"), cards("desert elephant")}


def test_a_hand_with_one_blocked_card_may_hide_one_card_of_the_suit_but_not_two():
    piles = ["mountain mouse, plain mouse", "mountain hyena, plain hyena"]
    play = moves(table("plain snake", "desert mouse, desert hyena, desert elephant", piles), "plain snake", FROM_HAND)
    play.state.blocked[1] = cards("desert hyena")
    hands = hands_imagined(moves(play, "desert mouse"))
    assert len(hands) == 5
    assert cards("plain mouse, plain hyena") not in hands


def test_resample_keeps_the_seats_own_hand_and_every_face_up_card_in_its_place():
    def view(state):
        piles = [pile_cards(state, seat, pile) for seat in (0, 1) for pile in range(4)]
        faces = [[card * (not only(card) & state.face_down) for card in pile] for pile in piles]
        blocked_tops = state.blocked[1 - state.seat] & ~state.dealt[1 - state.seat]
        own = hand_of(state, state.seat), state.blocked[state.seat]
        return faces, own, blocked_tops, hand_of(state, 1 - state.seat).bit_count()

    for game_index in range(3):
        for step, play in enumerate(positions("awimbawe", game_index=game_index)):
            assert view(resampled(play, step)) == view(play.state)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"deck.eagle": 3}, "even number"),
        (whole_deck(0) | {"piles": 0}, "at least 2"),
        (whole_deck(2), "take 16 cards"),
    ],
)
def test_a_deck_that_cannot_be_dealt_is_refused(changes, reason):
    with pytest.raises(InputError, match=reason):
        match_of("awimbawe", changes)
