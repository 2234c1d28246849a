"""Plays a match through the boundary: gives each kernel its memory, and turns what comes back into columns."""

import copy
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from evenhand_kernels.bots.choosing import (
    LEARNED,
    SETTING,
    STYLE,
    BotsMemory,
    Needs,
    make_choose,
    needs_of,
    seatings_for,
)
from evenhand_kernels.bots.learned.memory import LearnedMemory, Networks
from evenhand_kernels.bots.learned.notes import note_result
from evenhand_kernels.bots.learned.weights import LEARNERS
from evenhand_kernels.bots.line_up import HEURISTIC
from evenhand_kernels.bots.memory import new_search_memory
from evenhand_kernels.bots.simple import nothing
from evenhand_kernels.compiler.kernel import Kernel
from evenhand_kernels.core.contract import MAX_SEATS, Actions, GameRules
from evenhand_kernels.core.memory import used_words
from evenhand_kernels.core.mistakes import CHANGED_RULES, RulesMistake
from evenhand_kernels.core.records import Ints, record_array, words_in
from evenhand_kernels.core.toolkit.chance import Chance
from evenhand_kernels.engine.columns import ColumnPlan, Columns
from evenhand_kernels.engine.course import Fork, Futures, new_forks
from evenhand_kernels.engine.driver import FIRST_PICKED, MAX_ROUNDS_AT_ONCE, Output, Progress, make_driver
from evenhand_kernels.engine.failures import MISTAKES, RehearsalFailure
from evenhand_kernels.engine.loop import MAX_DECISIONS, Context, Job
from evenhand_kernels.engine.probing import FIRST_WORD, Cursor, Probe
from evenhand_kernels.engine.stopping import Stop, Stopped
from evenhand_kernels.engine.turn_order import Opening
from evenhand_kernels.errors import InputError, RunError
from evenhand_kernels.model.compiled import EntryPoints
from evenhand_kernels.model.layout import CAP, LONGEST_MOVE

if TYPE_CHECKING:
    from evenhand_kernels.engine.match import Match

MOST_FAILED_FORKS = 20  # then the rest are not tried, as each may take long to fail


@functools.lru_cache(maxsize=64)
def _driver(entries: EntryPoints, needs: Needs) -> Kernel:
    """That of random play cannot probe, so that nothing slows it."""
    choose = make_choose(entries, needs)
    return Kernel(make_driver(entries, choose, note_result if needs.network else nothing, needs.more_than_random))


class CompiledPlay:
    def __init__(self, match: "Match") -> None:
        assert match.game.compiled
        self.match, self.game, self.compiled = match, match.game, match.game.compiled
        self.entries, self.needs = self.compiled.entries, needs_of(match.line_up)
        self.rules: GameRules = self.compiled.rules_for(match.options)
        self.seatings = seatings_for(match.line_up, match.game, match.layout)
        self._plan = ColumnPlan(match.layout, match.line_up)
        self._specialised: Callable[..., object] | None = None

    @property
    def driver(self) -> Kernel:
        return _driver(self.entries, self.needs)

    @property
    def can_specialise(self) -> bool:
        """A lowered game's time is in its data, and the learned bot's is in its network, so neither would gain."""
        return not (self.compiled.is_shared or self.needs.network or self._specialised)

    def specialise(self) -> None:
        """Compile the options in as constants. That takes a second or two, and the same games then play faster."""
        self._specialised = self.driver.specialised(self.rules, self.context(0, 0, Stop()), self._output(0, False))

    def play(
        self,
        first_game: int,
        games: int,
        stop: Stop,
        moves: list[int] | None = None,
        driver: Callable[..., object] | None = None,
    ) -> Columns:
        """`moves` gets those of the last game. A `driver` stands in for the compiled one."""
        context, output = self.context(first_game, games, stop), self._output(games, moves is not None)
        columns = self._played(context, output, driver)
        if moves is not None:
            moves += self._moves_in(output)
        return columns

    def each(self, games: Iterable[int], stop: Stop) -> Iterator[tuple[list[int], Columns]]:
        """Each game's moves and its row. They share one memory, which is costly to make."""
        context, output = self.context(0, 1, stop), self._output(1, keeps_moves=True)
        for index in games:
            context.job.first_game, context.job.played = index, 0
            columns = self._played(context, output, None)
            yield self._moves_in(output), {name: column.copy() for name, column in columns.items()}

    def _played(self, context: Context, output: Output, driver: Callable[..., object] | None) -> Columns:
        try:
            (driver or self._specialised or self.driver)(context, output)
            if context.job.played < context.job.games:
                raise Stopped(output.progress.decisions)
            if not np.array_equal(used_words(context.rules), used_words(self.rules)):
                raise RulesMistake(CHANGED_RULES)
            return self._plan.columns(context.job.first_game, output.numbers, output.tallies)
        except InputError:
            raise
        except MISTAKES as fault:
            raise self._failure(fault, context, output, driver) from fault

    def measure(self, index: int) -> tuple[int, int]:
        """The statements that the rules run in one game, and its decisions."""
        context, output = self.context(index, 1, Stop()), self._output(1, keeps_moves=True)
        try:
            self.driver(context, output)
        except MISTAKES as fault:
            raise self._failure(fault, context, output, None) from fault
        return self.compiled.statements_run(context.rules), output.progress.decisions

    def longest_moves(self, games: int, stop: Stop) -> NDArray[np.int32] | None:
        """For each of the first games, the most statements that one move ran. None if they are not counted."""
        if LONGEST_MOVE not in self.compiled.counter_places():
            return None
        counting = copy.copy(self)
        counting._plan = ColumnPlan(replace(self.match.layout, counters=(LONGEST_MOVE,)), self.match.line_up)
        return counting.play(0, games, stop)[LONGEST_MOVE]

    @property
    def word_names(self) -> list[str]:
        """Of the words that are taken from a state."""
        return self._plan.names

    def logged(self, games: Sequence[int], stop: Stop) -> Iterator[tuple[list[int], Ints]]:
        """Each game's moves, and a row for each of its decisions and for its end."""
        context, output = self.context(0, 1, stop), self._output(1, keeps_moves=True)
        log = np.empty((MAX_DECISIONS + 1, FIRST_WORD + len(self.word_names)), np.int64)
        play = self._probing_driver.ready_for(context, output._replace(probe=output.probe._replace(log=log)))
        for index in games:
            context.job.first_game, context.job.played = index, 0
            try:
                play()
            except MISTAKES as fault:
                raise self._failure(fault, context, output, None) from fault
            stop.check()
            log[output.progress.decisions, FIRST_WORD:] = output.numbers[FIRST_PICKED:, 0]
            yield self._moves_in(output), log[: output.progress.decisions + 1].copy()

    def futures(self, forks: Ints, most_decisions: int, stop: Stop) -> Futures:
        """The rules may count on how their deck is stacked, so a fork that fails is only left out."""
        forks, context, output = forks.copy(), self.context(0, 0, stop, redeals=True), self._output(len(forks), False)
        job, done, words = context.job, 0, np.zeros((len(self.word_names), len(forks)), np.int32)
        job.most_decisions = min(most_decisions, MAX_DECISIONS)
        for _ in range(MOST_FAILED_FORKS):
            job.games, job.played = len(forks) - done, 0
            with suppress(*MISTAKES):
                self._probing_driver(context, output._replace(probe=output.probe._replace(forks=forks[done:])))
            stop.check()
            words[:, done : done + job.played] = output.numbers[FIRST_PICKED:, : job.played]
            forks[(done := done + job.played) : done + 1, Fork.is_lost] = True
            if (done := done + 1) >= len(forks):
                break
        forks[done:, Fork.is_lost] = True
        return Futures.of(dict(zip(self.word_names, words, strict=True)), forks, self.match.layout)

    @property
    def _probing_driver(self) -> Kernel:
        return _driver(self.entries, self.needs._replace(more_than_random=True))

    def rehearsal(
        self, seed: int, games: int, memory: LearnedMemory, stop: Stop, seat: int | None = None
    ) -> Callable[[int], int]:
        """A quick way to play so many games again and again, from a given index, for the notes left in `memory`.

        Its networks are one learner's: one for each learned bot of the line-up. The first bot may be kept to one
        `seat`. Each call gives the statements that the rules have run so far.
        """
        seatings = self.seatings[: len(self.match.line_up)].copy()
        seatings[seatings[..., STYLE] == LEARNED, SETTING] //= LEARNERS
        seatings = seatings if seat is None else seatings[[seat % len(seatings)]]
        context = self.context(0, games, stop, memory)._replace(seatings=seatings)
        context.job.seed = seed
        job, call = context.job, self.driver.ready_for(context, self._output(games, keeps_moves=False))

        def play(first_game: int) -> int:
            job.first_game, job.played = first_game, 0
            try:
                call()
            except MISTAKES as fault:
                raise RehearsalFailure(first_game + job.played) from fault
            stop.check()
            return self.compiled.statements_run(context.rules)

        return play

    def context(
        self, first_game: int, games: int, stop: Stop, learned: LearnedMemory | None = None, redeals: bool = False
    ) -> Context:
        """Memory of its own for one call of a kernel. `redeals` says that the kernel does, whatever the bots."""
        job, game = Job(), self.game
        job.seed, job.first_game, job.games, job.most_decisions = self.match.seed, first_game, games, MAX_DECISIONS
        job.cap, job.shared, job.cooperative = (
            list(game.ends).index(CAP),
            len(game.tie_breaks) - 1,
            game.about.cooperative,
        )
        job.marks_rounds, job.names_starter = game.marks_rounds, game.names_starter
        redeals |= self.needs.search
        rules = self.compiled.ready(self.rules, keeps_knowledge=redeals or self.needs.network, redeals=redeals)
        lucks, memory = record_array(Chance, MAX_SEATS), self._bots_memory(stop, learned)
        return Context(
            job, self.entries.state_class(), rules, Chance(), Actions(), lucks, self.seatings, memory, stop.flag
        )

    def _bots_memory(self, stop: Stop, learned: LearnedMemory | None) -> BotsMemory:
        search = None
        if self.needs.search:
            sims = max(bot.sims for bot in self.match.line_up)
            search = new_search_memory(self.compiled, HEURISTIC in self.game.strategies, sims, stop.flag)
        if self.needs.network and not learned:
            learned = LearnedMemory.of(self.entries, self._networks)
        return BotsMemory(search, learned)

    @cached_property
    def _networks(self) -> Networks:
        bots, weights, title = self.match.line_up.learned_bots, self.match.weights, self.game.about.title
        words = len(words_in(self.entries.state_class()))
        if untaught := [bot for bot in bots if bot not in weights]:
            raise RunError(f"The bot {untaught[0]} has not learnt {title} yet.")
        if misfits := [bot for bot in bots if not weights[bot].fits_in(words)]:
            raise RunError(f"The weights of {misfits[0]} are not for this game. Delete them, and it will learn again.")
        return Networks.of([weights[bot] for bot in bots])

    def _output(self, games: int, keeps_moves: bool) -> Output:
        leaders = np.empty((MAX_DECISIONS + 2) * MAX_ROUNDS_AT_ONCE, np.int8)
        leaders[0] = 0
        moves = np.empty(MAX_DECISIONS if keeps_moves else 0, np.int64)
        numbers, tallies = self._plan.empty(games)
        number_places = self._plan.number_places(self.compiled.counter_places())
        tally_places = np.array(self.compiled.tally_places(self.match.players), np.int64)
        probe = Probe(Cursor(), np.empty((0, FIRST_WORD), np.int64), new_forks(0))
        return Output(Progress(), leaders, Opening(), moves, number_places, numbers, tally_places, tallies, probe)

    def _moves_in(self, output: Output) -> list[int]:
        return self.compiled.places_of(output.moves[: output.progress.decisions].tolist())

    def _failure(
        self, fault: Exception, context: Context, output: Output, driver: Callable[..., object] | None
    ) -> Exception:
        job = context.job
        if job.played == job.games:  # it showed only once all the games were over
            last = job.first_game + job.games - 1
            return self.match.failure(last, fault, when="") if isinstance(fault, RulesMistake) else fault
        index = job.first_game + job.played
        if not len(output.moves) and not driver:  # that game fails again, and its moves are kept
            self.play(index, 1, Stop(), [])
        mistake = self.match.plain.explain(index, self._moves_in(output), fault, self.compiled.site(context.state))
        return self.match.failure(index, fault, mistake)
