"""Runs work that may never return on a thread of its own. Time is the processor's, so a busy machine does no harm."""

import ast
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import wait
from time import process_time
from typing import TypeVar

from evenhand_kernels.engine.background import in_background
from evenhand_kernels.engine.fault import Breach
from evenhand_kernels.engine.stopping import Stop
from evenhand_kernels.lowering.runtime.heap import ENDLESS
from evenhand_kernels.model.source import Place, authors_places, syntax_of

Result = TypeVar("Result")
SECONDS_BETWEEN_LOOKS, SECONDS_TO_STOP, SECONDS_FOR_A_LONG_GAME = 0.05, 1.0, 10.0


class Stuck(Breach):
    """The thread cannot be ended, and runs on until the process does."""

    def __init__(self, place: Place | None) -> None:
        super().__init__(ENDLESS, place)


def watched(work: Callable[[], Result], pulse: Callable[[], object], patience: float) -> Result:
    """The result of `work`, unless `pulse` gives the same value for `patience` seconds."""
    outcome, thread = in_background(work)
    last, since = pulse(), process_time()
    while not wait([outcome], SECONDS_BETWEEN_LOOKS).done:
        if (beat := pulse()) != last:
            last, since = beat, process_time()
        elif process_time() - since > patience and (frame := sys._current_frames().get(thread.ident or 0)):
            raise Stuck(_innermost_while(authors_places(traceback.extract_stack(frame))))
    return outcome.result()


def in_time(work: Callable[[Stop], Result], seconds: float) -> Result:
    """A slow game heeds the stop flag, and raises Stopped. A loop within one move does not, and is Stuck."""
    stop, until = Stop(), process_time() + seconds

    def pulse() -> float:
        now = process_time()
        if now > until:
            stop.set()
        return min(now, until)

    return watched(lambda: work(stop), pulse, SECONDS_TO_STOP)


def _innermost_while(stack: list[Place]) -> Place | None:
    for place in reversed(stack):
        loops = [node for node in ast.walk(syntax_of(place.file)) if isinstance(node, ast.While)]
        if around := [loop.lineno for loop in loops if loop.lineno <= place.line <= (loop.end_lineno or 0)]:
            return Place(place.file, max(around))
    return stack[-1] if stack else None
