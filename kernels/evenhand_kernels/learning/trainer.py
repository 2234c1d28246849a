"""The things that a learner does in one variant: look around, practise, and sit a test."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from evenhand_kernels.bots.learned.memory import LearnedMemory, Networks, Survey, Trace
from evenhand_kernels.bots.learned.weights import ADVISED, BIAS, LEARNERS, ONE, UNTAUGHT, Weights
from evenhand_kernels.bots.line_up import LEARNED, Bot, LineUp
from evenhand_kernels.compiler.kernel import Kernel
from evenhand_kernels.core.options import Value, players_in
from evenhand_kernels.core.senses import MOST_PARTS, Label, Senses
from evenhand_kernels.core.vectors import WIDTH, Rows, as_whole
from evenhand_kernels.engine.failures import RehearsalFailure
from evenhand_kernels.engine.game import Game
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.stopping import Stop
from evenhand_kernels.engine.work import STATEMENT_WORK
from evenhand_kernels.errors import InputError, RunError
from evenhand_kernels.learning.improvement import OF_INPUTS, Optimizer, Traits, Workings, improve
from evenhand_kernels.learning.plan import Plan
from evenhand_kernels.learning.sample import Sample
from evenhand_kernels.model.compiled import CompiledRules

PUPIL, RIVAL = Bot(LEARNED), Bot(LEARNED, stage=1)
ADVICE = Label("the heuristic's choice")
GAMES_GLANCED_AT, STEPS_BETWEEN_SPARRING = 16, 3
MOST_STEPS, MOST_CHANGES, MOST_MOVES = 1 << 16, 1 << 22, 1 << 21  # in the notes for one step of learning
PARTS_A_POSITION = 100
# About the nanoseconds that each takes to play and to learn from. They are fixed, so that a seed gives the same bot.
GAME_WORK, DECISION_WORK, WORD_WORK, CHANGE_WORK, PART_WORK, ROW_WORK = 1000, 400, 2, 25, 30, 0.07
LOOK_WORK, SMALL_VIEW = 30, 16
GATE_SPREAD, OPEN_GATES, MOVE_SPREAD = 0.5, 0.5, 0.3  # of the first weights

Rival = Weights | Bot | None  # who has every other seat. None leaves them all to the learner


class Size(NamedTuple):
    decisions: float  # that have more than one move
    work: float


class Drill(NamedTuple):
    steps: int  # of learning
    games: int  # for each step
    spars: bool  # whether some steps are against the game's heuristic, if it has one
    set_hyperparameters: Callable[[Optimizer, float], None]  # before each step, from the share of them that is done


@dataclass(frozen=True)
class Trainer:
    """Each method takes the weights of one learner, and a seed for its games. Threads may call them at once."""

    game: Game
    options: Mapping[str, Value]
    stop: Stop
    _matches: dict[LineUp, Match] = field(default_factory=dict)  # as their rules are slow to lay out

    @property
    def players(self) -> int:
        return players_in(self.options)

    @cached_property
    def has_rivals(self) -> bool:
        return not self.game.layout(self.players).one_side

    @cached_property
    def compiled(self) -> CompiledRules:
        compiled = self.game.for_options(self.options).compiled
        if not compiled:
            raise InputError(f"The learned bot needs {self.game.unmet_need}")
        return compiled

    @cached_property
    def senses(self) -> Senses:
        own = self.compiled.senses(self.options)
        return replace(own, label_of_part=lambda part: ADVICE if part == ADVISED else own.label_of_part(part))

    def compile(self) -> None:
        self._match(None).compile()
        self.compile_learning()

    def compile_learning(self) -> None:
        _improver(Optimizer(), self._memory(UNTAUGHT), _NO_TRAITS, Workings.of(UNTAUGHT.rows[0], _NO_TRAITS, 0))

    def size_of_a_game(self, weights: Weights, seed: int) -> Size:
        memory = self._memory(weights)._replace(trace=Trace.with_room(0, MOST_STEPS, MOST_CHANGES, MOST_MOVES))
        statements = self._play(weights, None, memory, seed, GAMES_GLANCED_AT)
        filled, words, rows = memory.filled, weights.wiring.slots.shape[1], weights.rows.shape[1]
        noted = (CHANGE_WORK * filled.changes + PART_WORK * filled.parts) / max(filled.steps, 1)
        work = DECISION_WORK + WORD_WORK * words + ROW_WORK * rows + noted
        if self.compiled.entries.writes_its_view:  # afresh for each decision
            work += DECISION_WORK + LOOK_WORK * max(words - SMALL_VIEW, 0)
        decisions = filled.decisions / GAMES_GLANCED_AT
        return Size(decisions, GAME_WORK + decisions * work + STATEMENT_WORK * statements / GAMES_GLANCED_AT)

    def survey(
        self, weights: Weights, seed: int, positions: int, games: int, rival: Rival = None, seat: int | None = None
    ) -> Sample:
        """About so many of the learner's positions, from at least so many games."""
        length = self.size_of_a_game(weights, seed).decisions / (self.players if rival else 1)
        stride = max(1, int(games * length / positions))
        places = np.array([each.places for each in self.senses.features], np.int64).T.copy()
        twin, kinds = self.compiled.entries.state_class(), len(self.game.kinds)
        notes = Survey.with_room(twin, kinds, places, positions, positions * PARTS_A_POSITION + MOST_PARTS, stride)
        memory = self._memory(weights, rival)._replace(survey=notes)
        self._play(weights, rival, memory, seed, math.ceil(positions * stride / max(length, 1)), seat)
        return Sample.in_memory(memory)

    def test(self, weights: Weights, rival: Rival, seed: int, games: int) -> Any:
        """The learner's results, by game. It has the first seat in the first game, and so on round the table."""
        memory = self._memory(weights, rival)._replace(trace=Trace.with_room(games))
        self._play(weights, rival, memory, seed, games)
        return memory.trace.results[np.arange(games), np.arange(games) % self.players]

    def practise(self, weights: Weights, traits: Traits, drill: Drill, seed: int, rival: Weights | None = None) -> Rows:
        """Its rows afterwards. Against a rival, which learns nothing, it has another seat at each step."""
        steps, games, spars, set_hyperparameters = drill
        trace = Trace.with_room(games, MOST_STEPS, MOST_CHANGES, MOST_MOVES)
        memory = self._memory(replace(weights, sharpness=1), rival)._replace(trace=trace)
        rows, optimizer = memory.networks.rows[: weights.rows.shape[1]], Optimizer()
        optimizer.players, workings = self.players, Workings.of(rows, traits, games)
        step_forward = _improver(optimizer, memory, traits, workings)
        tables: list[tuple[Rival, int | None]] = [(rival, seat) for seat in range(self.players if rival else 1)]
        if spars and self.has_rivals:
            tables = tables * STEPS_BETWEEN_SPARRING + [(Bot(name), None) for name in self.game.quick_bots[1:]]
        plays = [
            self._match(others).compiled.rehearsal(seed, games, memory, self.stop, seat) for others, seat in tables
        ]
        for step, ((others, seat), play) in zip(range(steps), cycle(zip(tables, plays, strict=True))):
            set_hyperparameters(optimizer, step / steps)
            memory.seated[:] = -1
            with self._explaining(replace(weights, rows=rows[None], sharpness=1), others, seed, seat):
                play(step * games)
            step_forward()
        return as_whole(workings.average * ONE)

    def _bots(self, rival: Rival) -> list[Bot]:
        others = [] if rival is None else [rival if isinstance(rival, Bot) else RIVAL] * (self.players - 1)
        return [PUPIL, *others]

    def _match(self, rival: Rival) -> Match:
        line_up = LineUp(self._bots(rival))
        return self._matches.get(line_up) or self._matches.setdefault(line_up, Match(self.game, self.options, line_up))

    def _memory(self, weights: Weights, rival: Rival = None) -> LearnedMemory:
        return LearnedMemory.of(self.compiled.entries, Networks.of(_networks(weights, rival)))

    def _play(
        self, weights: Weights, rival: Rival, memory: LearnedMemory, seed: int, games: int, seat: int | None = None
    ) -> int:
        with self._explaining(weights, rival, seed, seat):
            return self._match(rival).compiled.rehearsal(seed, games, memory, self.stop, seat)(0)

    @contextmanager
    def _explaining(self, weights: Weights, rival: Rival, seed: int, seat: int | None) -> Iterator[None]:
        """A game in which the rules fail is played again in earnest, which says how."""
        try:
            yield
        except RehearsalFailure as failure:
            index, bots = failure.game_index, self._bots(rival)
            turn = 0 if seat is None else (index - seat) % len(bots)  # in earnest, the bots move round the table
            alike = [replace(each, rows=each.rows.repeat(LEARNERS, axis=0)) for each in _networks(weights, rival)]
            taught = dict(zip((PUPIL, RIVAL), alike, strict=False))
            Match(self.game, self.options, LineUp(bots[turn:] + bots[:turn]), seed, weights=taught).play(index, 1)
            raise RunError(f"The rules of {self.game.about.title} failed while the bot was learning.") from failure


def _networks(weights: Weights, rival: Rival) -> Sequence[Weights]:
    return [weights, rival] if isinstance(rival, Weights) else [weights]


def first_rows(plan: Plan, seed: int) -> Rows:
    """Each trait gets a random effect, so that positions and moves differ from the start.

    The second sum starts at 0, and with it every rating, so the learner plays at random.
    """
    traits, luck = plan.traits, np.random.Generator(np.random.PCG64(seed))
    effects = (luck.random((len(traits.kinds), WIDTH)) - 0.5) * math.sqrt(12)
    of_inputs = traits.kinds == OF_INPUTS
    means = traits.means[of_inputs].astype(float)
    effects[of_inputs] *= GATE_SPREAD / math.sqrt(math.fsum(np.minimum(np.abs(means), 1)) + 1)
    of_share = np.repeat(np.arange(len(traits.kinds)), np.diff(traits.starts))
    rows, variances = np.zeros((plan.rows, WIDTH)), np.zeros(plan.rows)
    np.add.at(rows, traits.rows, effects[of_share] * traits.amounts[:, None])
    np.add.at(variances, traits.rows, traits.amounts.astype(float) ** 2)
    others = np.unique(traits.rows[~of_inputs[of_share]])
    rows[others] *= MOVE_SPREAD / np.sqrt(np.maximum(variances[others, None], 1))
    rows[BIAS] += OPEN_GATES + (luck.random(WIDTH) - 0.5) - (effects[of_inputs] * means[:, None]).sum(axis=0)
    return np.rint(rows * ONE).astype(np.int16)


_IMPROVE = Kernel(improve)
_NO_TRAITS = Traits._make(np.zeros(0, kind) for kind in (np.int64, np.float32, np.int64, np.int64, np.float32))


def _improver(optimizer: Optimizer, memory: LearnedMemory, traits: Traits, workings: Workings) -> Callable[[], object]:
    rows = memory.networks.rows[: len(workings.weights)]
    return _IMPROVE.ready_for(optimizer, memory.filled, memory.trace, traits, workings, rows)
