"""What is stored is named by the stated versions of the machinery. Recorded rows show when one must be raised.

After raising a version in `model/versions.py`, record again with EVENHAND_RECORD=1. That is refused until it is raised.
"""

import hashlib
import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from evenhand_kernels.bots.learned.weights import BIAS
from evenhand_kernels.experiments.experiment import Experiment
from evenhand_kernels.experiments.workspace import ALWAYS, Design
from evenhand_kernels.model import versions
from tests.examples.commands import EXAMPLES
from tests.kernels.bots.learning import learnt, taught
from tests.kernels.games.harness import match_of

RECORD = Path(__file__).with_name("recorded_rows.json")
SAVANA, HEARTS, IRONVALE, PIG = "savana", *(EXAMPLES / f"{name}.py" for name in ("hearts", "ironvale", "pig"))


def rows(match, games):
    return [part for name, column in match.play(0, games).items() for part in (np.array(name), column)]


def play():
    line_ups = {SAVANA: "heuristic", HEARTS: "random", IRONVALE: "random:without=Spy", PIG: "careful,random"}
    return [part for game, bots in line_ups.items() for part in rows(match_of(game, bots=bots), 200)]


def search():
    return [part for game in (SAVANA, HEARTS, PIG) for part in rows(match_of(game, bots="search:sims=10"), 4)]


def learned():
    match = match_of(HEARTS, bots="learned")
    learning = learnt(match, effort=200)
    any_rows = np.random.RandomState(1).randint(-99, 99, learning.weights.rows.shape, np.int16)
    any_rows[:, :BIAS] = 0
    return rows(taught(match, replace(learning, weights=replace(learning.weights, rows=any_rows))), 50)


def learning():
    return [learnt(match_of(PIG, bots="learned"), effort=200).weights.rows]


def experiments():
    match = match_of(IRONVALE)
    trials = Experiment(match, Design(((ALWAYS // 20,) * len(match.game.cards),) * 3)).play(0, 50)
    return [*(trials.rows[name] for name in trials.rows.dtype.names), trials.held, trials.counts]


@pytest.mark.parametrize("part", [play, search, learned, learning, experiments])
def test_the_results_change_only_with_the_version(part):
    name, recorded = part.__name__.upper(), json.loads(RECORD.read_bytes())
    digest = hashlib.sha256(repr([each.tolist() for each in part()]).encode()).hexdigest()[:20]
    now = {"versions": [versions.PLAY, getattr(versions, name)], "results": digest}
    if os.environ.get("EVENHAND_RECORD") and recorded.get(name, {}).get("versions") != now["versions"]:
        recorded[name] = now
        RECORD.write_text(json.dumps(recorded, indent=2) + "\n", encoding="utf-8")
    assert now == recorded[name], f"If the change is meant, raise {name} in model/versions.py, and record again."
