"""Has a game checked in a process of its own, which can crash or hang without harm, and remembers what has passed."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from logging.handlers import QueueHandler, QueueListener
from typing import Any

from evenhand_kernels.bots.line_up import ALL_RANDOM
from evenhand_kernels.checks.examination import Summary
from evenhand_kernels.checks.request import Case, Request
from evenhand_kernels.checks.shared_kernels import ensure_shared_kernels
from evenhand_kernels.core.options import assignments
from evenhand_kernels.engine.background import in_background
from evenhand_kernels.engine.fault import Fault
from evenhand_kernels.engine.game import Game
from evenhand_kernels.engine.match import Match
from evenhand_kernels.errors import InputError, RunError
from evenhand_kernels.language.decks import as_listed
from evenhand_kernels.system.cache import keep, recall
from evenhand_kernels.system.processes import process_pool, starting_the_tracker
from evenhand_kernels.system.shell import shell_words

QUICK_TIME_LIMIT = 600  # seconds; nearly all for compiling, since the process finds a hang by itself
TOO_SLOW = (
    "The check did not finish within its time limit of {:g} s. Either a rule waits for something or never ends, or "
    "the game needs longer: `evenhand check` takes --time-limit."
)

log = logging.getLogger("evenhand")


def check(matches: Sequence[Match], games: int, time_limit: float) -> Summary | Fault:
    """Test one game against the whole contract, in these matches and over its options' ranges."""
    try:
        summary = _ask(matches, time_limit, games)
    except Fault as fault:
        return fault
    except InputError as error:
        return Fault(str(error))
    return summary


def ensure_checked(matches: Sequence[Match]) -> None:
    """Before any play, give a designer's own game a quick check in each of these matches that has not had one."""
    matches = [replace(match, options=as_listed(match.options)) if match.game.decks else match for match in matches]
    marked = {_mark(match): match for match in matches if match.game.path and not match.debug}
    notes = {mark: recall(mark) for mark in marked}
    for path in dict.fromkeys(match.game.path for match in marked.values()):
        if unchecked := [mark for mark, match in marked.items() if match.game.path == path and notes[mark] is None]:
            log.info("Checking and compiling the rules, once for each edit or new setting.")
            found = _notes_or_stop([marked[mark] for mark in unchecked], games=None)
            notes |= dict.fromkeys(unchecked, found)
            for mark in unchecked:
                keep(mark, found)
    _warn(note for each in notes.values() for note in each or ())


def ready_to_tell(match: Match) -> Match:
    """The checked match, for a replay. It is played as plain Python, unless a bot needs more."""
    if match.line_up.needs_compiling or match.debug:
        ensure_checked([match])
        return match
    notes = recall(_mark(match)) if match.game.path else []
    _warn(_notes_or_stop([match], games=0) if notes is None else notes)
    return replace(match, debug=True)


def _notes_or_stop(matches: Sequence[Match], games: int | None) -> list[str]:
    try:
        summary = _ask(matches, QUICK_TIME_LIMIT, games)
    except Fault as fault:
        raise RunError(fault_in_words(matches[0].game, fault)) from None
    return summary.notes


def _warn(notes: Iterable[str]) -> None:
    for note in dict.fromkeys(notes):
        log.warning("%s", note)


def fault_in_words(game: Game, fault: Fault) -> str:
    lines = [f"{game.about.title} fails its check.", str(fault)]
    if scene := fault.scene:
        words = ["evenhand", "replay", game.target, "--seed", str(scene.seed), "--game-index", str(scene.game_index)]
        words += [
            "--bots",
            scene.bots,
            *scene.deck_flags,
            *(word for each in assignments(scene.options) for word in ("--set", each)),
            "--debug",
        ]
        lines += [
            "To play that game again as plain Python, with `print` and breakpoints:",
            f"    {shell_words(*words)}",
        ]
    return "\n".join(lines)


def _ask(matches: Sequence[Match], seconds: float, games: int | None) -> Summary:
    if games != 0 and (compiled := matches[0].game.compiled) and compiled.is_shared:
        ensure_shared_kernels()
        needs_knowledge = any(match.line_up != ALL_RANDOM for match in matches)
        in_background(lambda: compiled.prepare(needs_knowledge))  # while the other process starts
    request = Request(matches[0].game.target, [Case.of(match) for match in matches], seconds, games)
    with _progress_passed_on() if games else nullcontext() as progress:
        pool = process_pool(1, _keep_quiet, progress)
        try:
            found: Summary | Exception = pool.submit(request.answer_or_fault).result(seconds)
        except TimeoutError:
            found = Fault(TOO_SLOW.format(seconds))
        except BrokenExecutor as crash:
            status = re.search(r"\((-?\d+)\)}", str(crash))
            found = Fault(f"The checking process crashed{f', with status {status[1]}' if status else ''}.")
        finally:
            pool.shutdown(kill_workers=True)  # a thread may be stuck in the rules
    if isinstance(found, Exception):
        raise found
    return found


@contextmanager
def _progress_passed_on() -> Iterator[Any]:
    from loky.backend.context import get_context

    with starting_the_tracker():
        queue = get_context().Queue()
    listener = QueueListener(queue, log)  # type: ignore[arg-type]  # a logger handles a record as a handler does
    listener.start()
    try:
        yield queue
    finally:
        listener.stop()


def _keep_quiet(progress: Any) -> None:
    """In the checking process, where nothing that the rules print is to be shown."""
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    if progress:
        log.setLevel(logging.INFO)
        log.addHandler(QueueHandler(progress))


def _mark(match: Match) -> tuple[str, str]:
    """Stands for all that decides a match's games, but for its seed and what its bots have learnt."""
    return "checked", replace(match, seed=0, weights={}).id
