"""Stored batches, recut into NumPy blocks of one size, so that no result depends on how the games were stored."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from evenhand_kernels.facade import LEADER_COLUMNS, ORDER_COLUMN, Layout

Column = NDArray[Any]

MOST_GAMES_IN_A_BLOCK = 1 << 16
MOST_CELLS_IN_A_BLOCK = 1 << 22


class Source(Protocol):
    """The games of one run."""

    @property
    def layout(self) -> Layout: ...

    def batches(self) -> Iterator[pd.DataFrame]:
        """The stored rows, in order of `game_index`."""


@dataclass(frozen=True)
class Block:
    """Games run along each column's last axis. Categories are codes; a tally is `taken[card, game]`."""

    layout: Layout
    columns: dict[str, Column]

    @classmethod
    def of(cls, frame: pd.DataFrame, layout: Layout) -> "Block":
        plain = ["game_index", "rounds", "turns", "tied", *layout.counters, *layout.counted_by_seat]
        plain += [name for stem in ("score", "won", "tied") for name in layout.by_seat(stem)]
        plain += LEADER_COLUMNS if layout.marks_rounds else ()
        columns = {name: frame[name].to_numpy() for name in plain}
        columns[ORDER_COLUMN] = frame[ORDER_COLUMN].to_numpy() if layout.has_turn_order else np.zeros(len(frame), int)
        columns |= {name: cast("pd.Categorical[str]", frame[name].array).codes for name in layout.categories}
        for name in (name for tally in layout.tallies for name in layout.by_seat(tally)):
            counts = pa.chunked_array(pa.array(frame[name])).combine_chunks().flatten().to_numpy()
            columns[name] = (counts > 0).reshape(len(frame), len(layout.cards)).T
        return cls(layout, columns)

    def __len__(self) -> int:
        return len(self.columns["game_index"])

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def by_seat(self, *stems: str) -> list[Column]:
        """The seats' columns for each stem that the run has."""
        return [self[name] for stem in stems for name in self.layout.by_seat(stem) if name in self.columns]

    def take(self, games: slice | Column) -> "Block":
        return Block(self.layout, {name: column[..., games] for name, column in self.columns.items()})


def block_size(layouts: Iterable[Layout]) -> int:
    """Fewer games where each is spread over many cards or pairs of roles."""
    widest = max(
        1
        + len(layout.roles) * (len(layout.roles) + layout.players)
        + 2 * len(layout.decks) ** 2
        + 50 * len(layout.seat_counters)
        + 4 * len(layout.cards) * len(layout.tallies)
        for layout in layouts
    )
    return max(1, min(MOST_GAMES_IN_A_BLOCK, MOST_CELLS_IN_A_BLOCK // widest))


def blocks(batches: Iterable[pd.DataFrame], layout: Layout, size: int) -> Iterator[Block]:
    """Every block but the last has `size` games."""
    pieces: list[Block] = []
    room = size
    for frame in batches:
        rest = Block.of(frame, layout)
        while len(rest) >= room:
            yield _joined([*pieces, rest.take(slice(room))])
            rest, pieces, room = rest.take(slice(room, None)), [], size
        if len(rest):
            pieces.append(rest)
            room -= len(rest)
    if pieces:
        yield _joined(pieces)


def _joined(pieces: list[Block]) -> Block:
    first = pieces[0]
    if len(pieces) == 1:
        return first
    return Block(first.layout, {name: np.concatenate([p[name] for p in pieces], axis=-1) for name in first.columns})
