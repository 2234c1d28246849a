"""What the checks ask of an inspector. The core and the language each have their own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from evenhand_kernels.checks.fault import Fault, Scene
from evenhand_kernels.engine.columns import Columns
from evenhand_kernels.engine.match import Match


class Enough(BaseException):
    """Not an Exception, so that no `except` in the rules can keep a game going."""


@dataclass
class InspectedGame:
    match: Match
    game_index: int
    actions: list[int] = field(default_factory=list)
    moves: list[str] = field(default_factory=list)  # the actions in words
    row: Columns | None = None  # unless the game was left unfinished

    def scene(self, moves: int | None = None) -> Scene:
        return Scene.of(self.match, self.game_index, self.moves[:moves])


class Inspects(Protocol):
    thorough: bool

    def play(self, match: Match, game_index: int, enough: Callable[[int], bool]) -> InspectedGame: ...

    def review(self, played: Sequence[InspectedGame]) -> list[str]: ...

    def divergence(self, plain: InspectedGame) -> Fault: ...

    def check_drawing(self) -> None: ...
