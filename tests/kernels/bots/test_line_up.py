import pandas as pd
import pytest

from evenhand_kernels.bots.line_up import read_line_up
from evenhand_kernels.engine.playthrough import Playthrough
from evenhand_kernels.errors import InputError
from evenhand_kernels.loading import load_game
from evenhand_kernels.model import versions
from tests.kernels.games.harness import match_of, rows_of


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("random, random ,random", "random"),
        ("search:sims=100", "search"),
        ("search:without=Face-Down:sims=20,random,heuristic", "search:sims=20:without=face_down,random,heuristic"),
    ],
)
def test_a_line_up_has_one_spelling(typed, canonical):
    assert str(read_line_up(typed, load_game("savana"), 3)) == canonical


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("serch", "Did you mean 'search'"),
        ("", "no bot ''"),
        ("random:sims=5", "no parameter 'sims'"),
        ("search:sim=5", "Did you mean 'sims'"),
        ("search:sims=0", "from 1 to"),
        ("search:sims", "one value"),
        ("search:sims=1:sims=2", "one value"),
        ("random:without=facedown", "Did you mean 'face_down'"),
        ("search,random", "2 bots, but the game has 3 players"),
    ],
)
def test_a_wrong_line_up_is_refused(typed, message):
    with pytest.raises(InputError, match=message):
        read_line_up(typed, load_game("savana"), 3)


def test_a_mixed_line_up_moves_round_one_seat_each_game():
    match = match_of("savana", {"players": 3}, "random:without=face_down,random,heuristic")
    rows = rows_of(match, 4, first=3)
    assert rows.bot_1.tolist() == ["random:without=face_down", "heuristic", "random", "random:without=face_down"]
    for row in rows.itertuples():
        play = Playthrough(match, row.game_index)
        face_down = set()
        for action in match.moves(row.game_index)[0]:
            if play.game.kind(play.state, play.rules, action) == 0 and len(play.legal()) > 1:
                face_down.add(getattr(row, f"bot_{play.state.seat + 1}"))
            play.apply(action)
        assert "random" in face_down and "random:without=face_down" not in face_down


def test_changing_the_bots_leaves_the_deal_as_it_was():
    deals = [rows_of(match_of("savana", bots=bots), 50).filter(like="role_") for bots in ("random", "heuristic")]
    pd.testing.assert_frame_equal(*deals)


def test_results_are_keyed_on_only_the_bots_that_play(monkeypatch):
    def ids():
        return [match_of("savana", bots=bots).id for bots in ("random", "heuristic", "search", "learned")]

    before = ids()
    monkeypatch.setattr(versions, "SEARCH", versions.SEARCH + 1)
    assert [one == other for one, other in zip(before, ids(), strict=True)] == [True, True, False, True]
    monkeypatch.setattr(versions, "PLAY", versions.PLAY + 1)
    assert not {*before} & {*ids()}
