"""A long run compiles its options in as constants, and plays the same games."""

from dataclasses import replace

import pandas as pd
import pytest

from evenhand.runs import Workers, play_unstored, workers
from evenhand_kernels.engine.failures import GameFailure
from evenhand_kernels.loading import builtin_ids
from tests.kernels.compiler.mistakes import write_game
from tests.kernels.games.harness import match_of, rows_of


@pytest.mark.parametrize("game", builtin_ids())
def test_the_rows_are_those_of_the_general_kernel(game):
    match = match_of(game)
    special = replace(match)
    special.compiled.specialise()
    pd.testing.assert_frame_equal(rows_of(special, 2000), rows_of(match, 2000))


def test_only_a_long_run_is_specialised_and_each_variant_keeps_its_own_options(monkeypatch):
    matches = [match_of("savana", {"players": players}, bots="heuristic") for players in (2, 3)]
    found = []
    for least in (workers.WORTH_SPECIALISING, 0):
        monkeypatch.setattr(workers, "WORTH_SPECIALISING", least)
        with Workers(1) as one:
            found.append(pd.concat(frame for _, frame in play_unstored([(m, range(5000)) for m in matches], one)))
        assert [match.compiled.can_specialise for match in matches] == [least > 0] * 2
    pd.testing.assert_frame_equal(*found)


def test_rules_that_change_their_options_are_still_caught(tmp_path):
    body = "rules.size += 1\nstate.total = rules.size"
    match = match_of(write_game(tmp_path, body, options='size: int = option(1, "Size", between=(0, 9))'))
    match.compiled.specialise()
    with pytest.raises(GameFailure, match="rules"):
        match.play(0, 3)
