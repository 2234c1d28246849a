from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from evenhand_kernels.errors import RunError
from evenhand_kernels.learning.record import DamagedWeights, Learning
from tests.kernels.bots.learning import learnt, taught
from tests.kernels.games.harness import match_of, rows_of

pytestmark = pytest.mark.xdist_group("learning")
NOUGHTS = Path(__file__).with_name("noughts.py")


@pytest.fixture(scope="module")
def noughts():
    match = match_of(NOUGHTS, bots="learned")
    return match, learnt(match, effort=60_000)


def test_it_learns_to_draw_noughts_and_crosses(noughts):
    match, learning = noughts
    assert learning.has_learnt
    assert (rows_of(taught(match, learning), 2000).end == "full").mean() > 0.9


def test_stored_weights_play_the_same_games_compiled_or_not(noughts):
    match, learning = noughts
    stored = taught(match, Learning.from_bytes(learning.to_bytes()))
    assert rows_of(replace(stored, debug=True), 30).equals(rows_of(taught(match, learning), 30))


@pytest.mark.parametrize(
    "damage", [lambda file: file[:-200], lambda file: file[:3000] + b"?!" + file[3002:], bytes.hex]
)
def test_a_damaged_file_is_refused(noughts, damage):
    damaged = damage(noughts[1].to_bytes())
    with pytest.raises(DamagedWeights):
        Learning.from_bytes(damaged.encode() if isinstance(damaged, str) else damaged)


@pytest.mark.parametrize("table", ["blocks", "inputs", "moves", "slots"])
def test_weights_that_point_outside_their_tables_never_play(noughts, table):
    match, learning = noughts
    wiring = learning.weights.wiring
    weights = replace(learning.weights, wiring=wiring._replace(**{table: getattr(wiring, table) + np.int32(1 << 20)}))
    with pytest.raises(RunError, match="not for this game"):
        taught(match, replace(learning, weights=weights)).play(0, 1)
