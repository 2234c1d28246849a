"""Shows how far playing has come: a bar in a terminal, and elsewhere a line now and then."""

import time
from datetime import timedelta
from typing import Self

from rich import progress as rich
from rich.console import Console

from evenhand.cli.terminal import tell
from evenhand.runs import Progress
from evenhand.runs.progress import ACTIVITIES

SECONDS_BETWEEN_LINES = 10


class ProgressBar:
    def __init__(self) -> None:
        self._bar = rich.Progress(
            rich.SpinnerColumn(),
            rich.BarColumn(bar_width=20),
            rich.TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            get_time=time.monotonic,
        )
        self._task = self._bar.add_task("")
        self._last, self._last_at = Progress(0, 0, "checking"), time.monotonic()
        self._told, self._told_at = "", self._last_at
        self._games, self._seconds = 0, 0.0  # of play alone, without compiling, learning or experiments

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._clear()
        if self._games and not failure:
            games = f"{self._games:,} games" if self._games > 1 else "1 game"
            speed = _rate(self._games / max(self._seconds, 1e-9))
            tell(f"Played {games} in {self._seconds:.1f} s: {speed} games a second.")

    def show(self, progress: Progress) -> None:
        last, now = self._last, time.monotonic()
        if progress.doing == "telling":
            self._clear()
            return
        if progress.about != last.about or progress.done < last.done:
            if progress.share is None or progress.share < (last.share or 0):
                self._bar.reset(self._task)
        elif last.doing == "playing" and last.done < last.total and not last.about:
            self._games, self._seconds = self._games + progress.done - last.done, self._seconds + now - self._last_at
        self._last, self._last_at = progress, now
        done, total = (progress.done, progress.total or None) if progress.share is None else (progress.share, 1)
        self._bar.update(self._task, completed=done, total=total)
        self._bar.update(self._task, description=(words := self._words(progress)))
        if self._bar.console.is_terminal:
            self._bar.start()
        elif now - self._told_at > SECONDS_BETWEEN_LINES and words != self._told:
            self._told, self._told_at = words, now
            tell(words)

    def _clear(self) -> None:
        if self._bar.console.is_terminal:
            self._bar.stop()

    def _words(self, progress: Progress) -> str:
        count, [task] = progress.words, self._bar.tasks
        if progress.doing in ACTIVITIES:
            return count
        if not task.speed or task.time_remaining is None or (progress.about and progress.share is None):
            return count
        left = timedelta(seconds=task.time_remaining)
        return (
            f"{count}, {_rate(task.speed)} a second, {left} left"
            if progress.share is None
            else f"{count}. About {left} left in all"
        )


def _rate(speed: float) -> str:
    return f"{speed:,.0f}" if speed >= 10 else f"{speed:.2g}"
