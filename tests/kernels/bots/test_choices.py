"""Search plays to win: what it makes of draws, points and wide decisions."""

from pathlib import Path

import pytest

from tests.kernels.games.harness import match_of, rows_of

pytestmark = pytest.mark.xdist_group("choices")
NOUGHTS, WAGERS = (Path(__file__).with_name(f"{name}.py") for name in ("noughts", "wagers"))
OFFER, OTHER = range(2)
RIVALS = [{}, {"players": 4, "allies": 2}, {"players": 3}]
NO_RIVALS = [{"players": 1}, {"players": 3, "allies": 3}]


def share_taking_the_offer(changes, bots="search", games=100):
    match = match_of(WAGERS, changes, bots)
    return sum(match.moves(index)[0][0] == OFFER for index in range(games)) / games


@pytest.mark.parametrize("draw", ["nobody_wins", "both_win", "level_scores"])
def test_default_search_draws_noughts_and_crosses(draw):
    rows = rows_of(match_of(NOUGHTS, {"draw": draw}, "search"), 300)
    assert (rows.won_1 == rows.won_2).all()


def test_default_search_never_loses_noughts_and_crosses_and_mostly_beats_random():
    rows = rows_of(match_of(NOUGHTS, bots="search,random"), 600)
    ours, theirs = (rows.won_1.where(rows.bot_1 == bot, rows.won_2) for bot in ("search", "random"))
    assert not theirs.any()
    assert ours.mean() > 0.85


def test_plain_python_looks_ahead_alike():
    compiled, plain = (match_of(NOUGHTS, bots="search:sims=8", debug=debug) for debug in (False, True))
    assert compiled.moves(0)[0] == plain.moves(0)[0]


@pytest.mark.parametrize("seats", RIVALS, ids=str)
@pytest.mark.parametrize(("other_odds", "taken"), [(20, 1), (80, 0)])
def test_among_rivals_a_game_that_nobody_wins_is_half_a_win(seats, other_odds, taken):
    assert share_taking_the_offer(seats | {"ending": "nobody_wins", "other_odds": other_odds}) == taken


@pytest.mark.parametrize("seats", NO_RIVALS, ids=str)
@pytest.mark.parametrize("ending", ["nobody_wins", "never"])
def test_without_rivals_a_game_that_nobody_wins_or_that_never_ends_is_lost(seats, ending):
    assert share_taking_the_offer(seats | {"ending": ending, "points": 50, "other_odds": 30}, games=10) == 0


def test_among_rivals_a_game_that_never_ends_goes_to_the_leader():
    assert share_taking_the_offer({"ending": "never", "points": 21, "other_odds": 70}, games=5) == 1


@pytest.mark.parametrize("seats", RIVALS, ids=str)
@pytest.mark.parametrize("other_odds", [50, 90, 99])
@pytest.mark.parametrize("offer", [{"ending": "named_winner", "points": 0}, {"ending": "best_score", "points": 21}])
def test_a_win_at_once_is_not_passed_up_for_points(seats, other_odds, offer):
    other = {"other_odds": other_odds, "other_points": 100, "other_ending": "best_score", "advice": OTHER}
    assert share_taking_the_offer(seats | offer | other, "search:sims=2000") == 1


@pytest.mark.parametrize("seats", RIVALS + NO_RIVALS, ids=str)
@pytest.mark.parametrize("advice", [OFFER, OTHER])
def test_a_sure_win_later_is_not_passed_up_for_points(seats, advice):
    changes = {"points": 21, "other_odds": 80, "other_points": 100, "delay": 15, "advice": advice}
    assert share_taking_the_offer(seats | changes) == 1


@pytest.mark.parametrize("seats", RIVALS + NO_RIVALS, ids=str)
@pytest.mark.parametrize(("points", "other_points"), [(0, 100), (100, 0)])
def test_a_score_that_does_not_decide_the_game_does_not_decide_the_move(seats, points, other_points):
    changes = {"odds": 65, "points": points, "other_odds": 45, "other_points": other_points, "advice": OTHER}
    assert share_taking_the_offer(seats | changes) >= 0.97


@pytest.mark.parametrize("seats", RIVALS + NO_RIVALS, ids=str)
def test_points_choose_between_sure_wins(seats):
    changes = {"points": 60, "other_odds": 100, "other_points": 30, "advice": OTHER}
    assert share_taking_the_offer(seats | changes) == 1


@pytest.mark.parametrize(("others", "sims"), [(39, 100), (99, 100), (4000, 100), (39, 1)])
@pytest.mark.parametrize("delay", [0, 15])
def test_every_move_of_a_wide_decision_is_tried(others, sims, delay):
    assert share_taking_the_offer({"others": others, "delay": delay}, f"search:sims={sims}", 10) == 1
