import pytest

from evenhand_kernels import count_in, one_of
from evenhand_kernels.errors import InputError
from evenhand_kernels.games.savana import Animal, End
from tests.kernels.games.harness import SharedChecks, copy_of, match_of, positions, resampled, rows_of, start

ANTELOPE, GIRAFFE, ELEPHANT, LION = map(one_of, range(4))


def whole_deck(count):
    return {f"deck.{animal}": count for animal in Animal}


def size(bag):
    return sum(count_in(bag, animal) for animal in range(4))


class TestSavana(SharedChecks):
    game_id = "savana"
    settings = (
        {},
        {"players": 2, "face_down_limit": 5, "round_tie": "fewest_cards", "scoring": "rounds"},
        {"players": 3, "deck.lion": 9, "value.giraffe": 4, "hand_size": 3, "round_tie": "void"},
        {"deck.antelope": 12, "value.lion": 6, "face_down_limit": 10, "hand_size": 2, "game_tie": "most_rounds"},
        {"face_down_limit": 1, "game_tie": "most_rounds"} | whole_deck(7),
    )
    extremes = (
        whole_deck(100) | {"hand_size": 10, "face_down_limit": 10, "value.lion": 20, "value.antelope": 1},
        whole_deck(100) | {"players": 2, "hand_size": 2, "face_down_limit": 1},
        whole_deck(0) | {"deck.lion": 4, "players": 2, "hand_size": 2},
    )

    def check_position(self, state, rules):
        in_play = state.deck[state.deck_left] + state.face_up + state.hand.sum() + state.face_down.sum()
        assert all(count_in(in_play, animal) <= rules.deck[animal] for animal in range(4))
        missing = rules.deck_size - size(in_play) - state.cards_taken.sum()
        assert missing == 0 if state.rounds == state.rounds_taken.sum() else missing > 0
        assert sorted(state.role[:4]) == [0, 1, 2, 3]

    def scores(self, state, rules):
        taken = state.rounds_taken if rules.scoring else state.cards_taken
        return [taken[state.role[seat]] for seat in range(rules.players)]

    def hidden_pairs(self):
        for step, play in enumerate(positions("savana")):
            state = play.state
            if step % 9 == 4 and state.deck_left > 2:
                twin, one, other = copy_of(state), (state.seat + 1) % 4, (state.seat + 2) % 4
                for field in (twin.role, twin.hand, twin.score, twin.rounds_won):
                    field[one], field[other] = field[other], field[one]
                cards = state.deck[1 : state.deck_left + 1] - state.deck[: state.deck_left]
                cards = cards[::-1].copy()
                for seat in range(4):
                    if seat != state.seat and size(state.face_down[seat]) == 1:
                        twin.face_down[seat], cards[seat] = cards[seat], twin.face_down[seat]
                twin.deck[1 : state.deck_left + 1] = cards.cumsum()
                yield play, twin


def last_card_of_a_round(changes, face_up, card):
    play = start("savana", changes)
    play.state.face_up, play.state.face_down_count = face_up, play.rules.face_down_limit - 1
    play.state.hand[0] = card + GIRAFFE
    play.apply(card)
    return play.state


def test_a_round_of_more_than_255_cards_is_scored_in_full():
    """Two cards go face up each turn, until a seat has only one. That ends the game's only round."""
    changes = whole_deck(100) | {"face_down_limit": 1}
    rows = rows_of(match_of("savana", changes, "random:without=face_down"), 200)
    settled = rows[rows.round_ties == 0]
    assert len(settled) > 50
    assert (settled.filter(like="score_").sum(axis=1) == 2 * settled.turns - 1).all()
    assert settled.filter(like="score_").max(axis=1).min() > 380


def test_a_hand_lists_each_pair_and_each_single_once():
    play = start("savana")
    play.state.hand[0] = 3 * LION + GIRAFFE
    assert sorted(play.legal()) == sorted([2 * LION, LION + GIRAFFE, LION, GIRAFFE])


def test_the_strongest_animal_takes_the_table_with_the_face_down_cards():
    state = last_card_of_a_round({}, 3 * ANTELOPE + LION, LION)
    assert state.cards_taken.tolist() == [0, 0, 0, 5]
    assert (state.rounds, state.round_ties, state.seat, state.face_up) == (1, 0, 1, 0)


@pytest.mark.parametrize(
    ("round_tie", "taken"), [("most_cards", [5, 0, 0, 0]), ("fewest_cards", [0, 0, 5, 0]), ("void", [0, 0, 0, 0])]
)
def test_round_tie_decides_between_equally_strong_animals(round_tie, taken):
    state = last_card_of_a_round({"round_tie": round_tie}, 3 * ANTELOPE + ELEPHANT, ELEPHANT)
    assert (state.cards_taken.tolist(), state.round_ties) == (taken, 1)


def test_a_tie_that_round_tie_cannot_settle_goes_to_nobody():
    assert last_card_of_a_round({"value.lion": 6}, ELEPHANT, LION).cards_taken.sum() == 0


def test_empty_hands_are_skipped_and_then_end_the_game():
    play = start("savana")
    play.state.deck_left, play.state.hand = 0, [2 * LION, 0, 2 * GIRAFFE, 0]
    play.apply(2 * LION)
    assert play.state.seat == 2
    play.apply(2 * GIRAFFE)
    assert (play.state.over, play.state._end, play.state.turns, play.state.rounds) == (True, End.hands, 2, 0)


def test_resample_keeps_the_seats_own_cards_and_role():
    for step, play in enumerate(positions("savana", {"players": 3})):
        state, redealt = play.state, resampled(play, step)
        for name in ("role", "hand", "face_down", "score"):
            assert getattr(redealt, name)[state.seat] == getattr(state, name)[state.seat]
        assert list(map(size, redealt.face_down)) == list(map(size, state.face_down))
        assert (redealt.face_up, redealt.deck_left) == (state.face_up, state.deck_left)


def test_a_deck_too_small_to_deal_is_refused():
    with pytest.raises(InputError, match="the deal takes 20 cards"):
        match_of("savana", whole_deck(4))


def test_a_line_up_of_heuristics_still_plays_many_rounds():
    assert 5 < match_of("savana", bots="heuristic").play(0, 2000)["rounds"].mean() < 15
