"""Plays many games compiled, for faults too rare for plain Python to meet. It then has that one game inspected."""

from collections.abc import Callable
from time import process_time
from typing import NoReturn, TypeVar

import numpy as np

from evenhand_kernels.checks.fault import Fault
from evenhand_kernels.checks.inspector import InspectedGame, Inspector, fault_from
from evenhand_kernels.checks.watch import Stuck, watched
from evenhand_kernels.engine.columns import Columns
from evenhand_kernels.engine.driver import MAX_DECISIONS
from evenhand_kernels.engine.match import GameFailure, Match, Stop, Stopped
from evenhand_kernels.model.layout import CAP
from evenhand_kernels.model.source import place_of

Result = TypeVar("Result")
SECONDS_A_BATCH, SECONDS_TO_STOP, SECONDS_FOR_A_LONG_GAME, SECONDS_TO_RETRACE = 1.0, 1.0, 10.0, 60.0
LARGEST_BATCH, OPENING_MOVES = 4096, 20


def play_many(inspector: Inspector, match: Match, games: int, seconds: float) -> list[int]:
    """Play up to so many games, for about so long. Returns the turns of each that ended."""
    turns: list[int] = []
    batch, until = 1, process_time() + seconds
    while (played := len(turns)) < games and (played == 0 or process_time() < until):
        batch, started = min(batch, games - played), process_time()
        try:
            rows = _play(match, played, batch, SECONDS_A_BATCH if played else SECONDS_FOR_A_LONG_GAME)
        except Stopped:
            break
        except (GameFailure, Stuck) as failure:
            _retrace(inspector, match, range(played, played + batch), failure)
        _check_endings(inspector, match, rows)
        turns += rows["turns"].tolist()
        batch = min(4 * batch, LARGEST_BATCH) if process_time() - started < SECONDS_A_BATCH / 20 else batch
    return turns


def check_agreement(inspector: Inspector, plain: InspectedGame) -> None:
    """Replays, `--debug` and these checks all rest on plain Python playing the same game as compiled code."""
    match, index = plain.match, plain.game_index
    assert plain.row
    try:
        actions, row = _in_time(lambda stop: match.moves(index, stop), SECONDS_FOR_A_LONG_GAME)
    except (GameFailure, Stuck, Stopped):
        actions, row = [], {}
    if actions != plain.actions or not all(np.array_equal(row.get(name, ()), plain.row[name]) for name in plain.row):
        alike = next(
            (n for n, pair in enumerate(zip(actions, plain.actions, strict=False)) if len(set(pair)) > 1), None
        )
        raise Fault(
            "The same seed gives different games compiled and as plain Python. Look for randomness from outside the "
            "given stream, `np.empty`, a number beyond 64 bits, or a set with a member above 62.",
            place_of(match.game.apply),
            plain.scene(alike),
        )


def _play(match: Match, first_game: int, games: int, seconds: float) -> Columns:
    return _in_time(lambda stop: match.play(first_game, games, stop), seconds)


def _in_time(work: Callable[[Stop], Result], seconds: float) -> Result:
    """A slow game heeds the stop flag, and raises Stopped. A loop within one move does not, and is Stuck."""
    stop, until = Stop(), process_time() + seconds

    def pulse() -> float:
        now = process_time()
        if now > until:
            stop.set()
        return min(now, until)

    return watched(lambda: work(stop), pulse, SECONDS_TO_STOP)


def _retrace(inspector: Inspector, match: Match, batch: range, failure: Exception) -> NoReturn:
    """Find the game of the batch that fails, and let plain Python find its line."""
    culprit = batch[0]
    for index in batch if len(batch) > 1 else ():
        try:
            _play(match, index, 1, SECONDS_A_BATCH)
        except Stopped:
            continue
        except (GameFailure, Stuck):
            culprit = index
            break
    until = process_time() + SECONDS_TO_RETRACE
    played = inspector.play(match, culprit, lambda _: process_time() > until)
    fault = fault_from(failure, match.game, played.scene())
    raise Fault(
        f"{fault.problem}\nThis was seen only in compiled play, so the line is not known.", fault.place, fault.scene
    )


def _check_endings(inspector: Inspector, match: Match, rows: Columns) -> None:
    """A game may have a cap of its own. The quick check lets a rare endless game pass, as reports count those."""
    for index in rows["game_index"][rows["end"] == match.layout.ends.index(CAP)][:2].tolist():
        if all(_is_endless(match, each) for each in range(index, index + (1 if inspector.thorough else 3))):
            raise Fault(
                f"The game never ends: it was still going after {MAX_DECISIONS:,} decisions. See that `end_game` is "
                'reached. If play can go round for ever, name an end "cap" and end the game so after enough turns.',
                place_of(match.game.apply),
                inspector.play(match, index, lambda decisions: decisions >= OPENING_MOVES).scene(),
            )


def _is_endless(match: Match, game_index: int) -> bool:
    try:
        return len(_in_time(lambda stop: match.moves(game_index, stop), SECONDS_FOR_A_LONG_GAME)[0]) == MAX_DECISIONS
    except (GameFailure, Stuck, Stopped):
        return False
