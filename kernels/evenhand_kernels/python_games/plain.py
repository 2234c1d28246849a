"""The rules of a game in ordinary Python, run as they are written."""

import io
from bdb import BdbQuit
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout, suppress
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from evenhand_kernels.engine.columns import ColumnPlan, Columns
from evenhand_kernels.engine.course import Course, Fork, Futures
from evenhand_kernels.engine.failures import Mistake
from evenhand_kernels.engine.game import Chain, PlainRules, Step
from evenhand_kernels.engine.loop import Job
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.stopping import Stop, Stopped
from evenhand_kernels.language.referee import Decision
from evenhand_kernels.model.source import Place
from evenhand_kernels.python_games.chains import longest_chain
from evenhand_kernels.python_games.experiment import experiment
from evenhand_kernels.python_games.explaining import explain
from evenhand_kernels.python_games.forking import ForkedGame
from evenhand_kernels.python_games.game import PythonGame
from evenhand_kernels.python_games.inspector import PythonInspector
from evenhand_kernels.python_games.narrator import Narrator, in_words
from evenhand_kernels.python_games.playing import PlainGames, ScriptEnded
from evenhand_kernels.python_games.recording import course_of
from evenhand_kernels.python_games.walk import PythonWalk


class PlainPython(PlainRules):
    has_every_bot = False

    def __init__(self, game: PythonGame, match: Match) -> None:
        self.game, self.match = game, match

    @cached_property
    def games(self) -> PlainGames:
        return PlainGames(self.match)

    def play(self, first_game: int, games: int, stop: Stop, moves: list[int] | None = None) -> Columns:
        plan = ColumnPlan(self.match.layout, self.match.line_up)
        numbers, tallies = plan.empty(games)
        names = ["lead_changes", "halfway_leader", "turn_order", *plan.names]
        for row in range(games):
            game = self.games.start(first_game + row)
            game.before_each_move = lambda decision: stop.check()
            try:
                found = game.play()
            except (Stopped, BdbQuit):
                raise
            except (Exception, SystemExit) as error:
                raise self.match.failure(game.index, error, self.explain(game.index, game.moves, error)) from error
            numbers[:, row] = [found[name] for name in names]
            tallies[:, row] = np.reshape(game.tallies, tallies[:, row].shape)
            if moves is not None:
                moves[:] = game.moves
        return plan.columns(first_game, numbers, tallies)

    def courses(self, games: Sequence[int], stop: Stop) -> list[Course]:
        is_compiled, found = self.match.line_up.needs_compiling, []
        scripts = (moves for moves, _ in self.match.compiled.logged(games, stop)) if is_compiled else repeat(None)
        for index, moves in zip(games, scripts, strict=False):
            stop.check()
            try:
                with redirect_stdout(io.StringIO()):
                    found.append(course_of(self.games, index, moves))
            except (Exception, SystemExit) as error:
                raise self.match.failure(index, error, self.explain(index, moves or [], error)) from error
        return found

    def futures(self, forks: Any, most_decisions: int, stop: Stop) -> Futures:
        if not self.match.is_plain:
            return self.match.compiled.futures(forks, most_decisions, stop)
        forks, names = forks.copy(), ColumnPlan(self.match.layout, self.match.line_up).names
        words = np.zeros((len(names), len(forks)), np.int64)
        for place, fork in enumerate(forks.tolist()):
            stop.check()
            try:
                with redirect_stdout(io.StringIO()):
                    row = ForkedGame(self.games, fork).play()
                words[:, place] = [row[name] for name in names]
            except (Exception, SystemExit):  # the rules may count on how their deck is stacked
                forks[place, Fork.is_lost] = True
        return Futures.of(dict(zip(names, words, strict=True)), forks, self.match.layout)

    def longest_chain(self, index: int, moves: list[int]) -> Chain:
        return longest_chain(self.games, index, moves)

    def experiment(self, job: Job, stop: Stop, workspace: Any) -> None:
        experiment(job, self.games, stop, workspace)

    def choices(self, index: int, moves: list[int]) -> list[str]:
        game = self.games.start(index, Narrator, moves)
        with suppress(ScriptEnded):
            game.play()
        assert isinstance(game.referee, Narrator)
        return game.referee.choices

    def steps(self, index: int, moves: list[int]) -> Iterator[Step]:
        """Local variables cannot be seen, so the moves so far are part of a position."""
        steps: list[Step] = []

        def note(decision: Decision | None) -> None:
            referee = game.referee
            fields = [vars(each) | {"_referee": None} for each in (referee.game, *referee.seats)]
            shown = (
                in_words([list(each.values()) for each in fields], None),
                decision and in_words(decision.options, None),
            )
            steps.append(Step(hash((shown, *game.moves)), decision.moves if decision else 0, game.luck))

        game = self.games.start(index, script=moves)
        game.before_each_move = note
        with suppress(ScriptEnded), redirect_stdout(io.StringIO()):
            game.play()
            note(None)
        return iter(steps)

    def walk(self, index: int, viewer: int | None) -> PythonWalk:
        return PythonWalk(self.games, index, viewer)

    def explain(
        self, index: int, moves: list[int], error: BaseException, site: Place | None = None, forced: bool = False
    ) -> Mistake:
        return explain(self.games, index, moves, error, site, forced)

    def inspector(self, thorough: bool, redealing: bool) -> PythonInspector:
        return PythonInspector(self.game, thorough)
