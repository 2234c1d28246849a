"""One game of a match. A position is its script: the place of each move so far among those on offer."""

import traceback
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from evenhand_kernels.bots.line_up import LineUp, read_line_up
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.scene import Moment, Scene, Walk
from evenhand_kernels.errors import InputError, RunError
from evenhand_kernels.model.source import authors_places
from evenhand_kernels.table import advice


class _Pause(BaseException):
    """Not an Exception, so that no `except` in the rules can catch it."""


@dataclass(frozen=True)
class Table:
    match: Match
    index: int = 0

    def played_on(self, script: Sequence[int], people: Collection[int]) -> tuple[list[int], int | None]:
        """The script once one of these seats has a real choice, and that seat; or at the end, and None."""
        made: list[int] = []
        waiting: list[int] = []

        def decide(moment: Moment) -> int:
            if len(made) < len(script):
                move = script[len(made)]
            elif moment.move_count == 1:
                move = 0
            elif moment.seat in people:
                waiting.append(moment.seat)
                raise _Pause
            elif LineUp([self.match.line_up.bot_at(moment.seat, self.index)]).needs_compiling:
                move = advice.bots_move(self.match, self.index, made)
            else:
                move = moment.quick_move()
            made.append(move)
            return move

        self._walk(None, decide)
        return made, next(iter(waiting), None)

    def scene(self, script: Sequence[int], viewer: int | None) -> Scene:
        """Without a viewer, and at the end, everything is shown."""
        left, found = list(reversed(script)), []

        def decide(moment: Moment) -> int:
            if left:
                return left.pop()
            found.append(moment.scene())
            raise _Pause

        return self._walk(viewer, decide) or found[0]

    def choices(self, script: Sequence[int]) -> list[str]:
        """The script, as a scenario names its choices."""
        left, named = list(reversed(script)), list[str]()

        def decide(moment: Moment) -> int:
            if not left:
                raise _Pause
            named.extend(each.choice for each in moment.listed_moves()[left[-1] :][:1])
            return left.pop()

        self._walk(None, decide)
        return named

    def as_the_bots_played(self) -> list[int]:
        """The script of the stored game."""
        actions, made = self.match.moves(self.index)[0], list[int]()

        def decide(moment: Moment) -> int:
            place = moment.place_of(actions[len(made)])
            assert place is not None
            made.append(place)
            return place

        self._walk(None, decide)
        return made

    @property
    def judge(self) -> Match:
        """Its bots play out the games by which chances are told."""
        game = self.match.game
        if not game.is_compiled:
            raise InputError(f"Chances of winning need {game.unmet_need}")
        return replace(self.match, line_up=read_line_up(game.quick_bots[-1], game), weights={}, debug=False)

    def chances(self, script: Sequence[int], playouts: int) -> list[float]:
        """Each seat's, with the cards as they lie."""
        found: list[float] = advice.chances(self.judge, self.index, script, playouts)[0].tolist()
        return found

    def hint(self, script: Sequence[int], seat: int, moves: int, playouts: int) -> list[float]:
        """The chance after each move, from only what the seat knows."""
        if self.match.game.unmet_need:
            raise InputError(f"A hint needs {self.match.game.unmet_need}")
        found: list[float] = advice.chances(self.judge, self.index, script, playouts, moves)[:, seat].tolist()
        return found

    def _walk(self, viewer: int | None, decide: Callable[[Moment], int]) -> Scene | None:
        """The last scene, unless `decide` pauses."""
        walk: Walk | None = None
        try:
            return (walk := self.match.plain.walk(self.index, viewer)).run(decide)
        except _Pause:
            return None
        except (InputError, RunError):
            raise
        except (Exception, SystemExit) as error:
            mistake = self.match.plain.explain(self.index, walk.moves if walk else [], error, forced=True)
            cause = mistake or _with_its_line(error)
            raise RunError(f"The rules of {self.match.game.about.title} failed.\n{cause}") from error


def _with_its_line(error: BaseException) -> str:
    places = authors_places(traceback.extract_tb(error.__traceback__))
    return "\n".join([*map(str, places[-1:]), f"{type(error).__name__}: {error}"])
