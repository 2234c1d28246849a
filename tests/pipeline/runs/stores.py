"""What the tests of stored runs share: matches, their true rows, a designer's own game, and the real command."""

import json
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pandas as pd

from evenhand.runs import Workers, simulate
from tests.kernels.games import harness

EVENHAND = [sys.executable, "-c", "from evenhand.cli import main; main()"]

RACE = """
import numba

import track
from evenhand_kernels import *

End = Names("home")
ABOUT = About(title="Race", ends=End)
place = 7  # no rule uses this, though a field has its name


class Rules(GameRules):
    players: int = option(2, "Seats", between=(2, 3))
    length: int = option(10, "Steps to home", between=(1, 100_000))


class State(GameState):
    place: int = counter("steps in all")


@numba.njit
def twice(steps):
    return 2 * steps


@rule
def setup(state, rules, chance):
    state.seat = 0


@rule
def legal(state, rules, actions):
    actions.append(0)
    actions.append(1)


@rule
def apply(state, rules, action, chance):
    steps = track.roll(chance) + twice(action) + track.DIE[0]
    state.score[state.seat] += steps
    state.place += steps
    state.turns += 1
    if state.score[state.seat] >= rules.length:
        end_game(state, rules, End.home)
    state.seat = next_seat(state.seat, rules.players)
"""

TRACK = """
import csv
from pathlib import Path

import numpy as np

from evenhand_kernels import below, rule

with Path(__file__).with_name("die.csv").open(encoding="utf-8") as file:
    reader = csv.reader(file)
    DIE = np.array([int(face) for face in next(reader)])


@rule
def roll(chance):
    return DIE[below(chance, len(DIE))]
"""


def write_race(folder):
    """A small game that marks no rounds, with a module and a data file of its own."""
    folder.mkdir(exist_ok=True)
    for name, text in {"race.py": RACE, "track.py": TRACK, "die.csv": "0,1,2"}.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "race.py"


def match_of(target="savana", changes=None, **more):
    return harness.match_of(target, changes, **more)


def stored(match, games, data, **workers):
    with Workers(**{"count": 2} | workers) as working:
        return simulate([(match, games)], data, working)[0]


def parts_in(folder):
    return sorted(folder.glob("*.parquet"))


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def assert_true_rows(frame, match, games, first=0):
    """The frame holds just what the kernel gives for these games in one go."""
    played = match.play(first, games)
    assert len(frame) == games
    assert [name for name in frame if name in played] == list(played)
    for name, values in played.items():
        if names := match.layout.categories.get(name):
            found = pd.Categorical(frame[name], names).codes
        else:
            found = np.stack(frame[name].tolist()) if values.ndim > 1 else frame[name].to_numpy()
        assert np.array_equal(found, values), name


@contextmanager
def started(command, **more):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([str(word) for word in command], **pipes | more) as process:
        try:
            yield process
        finally:
            process.kill()


def hearing_ctrl_c():
    """A test that runs in the background would pass on its deafness."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def simulating(data, games, *flags, target="savana", **more):
    command = ["simulate", target, "--games", games, "--data", data, "--workers", 2, "--json", *flags]
    return started([*EVENHAND, *command], **more)


def result_of(process):
    """The one run of a `simulate` that must succeed, and what it said besides."""
    output, said = process.communicate(timeout=300)
    assert process.returncode == 0, said
    [run] = json.loads(output)["runs"]
    return run, said


def wait_until(condition, *processes):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        for process in processes:
            assert process.poll() is None, process.communicate()[1]
        time.sleep(0.02)
    return found
