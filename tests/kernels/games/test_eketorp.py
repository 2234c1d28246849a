from collections import Counter
from itertools import chain

import numpy as np
import pytest

from evenhand_kernels import count_in, has, members, one_of, only, pair, unpair
from evenhand_kernels.errors import InputError
from evenhand_kernels.games.eketorp import allocation, battles, rounds, walls
from evenhand_kernels.games.eketorp.about import Area, End, Kind, Material, TieBreak
from evenhand_kernels.games.eketorp.board import FIRST_FIELD, HOME, STOP, Decision, Order, Phase, Swap
from evenhand_kernels.games.eketorp.words import bricks_in
from tests.kernels.games.harness import SharedChecks, copy_of, match_of, positions, resampled, rows_of, start, stream

pytestmark = pytest.mark.xdist_group("eketorp")
GRASS, LUMBER, CLAY, STONE = range(4)
SHIP, RAM, CATAPULT = range(3)
VALUES = range(1, 7)


def battle_cards(count):
    return {f"battle_cards.{value}": count for value in VALUES}


def worths(worth):
    return {f"worth.{material}": worth for material in Material}


OFTEN_SHUFFLED = battle_cards(3) | {"hand_size": 3, "amulets": 20}


def bag(*kinds):
    return sum(map(one_of, kinds))


def listed(cards):
    return [kind for kind in range(7) for _ in range(count_in(cards, kind))]


def field(castle, engine):
    return FIRST_FIELD + 3 * castle + engine


def wall_of(state, seat):
    return [name for stack in state.wall[seat].tolist() for name in bricks_in(stack)]


def worth_of(names, rules):
    return sum(rules.worth[list(Material).index(name)] for name in names)


class TestEketorp(SharedChecks):
    game_id = "eketorp"
    settings = (
        {},
        {"players": 6, "exchange_cards": False, "game_tie": "most_bricks"},
        {"players": 3, "vikings": 4, "battle_cards.6": 2, "hand_size": 2, "opening_redraw": False, "amulets": 9}
        | {"worth.stone": 2, "wall_height": 1, "wall_bonus": 0, "first_siege_round": 1, "game_tie": "most_amulets"},
        {"players": 5, "material_cards": [[3, 0, 0, 1, 1, 0, 2], [0, 1, 1, 0, 0, 3, 0], [1] * 7], "max_rounds": 3},
        OFTEN_SHUFFLED | {"players": 3, "vikings": 12, "wall_height": 2, "first_siege_round": 3, "max_rounds": 5},
    )
    extremes = (
        battle_cards(30)
        | worths(9)
        | {"players": 6, "vikings": 12, "hand_size": 8, "amulets": 20, "wall_height": 5, "wall_bonus": 50}
        | {"material_cards": [[9] * 7] * 24, "max_rounds": 24, "first_siege_round": 1},
        {"players": 6, "vikings": 1, "material_cards": [[9] * 7] * 24, "max_rounds": 24, "first_siege_round": 25},
        battle_cards(0)
        | worths(1)
        | {"battle_cards.1": 4, "players": 3, "vikings": 1, "hand_size": 1, "amulets": 20, "wall_height": 1}
        | {"material_cards": [[0] * 7] * 24, "max_rounds": 24},
        {"players": 3, "vikings": 12, "amulets": 0, "material_cards": [[0] * 7], "max_rounds": 1},
    )
    reference_games = 30_000
    stepped_games = 2

    def check_position(self, state, rules):
        piles = [state.deck, state.seen_discards, *state.hand, *state.set_aside, *state.discards]
        assert [sum(count_in(pile, value) for pile in piles) for value in VALUES] == rules.battle_cards.tolist()
        for seat in range(rules.players):
            assert state.hand[seat] != 0
            assert len(listed(state.hand[seat] + state.set_aside[seat])) == rules.hand_size
            besiegers = sum(place >= FIRST_FIELD for place in members(state.posts[seat]))
            vikings = len(listed(state.gatherers[seat] + state.hospital[seat])) + state.defenders[seat] + besiegers
            missing = rules.vikings - vikings - state.ready[seat]  # those that have assaulted unhurt
            assert missing == 0 if state.phase == Phase.allocation else missing >= 0
            assert set(listed(state.gatherers[seat])) == {place for place in members(state.posts[seat]) if place < HOME}
            heights = [len(bricks_in(stack)) for stack in state.wall[seat].tolist()]
            assert max(heights) <= rules.wall_height
            assert list(members(state.room[seat])) == [n for n in range(6) if heights[n] < rules.wall_height]
            assert state.wall_bricks[seat] == sum(heights)
        assert state.score[: rules.players].tolist() == self.scores(state, rules)
        assert state.bricks.min() >= 0

    def scores(self, state, rules):
        built = [wall_of(state, seat) for seat in range(rules.players)]
        return [
            worth_of(wall, rules) + state.amulets[seat] + rules.wall_bonus * (len(wall) == 6 * rules.wall_height)
            for seat, wall in enumerate(built)
        ]

    def hidden_pairs(self):
        """One pair for each kind of decision. The twin has other hands, discards, allocations and duel card."""
        unmet = set(range(len(Decision)))
        for play in chain.from_iterable(positions("eketorp", {"max_rounds": 3}, index) for index in range(3)):
            state, twin = play.state, twin_of(play.state)
            differs = twin.deck != state.deck
            if state.phase == Phase.allocation:
                differs &= np.any(twin.posts != state.posts)
            elif state.decision == Decision.card:
                differs &= twin.attack_card != state.attack_card
            if differs and state.decision in unmet:
                unmet.remove(state.decision)
                yield play, twin
        assert not unmet

    @pytest.mark.parametrize("changes", [{}, OFTEN_SHUFFLED])
    def test_cards_vikings_and_bricks_are_conserved(self, changes):
        kept = Counter()
        for play in positions("eketorp", changes):
            state, rules = play.state, play.rules
            self.check_position(state, rules)
            kept[state.turns] |= state.decision == Decision.loot
            if state.decision != Decision.loot and state.decision != Decision.breach and state.room[:4].all():
                turned_up = [card for card in range(12) if not has(state.material_deck, card)]
                held = state.bricks.sum() + state.wall_bricks.sum() + len(listed(state.gained.sum()))
                assert held == rules.material_cards[turned_up].sum() - state.bricks_broken + kept.total()
                assert len(turned_up) == state.rounds + 1
        assert kept.total() > 0


def twin_of(state):
    twin = copy_of(state)
    for seat in set(range(4)) - {state.seat}:
        for pile in (twin.hand, twin.discards) if has(state.unseen_hands, seat) else (twin.discards,):
            cards = listed(twin.deck + pile[seat])
            other = bag(*cards[: len(listed(pile[seat]))])
            twin.deck, pile[seat] = twin.deck + pile[seat] - other, other
        if state.phase == Phase.allocation and state.posts[seat]:
            sent = 6 - len(listed(state.hospital[seat]))
            twin.posts[seat], twin.gatherers[seat], twin.defenders[seat] = only(Area.G), sent * one_of(Area.G), 0
    if state.attack_card:
        held = listed(twin.hand[state.attacker])
        twin.attack_card = held[0] if held[0] != state.attack_card else held[-1]
    return twin


def choose(play, decision, *moves):
    for move in moves:
        assert pair(decision, move) in play.legal()
        play.apply(pair(decision, move))


def moves(play):
    return sorted(unpair(action)[1] for action in play.legal())


def send(play, *places):
    for place in places:
        choose(play, Decision.order, Order.gather if place < HOME else Order.defend if place == HOME else Order.besiege)
        choose(play, Decision.place, place)


def revealed(places, changes=None, bricks=(0,) * 7, hands=(), wall=()):
    """A first round just after these allocations. All hands hold 1 to 6 unless given; `wall` is the last seat's."""
    options = {"players": len(places), "first_siege_round": 1, "amulets": 0, "hand_size": 6} | (changes or {})
    play = start("eketorp", options)
    state, last = play.state, len(places) - 1
    state.bricks, state.hand[: last + 1] = bricks, bag(*VALUES)
    state.hand[: len(hands)] = hands
    for segment, materials in enumerate(wall):
        for material in materials:
            state.seat, state.gained[last] = last, one_of(material)
            walls.build(state, play.rules, walls.brick_on(material, segment))
    for seat, own in enumerate(places):
        state.ready[seat] = len(own)
        for place in own:
            allocation.send_viking(state, seat, place)
    state.waiting = 0
    rounds.carry_on(state, play.rules, play.chance)
    return play


def fight(play, place, opponent, *cards):
    choose(play, Decision.battle, battles.battle_at(place, opponent))
    choose(play, Decision.card, *cards)


def battles_of(play):
    return sorted(map(battles.place_and_opponent, moves(play)))


LATER = Area.G  # two seats meet there, so that the round goes on after the battle that a test is about


@pytest.mark.parametrize(("players", "vikings"), [(3, 8), (4, 6), (5, 6), (6, 5)])
def test_set_up_depends_on_the_number_of_players(players, vikings):
    state = start("eketorp", {"players": players, "material_cards": [[1] * 7], "max_rounds": 1}).state
    assert state.ready[:players].tolist() == [vikings] * players
    assert state.bricks.tolist() == [1 + (players >= 5), 1, 1, 1 + (players == 6), 1, 1, 1]


@pytest.mark.parametrize(("redraw", "share"), [(True, 1 / 4), (False, 1 / 2)])
def test_a_low_opening_hand_is_dealt_again_once(redraw, share):
    hands = [start("eketorp", {"hand_size": 1, "opening_redraw": redraw}, n).state.hand[0] for n in range(400)]
    assert np.mean([hand < one_of(4) for hand in hands]) == pytest.approx(share, abs=0.08)


def test_nobody_besieges_before_the_first_siege_round():
    assert moves(start("eketorp")) == [Order.gather, Order.defend]


def test_a_seat_besieges_each_field_of_the_other_castles_at_most_once():
    play = start("eketorp", {"players": 3, "first_siege_round": 1})
    fields = [field(castle, engine) for castle in (1, 2) for engine in range(3)]
    while fields:
        choose(play, Decision.order, Order.besiege)
        assert moves(play) == fields
        choose(play, Decision.place, fields.pop(0))
    assert moves(play) == [Order.gather, Order.defend]


def test_battles_are_crowded_areas_shared_fields_and_lone_besiegers():
    ours = [Area.A, Area.A, Area.B, Area.C, Area.C, field(2, SHIP), field(1, RAM), HOME]
    play = revealed([ours, [Area.A, Area.B, field(2, SHIP), HOME], [Area.A]], bricks=[3, 2, 1, 0, 0, 0, 0])
    assert battles_of(play) == [(Area.A, 1), (Area.A, 2), (field(1, RAM), 0), (field(2, SHIP), 1)]


def test_battles_go_round_and_stop_once_the_bricks_suffice():
    play = revealed([[Area.A], [HOME], [Area.A], [Area.A, Area.A]], bricks=[2, 0, 0, 0, 0, 0, 0])
    fight(play, Area.A, 3, 6, 1)
    assert (play.state.seat, battles_of(play)) == (2, [(Area.A, 0), (Area.A, 3)])
    fight(play, Area.A, 0, 5, 4)
    assert (play.state.decision, play.state.gained[:4].tolist()) == (Decision.build, [0, 0, bag(GRASS), bag(GRASS)])


@pytest.mark.parametrize(
    ("attack", "answer", "wards"),
    [(3, 3, [[0], [0]]), (4, 3, [[], [1]]), (1, 3, [[1], []]), (4, 1, [[], [2]]), (1, 6, [[2], []])],
)
def test_the_lower_card_goes_to_the_ward_of_the_margin(attack, answer, wards):
    play = revealed([[Area.A, LATER], [Area.A], [LATER]])
    fight(play, Area.A, 1, attack, answer)
    assert [listed(play.state.hospital[seat]) for seat in (0, 1)] == wards
    assert [count_in(play.state.gatherers[seat], Area.A) for seat in (0, 1)] == [1 - len(each) for each in wards]
    assert (play.state.duels, play.state.drawn_duels, play.state.turns) == (1, attack == answer, 1)


@pytest.mark.parametrize(("exchange", "ours", "theirs"), [(True, 2, 5), (False, 5, 2)])
def test_cards_are_set_aside_and_an_empty_hand_picks_them_up(exchange, ours, theirs):
    play = revealed([[Area.A], [Area.A], []], {"exchange_cards": exchange}, hands=[bag(5), bag(2, 3)])
    play.state.set_aside[0] = bag(1)
    fight(play, Area.A, 1, 5, 2)
    assert play.state.hand[:2].tolist() == [bag(1, ours), bag(3)]
    assert play.state.set_aside[:2].tolist() == [0, bag(theirs)]


def test_both_may_swap_before_either_chooses_and_a_swap_never_draws_its_own_discards():
    play = revealed([[Area.A], [Area.A], []], {"amulets": 2}, hands=[bag(1, 1), bag(2, 2)])
    state = play.state
    state.deck, state.seen_discards = bag(6), bag(5)
    choose(play, Decision.battle, battles.battle_at(Area.A, 1))
    choose(play, Decision.swap, Swap.swap)
    assert (state.hand[0], state.amulets[0], state.score[0], state.swaps, state.seat) == (bag(5, 6), 0, 0, 1, 1)
    choose(play, Decision.swap, Swap.swap)
    assert (state.hand[1], state.seat, moves(play)) == (bag(1, 1), 0, [5, 6])


def test_a_seat_with_fewer_amulets_than_cards_cannot_swap():
    play = revealed([[Area.A], [Area.A], []], {"amulets": 2}, hands=[bag(1, 2, 3), bag(2, 2)])
    choose(play, Decision.battle, battles.battle_at(Area.A, 1))
    assert (play.state.seat, play.state.decision) == (1, Decision.swap)


@pytest.mark.parametrize(
    ("attack", "answer", "attacker", "defender"),
    [(6, 1, [], [1]), (3, 1, [], [0]), (2, 2, [0], []), (1, 2, [1], []), (1, 4, [2], [])],
)
def test_a_defender_is_hurt_one_ward_less(attack, answer, attacker, defender):
    play = revealed([[field(2, RAM), LATER], [LATER], [HOME, HOME]])
    fight(play, field(2, RAM), 0, attack, answer)
    state = play.state
    assert (listed(state.hospital[0]), listed(state.hospital[2])) == (attacker, defender)
    assert (state.defenders[2], state.sieges_won, state.duels) == (2 - len(defender), attack > answer, 1)
    assert (state.seat, battles_of(play)) == (1, [(LATER, 0)])


def test_the_winner_of_a_siege_field_assaults_later():
    play = revealed([[field(2, SHIP)], [field(2, SHIP)], []])
    fight(play, field(2, SHIP), 1, 1, 2)
    assert (play.state.seat, battles_of(play)) == (1, [(field(2, SHIP), 1)])


def test_an_undefended_assault_breaks_tops_within_the_card_and_keeps_one():
    wall = [[GRASS], [], [GRASS, LUMBER], [GRASS, STONE]]
    play = revealed([[field(2, RAM), LATER], [LATER], []], wall=wall)
    state = play.state
    fight(play, field(2, RAM), 0, 5)
    assert (moves(play), state.set_aside[0], state.duels, state.sieges_won) == ([2, 3, STOP], bag(5), 0, 1)
    choose(play, Decision.breach, 2)
    assert moves(play) == [2, STOP]
    choose(play, Decision.breach, 2)
    assert (state.decision, moves(play)) == (Decision.loot, [GRASS, LUMBER])
    choose(play, Decision.loot, LUMBER)
    assert (state.gained[0], state.bricks_broken, state.score[2]) == (bag(LUMBER), 2, 6)
    assert wall_of(state, 2) == ["grass", "grass", "stone"]


def test_an_attacker_that_stops_at_once_keeps_nothing():
    play = revealed([[field(2, SHIP), LATER], [LATER], []], wall=[[GRASS]])
    fight(play, field(2, SHIP), 0, 1)
    choose(play, Decision.breach, STOP)
    assert (play.state.decision, play.state.gained[0], play.state.sieges_won) == (Decision.battle, 0, 1)


def test_vikings_gather_while_bricks_last_and_the_rest_stay():
    play = revealed([[Area.C, Area.E, Area.E, Area.E], [Area.F], [Area.G, Area.C]], bricks=[1, 0, 5, 0, 2, 1, 1])
    assert play.state.gained[:3].tolist() == [bag(GRASS, LUMBER, LUMBER), bag(CLAY), bag(GRASS, STONE)]
    assert play.state.bricks.tolist() == [1, 0, 3, 0, 0, 0, 0]


def test_a_full_wall_ends_the_game_after_all_have_built_and_spare_bricks_are_lost():
    play = revealed([[], [Area.A], [Area.F, Area.G]], {"wall_height": 1}, bricks=[1] * 7, wall=[[GRASS]] * 5)
    choose(play, Decision.build, walls.brick_on(GRASS, 0))
    assert moves(play) == [walls.brick_on(CLAY, 5), walls.brick_on(STONE, 5)]
    choose(play, Decision.build, walls.brick_on(CLAY, 5))
    assert (play.state.over, play.state._end, play.state.score[:3].tolist()) == (True, End.wall, [0, 1, 13])


def test_the_hospital_moves_one_ward_a_round_and_the_next_seat_starts():
    play = start("eketorp", {"players": 3, "vikings": 4})
    state = play.state
    state.hospital[1], state.ready[1] = bag(0, 1, 2), 1
    send(play, *[HOME] * 9)
    assert (state.rounds, state.seat, state.ready[1], state.hospital[1]) == (1, 1, 2, bag(0, 1))


def test_a_round_with_every_viking_in_hospital_passes_by_itself():
    play = revealed([[Area.A], [Area.A], []], {"vikings": 1})
    play.state.hospital[:3] = bag(2), 0, bag(2)
    fight(play, Area.A, 1, 6, 5)
    assert (play.state.rounds, play.state.seat, play.state.decision) == (2, 1, Decision.order)


@pytest.mark.parametrize(("game_tie", "winners"), [("shared", [0, 2]), ("most_bricks", [2]), ("most_amulets", [0])])
def test_game_tie_settles_a_level_game(game_tie, winners):
    play = revealed([[], [], [Area.A]], {"max_rounds": 1, "game_tie": game_tie}, bricks=[1] * 7)
    play.state.amulets[0] = play.state.score[0] = 1
    choose(play, Decision.build, walls.brick_on(GRASS, 0))
    assert (play.state._end, list(members(play.state.winners))) == (End.rounds, winners)
    assert game_tie == "shared" or TieBreak[play.state._tie_break - 1] == game_tie


@pytest.mark.parametrize(
    ("changes", "reason"),
    [(battle_cards(3), "take 20 battle cards"), ({"material_cards": [[1] * 7]}, "max_rounds can be at most 1")],
)
def test_options_that_cannot_be_played_are_refused(changes, reason):
    with pytest.raises(InputError, match=reason):
        match_of("eketorp", changes)


def test_kinds_name_defending_besieging_and_swapping_and_nothing_else():
    named = {
        (*unpair(action), Kind[kind])
        for play in positions("eketorp", {"max_rounds": 3})
        for action in play.legal()
        if (kind := play.game.kind(play.state, play.rules, action)) >= 0
    }
    orders = {(Decision.order, Order.defend, "defend"), (Decision.order, Order.besiege, "besiege")}
    assert named == orders | {(Decision.swap, Swap.swap, "swap")}


def test_others_see_nothing_of_an_allocation_or_of_the_first_card_of_a_duel():
    for play in positions("eketorp", {"max_rounds": 3}):
        state, actions = play.state, play.legal()
        secret = state.phase == Phase.allocation or (state.decision == Decision.card and state.seat != state.opponent)
        seen = {play.game.seen_as(state, play.rules, action) for action in actions}
        assert len(seen) == (1 if secret else len(actions))


@pytest.mark.parametrize("changes", [{}, OFTEN_SHUFFLED])
def test_resample_keeps_all_that_the_seat_has_seen(changes):
    hidden = [*start("eketorp").game.hidden_fields, "shuffled_in"]
    for step, play in enumerate(positions("eketorp", changes | {"max_rounds": 5})):
        state, redealt = play.state, resampled(play, step)
        TestEketorp().check_position(redealt, play.rules)
        for name in state._fields:
            before, after = getattr(state, name), getattr(redealt, name)
            if name not in hidden or (name in ("posts", "gatherers", "defenders") and state.phase != Phase.allocation):
                assert np.array_equal(before, after), name
            elif np.ndim(before):
                assert before[state.seat] == after[state.seat], name
        for seat in set(range(4)) - set(members(state.unseen_hands)):
            assert redealt.hand[seat] == state.hand[seat]
        assert not state.attack_card or count_in(redealt.hand[state.attacker], redealt.attack_card)


def test_cards_seen_changing_hands_stay_in_the_hand_that_picked_them_up():
    play = revealed([[Area.A, LATER], [Area.A], [LATER]], hands=[bag(5, 6), bag(2)])
    fight(play, Area.A, 1, 5, 2)
    assert {resampled(play, n).hand[1] for n in range(20)} == {bag(5)}
    assert len({resampled(play, n).hand[0] for n in range(20)}) > 1


def test_a_card_seen_shuffled_in_is_never_dealt_to_an_older_hand():
    play = revealed([[Area.A], [Area.A], []], {"amulets": 1}, hands=[bag(1), bag(2, 3), bag(4)])
    state = play.state
    state.deck, state.discards[0], state.discards[2] = 0, bag(6, 6), bag(5)
    choose(play, Decision.battle, battles.battle_at(Area.A, 1))
    choose(play, Decision.swap, Swap.swap)
    dealt = {card for n in range(40) for card in listed(resampled(play, n).hand[1:3].sum())}
    assert dealt == {2, 3, 4, 5} - set(listed(state.hand[0]))


def test_what_a_seat_remembers_of_a_shuffle_is_true():
    remembered = 0
    for play in positions("eketorp", OFTEN_SHUFFLED):
        state = play.state
        for seat in range(4) if state.old_hands else ():
            others = set(range(4)) - {seat}
            newer = [state.hand[other] for other in others if has(state.unseen_hands & ~state.old_hands, other)]
            elsewhere = state.deck + sum(newer) + sum(state.discards[other] for other in others)
            assert Counter(listed(state.shuffled_in[seat])) <= Counter(listed(elsewhere))
            remembered += state.shuffled_in[seat] != 0
    assert remembered > 0


def test_the_heuristic_chooses_only_from_what_it_is_offered():
    for step, play in enumerate(positions("eketorp", {"max_rounds": 3})):
        offered = np.array(play.legal()[step % 2 :: 2] or play.legal())
        assert play.game.heuristic(play.state, play.rules, offered, stream(step)) in offered


def test_the_heuristic_wins_nearly_every_game_against_random_play():
    rows = rows_of(match_of("eketorp", bots="heuristic,random,random,random"), 1000)
    assert sum((rows[f"won_{seat}"] & (rows[f"bot_{seat}"] == "heuristic")).mean() for seat in range(1, 5)) > 0.97
