"""The pieces of work that threads and clusters share out, and how large to cut them."""

import time
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Protocol

import pyarrow as pa

from evenhand.runs.parts import encode, most_games
from evenhand.runs.rows import to_table
from evenhand_kernels.facade import Layout, LineUp, Match, Stop

LONGEST_SECONDS = 0.5  # about what a crash loses of each thread's work
SHORTEST_SECONDS = 0.05  # a shorter chunk is not worth handing out


@dataclass(frozen=True)
class Order:
    """Games to play."""

    number: int  # the caller's own, by which it knows the results
    match: Match
    games: range
    run: str | None = None  # the run that will store them


@dataclass(frozen=True)
class Chunk:
    order: Order
    games: range

    @property
    def part_of(self) -> str | None:
        """The run, if this chunk deserves a file of its own. The worker then encodes it too."""
        deserves = self.games == self.order.games or fills_a_file(len(self.games), self.order.match.layout)
        return self.order.run if deserves else None


@dataclass(frozen=True)
class ChunkResult:
    rows: bytes | pa.Table  # a whole part, or loose rows
    seconds: float


class Pool(Protocol):
    """Where chunks are played."""

    def slots(self) -> int:
        """How many chunks can be played at once, just now."""

    def compile(self, match: Match) -> list[Future[None]]: ...

    def submit(self, chunk: Chunk, stop: Stop) -> Future[ChunkResult]: ...

    def explain(self, error: Exception) -> Exception:
        """What to raise for a future that failed."""

    def close(self) -> None: ...


def fills_a_file(games: int, layout: Layout) -> bool:
    return games >= most_games(layout) // 4


def play(match: Match, games: range, part_of: str | None, stop: Stop | None = None) -> ChunkResult:
    start = time.perf_counter()
    columns = match.play(games.start, len(games), stop)
    seconds = time.perf_counter() - start
    table = to_table(columns, match.layout)
    return ChunkResult(encode(table, part_of) if part_of else table, seconds)


class ChunkSizer:
    """Cuts chunks to the speed of recent ones, which can be a million games a second or less than one."""

    def __init__(self) -> None:
        self._recent: dict[tuple[str, LineUp, bool], tuple[float, float]] = {}

    def note(self, chunk: Chunk, played: ChunkResult) -> None:
        kind = _kind(chunk.order.match)
        games, seconds = self._recent.get(kind, (0, 0))
        self._recent[kind] = games / 2 + len(chunk.games), seconds / 2 + played.seconds

    def seconds(self, match: Match, games: int) -> float:
        """That so many would take; 0 until some have been played."""
        played, seconds = self._recent.get(_kind(match), (1, 0))
        return games * seconds / played

    def size(self, match: Match, fair_share: int) -> int:
        """`fair_share` is one slot's share of all that is left, so that no slot idles at the end."""
        games, seconds = self._recent.get(_kind(match), (0, 0))
        speed = games / seconds if seconds else 0
        wanted = min(max(fair_share, speed * SHORTEST_SECONDS), speed * LONGEST_SECONDS)
        return max(1, min(int(wanted), most_games(match.layout)))


def _kind(match: Match) -> tuple[str, LineUp, bool]:
    """Variants play at much the same speed, and a sweep has no time to measure each."""
    return match.game.id, match.line_up, match.debug
