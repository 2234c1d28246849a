"""Each request is a task, whose progress the page can ask for, and which it can cancel."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from evenhand.runs import Progress, Workers
from evenhand.runs.progress import PAUSE_SECONDS

MOST_KEPT = 256

_current: ContextVar["Task"] = ContextVar("task")


class Cancelled(BaseException):
    """Like Ctrl-C, it is not an Exception, so that nothing takes it for a fault in the rules."""


class Task:
    def __init__(self) -> None:
        self.words = "Working"
        self.share: float | None = None
        self.so_far: object = None  # an answer that will yet improve
        self._is_cancelled = False
        self._workers: list[Workers] = []

    def run(self, action: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        _current.set(self)
        try:
            self.check()
            return action()
        except BaseException:
            if self._is_cancelled:
                return {"cancelled": True}
            raise

    def workers(self, count: int | None) -> Workers:
        self._workers.append(workers := Workers(count, progress=self._note))
        return workers

    def cancel(self) -> None:
        self._is_cancelled = True
        for workers in self._workers:
            workers.stop()

    def check(self) -> None:
        if self._is_cancelled:
            raise Cancelled

    def tell(self, words: str, share: float | None = None) -> None:
        self.check()
        self.words, self.share = words, share

    @contextmanager
    def in_turn(self, lock: threading.Lock) -> Iterator[None]:
        while not lock.acquire(timeout=PAUSE_SECONDS):
            self.check()
        try:
            self.check()
            yield
        finally:
            lock.release()

    def _note(self, progress: Progress) -> None:
        of_this_step = progress.done / progress.total if progress.total else None
        self.tell(progress.words, of_this_step if progress.share is None else progress.share)


class Tasks:
    """By the names that the page gives them. A request to cancel one may arrive before the task itself."""

    def __init__(self) -> None:
        self._tasks: dict[str, Task] = {}
        self._lock = threading.Lock()

    def named(self, name: str) -> Task:
        with self._lock:
            task = self._tasks[name] = self._tasks.pop(name, Task())
            if len(self._tasks) > MOST_KEPT:
                del self._tasks[next(iter(self._tasks))]
            return task


def current_task() -> Task:
    return _current.get(None) or Task()
