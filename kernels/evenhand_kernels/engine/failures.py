"""What is raised when the rules fail in play."""

from evenhand_kernels.core.mistakes import RulesMistake
from evenhand_kernels.engine.explaining import Mistake
from evenhand_kernels.errors import RunError

MISTAKES = (RulesMistake, ArithmeticError, LookupError, AssertionError, ValueError)  # that rules can make


class GameFailure(RunError):
    """The rules failed in one game."""

    def __init__(self, message: str, game_index: int = 0, mistake: Mistake | None = None) -> None:
        super().__init__(message)
        self.game_index, self.mistake = game_index, mistake


class RehearsalFailure(Exception):
    """The rules failed in a rehearsal. Playing that game in earnest will say how."""

    def __init__(self, game_index: int) -> None:
        self.game_index = game_index
