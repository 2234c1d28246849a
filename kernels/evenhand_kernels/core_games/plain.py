"""The rules of a game on the core, run as the plain Python that they are, by the usual driver and bots."""

from collections.abc import Iterator, Sequence
from typing import Any

from evenhand_kernels.core.records import words_in
from evenhand_kernels.core_games.game import CoreGame
from evenhand_kernels.core_games.guards import guarded
from evenhand_kernels.core_games.inspector import CoreInspector
from evenhand_kernels.core_games.position import Position
from evenhand_kernels.core_games.recording import courses_of
from evenhand_kernels.core_games.walk import CoreWalk
from evenhand_kernels.engine.columns import Columns
from evenhand_kernels.engine.course import Course, Futures
from evenhand_kernels.engine.game import PlainRules, Step
from evenhand_kernels.engine.loop import Job
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.playthrough import Playthrough
from evenhand_kernels.engine.stopping import Stop
from evenhand_kernels.experiments.driver import compiled_experiment
from evenhand_kernels.model.source import Place


class PlainCore(PlainRules):
    has_every_bot = True

    def __init__(self, game: CoreGame, match: Match) -> None:
        self.game, self.match = game, match

    def play(self, first_game: int, games: int, stop: Stop, moves: list[int] | None = None) -> Columns:
        driver = self.match.compiled.driver.plain
        # The guards slow plain play, and the built-in games are known to be sound.
        return self.match.compiled.play(first_game, games, stop, moves, guarded(driver) if self.game.path else driver)

    def experiment(self, job: Job, stop: Stop, workspace: Any) -> None:
        """It takes a great many games, and has nothing to show a debugger that the bots' own do not."""
        compiled_experiment(self.match, job, stop, workspace)

    def courses(self, games: Sequence[int], stop: Stop) -> list[Course]:
        return courses_of(self.match, games, stop)

    def futures(self, forks: Any, most_decisions: int, stop: Stop) -> Futures:
        return self.match.compiled.futures(forks, most_decisions, stop)

    def choices(self, index: int, moves: list[int]) -> list[str]:
        play, told = Playthrough(self.match, index), []
        for action in moves:
            told.append(Position(self.game, play.state, play.rules).words_for(action))
            play.apply(action)
        return told

    def steps(self, index: int, moves: list[int]) -> Iterator[Step]:
        play = Playthrough(self.match, index)
        for move in [*moves, None]:
            choices = 0 if play.state.over else len(set(play.legal()))
            yield Step(hash(words_in(play.state).tobytes()), choices, play.chance._position)
            if move is not None:
                play.apply(move)

    def walk(self, index: int, viewer: int | None) -> CoreWalk:
        return CoreWalk(self.game, self.match, index, viewer)

    def explain(
        self, index: int, moves: list[int], error: BaseException, site: Place | None = None, forced: bool = False
    ) -> None:
        """The rules may hang or crash as plain Python, so only the check's own process looks for the line."""

    def inspector(self, thorough: bool, redealing: bool) -> CoreInspector:
        return CoreInspector(self.game, thorough, redealing)
