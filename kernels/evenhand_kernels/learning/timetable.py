"""The lessons of a course: how long each is, and its hyperparameters. They are the same for every game."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, starmap
from typing import NamedTuple

from evenhand_kernels.learning.improvement import Optimizer, Traits
from evenhand_kernels.learning.trainer import Drill, Size

PARTS = 128  # of the budget
LEAST_STEP_DECISIONS, LEAST_STEPS, MOST_STEPS, LEAST_STEP_GAMES = 256, 200, 6000, 2
STEP_WORK = 300  # of play in a step, for each row that a trait moves, which keeps the step's own cost small
INPUT_RATE, MOVE_RATE, USUAL_STEPS = 0.016, 0.005, 400  # a course of more steps takes shorter ones
AVERAGED = 1 / 7  # of a last lesson


class Hyperparameters(NamedTuple):
    """Each at the start of learning, and at its end."""

    rate: tuple[float, float] = 1, 0.3
    entropy_bonus: tuple[float, float] = 0.4, 0.03  # where a seat has one decision; each of many matters less
    barrier: tuple[float, float] = 0.25, -0.06  # the same. It is gone before the end
    horizon: tuple[float, float] = 1.5, 0.75  # over which a move is judged by what followed, in a seat's whole games
    lead_weight: tuple[float, float] = 0.7, 0.3


# A long course can afford to settle late, and its critic becomes good enough to be trusted sooner.
BRISK, THOROUGH = (
    Hyperparameters(),
    Hyperparameters(rate=(1.5, 0.3), entropy_bonus=(1.6, 0.06), horizon=(1 / 3, 1 / 7), lead_weight=(0.9, 0.6)),
)


@dataclass(frozen=True)
class Budget:
    games: int  # of a whole course, for each learner
    size: Size  # of each
    players: int


@dataclass(frozen=True)
class Lesson:
    parts: int
    start: float  # how far along learning is, from 0 to 1, at its first step and at its last
    end: float
    looks_around: bool = False  # whether the network is first planned afresh, for the positions that it now reaches
    is_a_stage: bool = False
    hyperparameters: Hyperparameters = BRISK
    spars: bool = False  # since long self-play can settle into a style that answers only itself

    def drill(self, budget: Budget, traits: Traits) -> Drill:
        for_precision = min(LEAST_STEP_DECISIONS / max(budget.size.decisions, 1), budget.games / LEAST_STEPS)
        for_speed = min(STEP_WORK * len(traits.rows) / budget.size.work, budget.games / LEAST_STEPS)
        at_once = round(max(LEAST_STEP_GAMES, for_precision, for_speed, budget.games / MOST_STEPS))
        steps = budget.games * self.parts // PARTS // at_once
        haste = min(1, math.sqrt(math.sqrt(USUAL_STEPS * at_once / budget.games)))
        rates = haste * INPUT_RATE / math.sqrt(traits.activity + 10), haste * MOVE_RATE
        decisions = max(budget.size.decisions / budget.players, 1)
        return Drill(steps, at_once, self.spars, partial(self._set_hyperparameters, rates, decisions, steps))

    def _set_hyperparameters(
        self, rates: tuple[float, float], decisions: float, steps: int, optimizer: Optimizer, done: float
    ) -> None:
        """`decisions` are a seat's in a game."""
        along = self.start + (self.end - self.start) * done
        rate, entropy_bonus, barrier, horizon, lead_weight = (
            first + (last - first) * along for first, last in self.hyperparameters
        )
        optimizer.input_rate, optimizer.move_rate = rate * rates[0], rate * rates[1]
        optimizer.entropy_bonus, optimizer.barrier = entropy_bonus / math.sqrt(decisions), max(barrier, 0) / decisions
        optimizer.td_lambda, optimizer.lead_weight = 1 - 1 / (1 + horizon * decisions), lead_weight
        optimizer.averaging = 1 / max(AVERAGED * steps, 1) if self.end == 1 else 1


def _of_the_full_course(start: int, end: int) -> Lesson:
    looks_around, is_a_stage = start in (2, 8, 32, 64, 96), end in (2, 8, 32)
    return Lesson(end - start, start / PARTS, end / PARTS, looks_around, is_a_stage, THOROUGH, spars=True)


# A bot first learns the baseline. Each variant then gets a further course from there, and so does the baseline.
FULL = list(starmap(_of_the_full_course, pairwise((0, 2, 4, 8, *range(16, 97, 16), PARTS))))
BRIEF = [Lesson(2, 0, 0, False, True), Lesson(6, 0, 0.1, False, True), Lesson(24, 0.1, 0.3, False, True)]
BRIEF += [Lesson(96, 0.3, 1, True)]  # for a budget so small that tests and plans would take longer than the lessons
FURTHER = [
    Lesson(parts, start, 1, parts > 4, False, THOROUGH, spars=True)
    for parts, start in ((4, 0.8), (8, 0.6), (16, 0.4), (32, 0.2))
]
SHORT, SHORT_FURTHER = [Lesson(16, 0, 0.1), Lesson(48, 0.1, 0.4)], [Lesson(64, 0.25, 1)]  # two halves of one course
CHALLENGE, SHORT_CHALLENGE = Lesson(3, 0.5, 1), Lesson(20, 0.5, 1)
