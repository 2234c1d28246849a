"""Stores chunks in game order, so that a reader finds no gap however the writing ends."""

import time

import pyarrow as pa

from evenhand.runs.chunks import fills_a_file
from evenhand.runs.folder import RunFolder
from evenhand.runs.parts import encode, part_name
from evenhand_kernels.facade import Layout

# Saving often at first and seldom later, a slow run neither loses much in a crash nor leaves thousands of files.
SHARE_OF_TIME_UNSAVED = 0.2
LEAST_SECONDS_UNSAVED, MOST_SECONDS_UNSAVED = 1.0, 120.0


class PartWriter:
    """Gathers small chunks into parts. A part is never replaced: DuckDB and Polars open a file more than once."""

    def __init__(self, folder: RunFolder, layout: Layout) -> None:
        self.reached = 0  # the end of the last part written
        self._folder, self._layout = folder, layout
        self._gathered: list[tuple[range, pa.Table]] = []
        self._began = self._saved = time.monotonic()

    def add(self, games: range, rows: bytes | pa.Table) -> None:
        if self._gathered and (isinstance(rows, bytes) or self._gathered[-1][0].stop != games.start):
            self.save()
        if isinstance(rows, bytes):
            self._write(games, rows)
            return
        self._gathered.append((games, rows))
        if fills_a_file(games.stop - self._gathered[0][0].start, self._layout) or self._is_due():
            self.save()

    def save(self) -> None:
        if self._gathered:
            ranges, tables = zip(*self._gathered, strict=True)
            table = pa.concat_tables(tables).combine_chunks()
            self._write(range(ranges[0].start, ranges[-1].stop), encode(table, self._folder.path.name))
            self._gathered = []

    def _is_due(self) -> bool:
        now = time.monotonic()
        allowed = max(LEAST_SECONDS_UNSAVED, SHARE_OF_TIME_UNSAVED * (now - self._began))
        return now - self._saved >= min(allowed, MOST_SECONDS_UNSAVED)

    def _write(self, games: range, content: bytes) -> None:
        self._folder.write(part_name(games.start), content)
        self.reached, self._saved = games.stop, time.monotonic()
