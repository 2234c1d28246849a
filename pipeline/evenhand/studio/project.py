"""The study that the studio shows, read again whenever one of its files is saved."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from evenhand.runs import Workers
from evenhand.studio.tasks import current_task
from evenhand.study import Request, Study
from evenhand.study.changes import read_set
from evenhand_kernels.errors import InputError, RunError
from evenhand_kernels.facade import Match, ensure_checked, players_in, read_line_up, ready_to_tell

SECONDS_BETWEEN_TRIES = 2

Load = Callable[[Request], Study]
Stamps = dict[Path, tuple[int, int] | None]


class Project:
    def __init__(
        self, request: Request, data: Path, out: Path, threads: int | None = None, load: Load = Request.study
    ) -> None:
        self.data, self.out, self._threads, self._load = data, out, threads, partial(load, request)
        self.study = self._load()
        self.study.require_playable()
        self.version, self.problem = 1, ""
        self._stamps = _stamped(_files_of(self.study))
        self._failed_at: float | None = None
        self._refreshing, self._checking = threading.Lock(), threading.Lock()

    def workers(self) -> Workers:
        return current_task().workers(self._threads)

    def check(self, matches: Sequence[Match]) -> None:
        """A check cannot be stopped, so they take turns, and one that is cancelled meanwhile never starts."""
        task = current_task()
        task.tell("Checking the rules")
        with task.in_turn(self._checking):
            ensure_checked(matches)
        task.check()

    def refresh(self) -> None:
        """After a mistake, the last rules that played stay in use."""
        with self._refreshing:
            # Rules that do not load cannot say which files they need, so they are tried again and again.
            is_due = self._failed_at is not None and time.monotonic() > self._failed_at + SECONDS_BETWEEN_TRIES
            if (now := _stamped(self._stamps)) == self._stamps and not is_due:
                return
            self._stamps, self._failed_at = now, time.monotonic()
            try:
                study = self._load()
                self._stamps, self._failed_at = _stamped(_files_of(study)) | now, None
                ready_to_tell(Match(study.game, study.baseline.options, seed=study.seed))
            except (InputError, RunError) as mistake:
                self.problem = str(mistake)
            else:
                self.study, self.version, self.problem = study, self.version + 1, ""


def study_with(study: Study, changes: Mapping[str, object]) -> Study:
    """With changes, its only variant is the changed baseline."""
    if not changes:
        return study
    options = study.game.resolve(study.stated_options | read_set(changes, study.game))
    return replace(study, variants=(replace(study.baseline, options=options),))


def match_with(study: Study, changes: Mapping[str, object], bots: str) -> Match:
    options = study_with(study, changes).baseline.options
    return Match(study.game, options, read_line_up(bots, study.game, players_in(options)), study.seed)


def _files_of(study: Study) -> Iterator[Path]:
    yield from study.game.files
    yield from (sheet.path.resolve() for sheet in study.receipts)
    if isinstance(source := study.origin.source, Path):
        yield source


def _stamped(files: Iterable[Path]) -> Stamps:
    stamps: Stamps = dict.fromkeys(files)
    for file in stamps:
        with suppress(OSError):
            stamps[file] = file.stat().st_mtime_ns, file.stat().st_size
    return stamps
