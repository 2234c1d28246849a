"""Ending play from outside."""

import numpy as np


class Stop:
    """Set from any thread to make play return soon. Ctrl-C alone cannot break a compiled loop."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, np.int64)

    def set(self) -> None:
        self.flag[0] = 1

    def check(self) -> None:
        if self.flag[0]:
            raise Stopped


class Stopped(Exception):
    """Play was stopped before all the games that were asked for had ended."""

    def __init__(self, decisions: int = 0) -> None:
        super().__init__(decisions)
        self.decisions = decisions  # in the last game, if its moves were kept
