"""Tells the caller how far playing has come."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Doing = Literal["checking", "waiting", "compiling", "learning", "playing"]

PAUSE_SECONDS = 0.25  # between looks, while waiting for another command


@dataclass(frozen=True)
class Progress:
    """Only the games that must be played now are counted. `total` falls if another command plays some of them."""

    done: int
    total: int
    doing: Doing
    about: str = ""  # what is being learnt or tried out. The games are then those of its lessons or experiments


@dataclass
class Meter:
    listener: Callable[[Progress], None] | None
    total: int = 0
    done: int = 0
    about: str = ""

    def show(self, doing: Doing) -> None:
        if self.listener:
            self.listener(Progress(self.done, self.total, doing, self.about))
