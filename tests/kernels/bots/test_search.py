from collections import Counter
from pathlib import Path

import pytest

from evenhand_kernels.engine.stopping import Stop, Stopped
from tests.kernels.games.harness import match_of, rows_of

PUZZLES = Path(__file__).with_name("puzzles.py")
SETTLE = 2


def first_moves(puzzle, bots="search:sims=3000", games=60):
    match = match_of(PUZZLES, {"puzzle": puzzle}, bots)
    return Counter(match.moves(index)[0][0] for index in range(games))


def test_the_tree_finds_the_winning_move_of_nim():
    assert first_moves("nim", "search:sims=6000", 20) == {1: 20}


def test_an_opponent_answers_a_move_in_the_open():
    assert first_moves("in_the_open") == {SETTLE: 60}


def test_no_opponent_answers_a_secret_move():
    """Not even heads, whose number is also the one that stands for the secret."""
    moves = first_moves("secret")
    assert moves[SETTLE] == 0
    assert min(moves[0], moves[1]) >= 15


def test_search_cannot_foresee_the_real_toss():
    assert rows_of(match_of(PUZZLES, {"puzzle": "coin"}, "search"), 4000).won_1.mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("bot", ["random", "search"])
def test_a_restricted_bot_never_takes_the_kind_while_it_has_a_choice(bot):
    match = match_of(PUZZLES, bots=f"{bot}:without=one")
    assert {action for index in range(50) for action in match.moves(index)[0]} == {1, 2}


def test_more_sims_play_better_and_beat_the_heuristic():
    def share(sims):
        rows = rows_of(match_of("savana", {"players": 2}, f"search:sims={sims},heuristic"), 600)
        return sum((rows[f"won_{seat}"] & (rows[f"bot_{seat}"] != "heuristic")).mean() for seat in (1, 2))

    assert 0.45 < share(2) < share(100) - 0.08


def test_plain_python_searches_alike():
    changes = {"players": 2, "face_down_limit": 1} | {f"deck.{name}": 3 for name in ("antelope", "giraffe", "lion")}
    compiled, plain = (match_of("savana", changes, "search:sims=120", debug=debug) for debug in (False, True))
    assert compiled.moves(0)[0] == plain.moves(0)[0]


def test_a_raised_flag_stops_play():
    stop = Stop()
    stop.set()
    with pytest.raises(Stopped):
        match_of(PUZZLES, bots="search:sims=1000000").play(0, 1000, stop)
