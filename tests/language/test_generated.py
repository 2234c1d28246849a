"""Random programs give the same rows lowered as plain.

For a long run: `EVENHAND_PROGRAMS=2000 EVENHAND_COMPILED_PROGRAMS=20 pytest -s tests/language/test_generated.py`.
"""

import os
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, given, note, settings

from evenhand_kernels.engine.match import Match
from evenhand_kernels.lowering import image
from evenhand_kernels.lowering.runtime import heap
from tests.language.both_ways import Uncompiled, game_from, same_both_ways
from tests.language.grammar import programs

PROGRAMS = int(os.environ.get("EVENHAND_PROGRAMS", "30"))
COMPILED_PROGRAMS = int(os.environ.get("EVENHAND_COMPILED_PROGRAMS", "0"))


@pytest.fixture(autouse=True)
def frequent_collections(monkeypatch):
    for module in (heap, image):
        monkeypatch.setattr(module, "LITTER", 200)


def compare(count, lowered, games, folder):
    seen, phases = Counter(), [Phase.generate, *[Phase.shrink] * (lowered is Uncompiled)]

    @settings(max_examples=count, suppress_health_check=list(HealthCheck), phases=phases)
    @given(programs())
    def agree(program):
        note(program)
        game = game_from(program, folder)
        seen.update(programs=1, declined=not game.is_compiled)
        if game.is_compiled:
            found = same_both_ways(game, games, lowered)
            seen.update(games=games, failed=sum(isinstance(each, str) for each in found))

    agree()
    print(dict(seen))
    # Otherwise little would have been compared.
    assert seen["declined"] <= 0.05 * seen["programs"]
    assert seen["failed"] <= 0.15 * seen["games"]


def test_lowered_programs_give_the_rows_of_plain_python(tmp_path):
    compare(PROGRAMS, Uncompiled, 3, tmp_path)


@pytest.mark.skipif(not COMPILED_PROGRAMS, reason="each takes many seconds to compile")
def test_compiled_programs_give_the_rows_of_plain_python(tmp_path):
    compare(COMPILED_PROGRAMS, Match, 50, tmp_path)
