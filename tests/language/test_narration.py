"""A replay tells what each move changes, and no more."""

import sys

from evenhand.rules import Scenario
from evenhand_kernels.checks import examination
from evenhand_kernels.loading import load_game
from tests.kernels.games.harness import match_of

GAME = """\
from __future__ import annotations
from collections import Counter
from dataclasses import dataclass
from evenhand.rules import *

@dataclass(eq=False)
class Plot:
    fruit: int = 1
    worker: Farmer | None = None
    beside: Plot | None = None

class Farmer(Player):
    basket = Counts()

class Farm(Game):
    players = seats(Farmer, 2)
    crowded = counter("pickers beside a rival")
    plots = {(0, 0): Plot(), (0, 1): Plot()}
    grid = [[None] * 2 for _ in range(2)]

    def __init__(self):
        self.plots[0, 0].beside, self.plots[0, 1].beside = self.plots[0, 1], self.plots[0, 0]

    def throw(self, count):
        return Counter(self.roll(6) for _ in range(count))

    def play(self):
        me = self.players[0]
"""


def farm(folder, *lines):
    path = folder / "farm.py"
    path.write_text(GAME + "".join(f"        {line}\n" for line in lines), encoding="utf-8")
    return path


def told(folder, *lines, **script):
    scenario = Scenario(farm(folder, *lines, "self.end_turn()"))
    scenario.run(scenario.game.play, **script)
    return [line.strip() for line in scenario.story.splitlines()[1:]]


def test_a_dataclass_may_have_hints_that_are_text(tmp_path):
    game = load_game(farm(tmp_path))
    assert game.is_compiled
    assert game.definition.game_class.__module__ not in sys.modules


def test_a_board_is_told_by_the_squares_that_change(tmp_path):
    assert told(tmp_path, "self.plots[0, 0].worker = self.grid[1][0] = me") == [
        "The plots (0, 0), worker: seat 1",
        "The plots (0, 1), beside: (fruit 1, worker none) → (fruit 1, worker seat 1)",
        "The grid (1, 0): seat 1",
    ]


def test_counts_start_at_nought_and_are_told_when_cleared(tmp_path):
    lines = "me.basket.update(pear=2, plum=0)", "self.end_turn()", "me.basket.clear()", "self.crowded += 1"
    assert told(tmp_path, *lines) == [
        "Seat 1's basket (pear): 2",
        "Pickers beside a rival: 0 → 1",
        "Seat 1's basket (pear): 2 → 0",
    ]


def test_a_handful_of_dice_makes_one_line(tmp_path):
    lines = "self.throw(3)", "self.roll(6)", "self.note(f'{me} stops.')", "self.roll(6)"
    assert told(tmp_path, *lines, rolls=[4, 2, 4, 1, 5]) == [
        "Dice show 4, 2, 4 and 1.",
        "Seat 1 stops.",
        "A die shows 5.",
    ]


def test_the_check_of_a_plain_game_does_not_speak_of_compiling(tmp_path, monkeypatch):
    path = farm(tmp_path, "try: me.score += self.roll(6)", "finally: self.end_turn()")
    said = []
    monkeypatch.setattr(examination.log, "info", lambda line, *_: said.append(line))
    assert examination.quick_check([match_of(path)]).games > 0
    assert "plain Python" in said[0] and "Compiling" not in "".join(said)
