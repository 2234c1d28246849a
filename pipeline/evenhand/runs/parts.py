"""One Parquet file of a run. Its footer holds a label: the run, its range of games, and a checksum of it all."""

import functools
import hashlib
import json
import re
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from evenhand.runs.rows import CATEGORY, FLAG, NUMBER, TALLY, cells_in_a_row
from evenhand_kernels.facade import Layout

FORMAT = 1

MOST_GAMES = 1 << 17
MOST_CELLS = 1 << 22

LABEL = b"evenhand"
CHECKSUM_FOLLOWS = b'"sha256": "'
BLANK_CHECKSUM = b"0" * 64

BYTES_A_CELL = {NUMBER: 0.6, FLAG: 0.125, CATEGORY: 0.25, TALLY: 0.25}


@dataclass(frozen=True)
class Label:
    format: int
    run: str
    games: range


def part_name(first_game: int) -> str:
    """Names sort in game order."""
    return f"part-{first_game:012d}.parquet"


def first_game_in(name: str) -> int | None:
    """None if this is not the name of a part."""
    found = re.fullmatch(r"part-([0-9]{12})\.parquet", name)
    return int(found[1]) if found else None


@functools.lru_cache(maxsize=256)
def most_games(layout: Layout) -> int:
    """A part is whole in memory while it is played, written or read, so wide rows make shorter parts."""
    return min(MOST_GAMES, MOST_CELLS // sum(cells_in_a_row(layout).values()))


def bytes_a_game(layout: Layout) -> float:
    """A guess: the truth depends on how widely the numbers vary."""
    return sum(BYTES_A_CELL[kind] * cells for kind, cells in cells_in_a_row(layout).items())


def encode(table: pa.Table, run: str) -> bytes:
    label = {"format": FORMAT, "run": run, "first_game": table["game_index"][0].as_py(), "games": len(table)}
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(sink, table.schema, **_settings(table.schema)) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({LABEL: json.dumps(label | {"sha256": BLANK_CHECKSUM.decode()})})
    content = bytearray(sink.getvalue())
    place, checksum = _checksum(content)
    content[place] = checksum
    return bytes(content)


def label_of(content: bytes) -> Label | None:
    """None unless every byte is as it was written."""
    place, checksum = _checksum(content)
    if content[place] != checksum:
        return None
    label = json.loads(pq.read_metadata(pa.BufferReader(content)).metadata[LABEL])
    return Label(label["format"], label["run"], range(label["first_game"], label["first_game"] + label["games"]))


def checksum_in(content: bytes) -> bytes:
    """As the part itself states it."""
    return content[_place_of_checksum(content)]


def decode(content: bytes) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)


def _checksum(content: bytes | bytearray) -> tuple[slice, bytes]:
    """Where a file's checksum stands, and what it should be: that of the file with zeros in that place."""
    place, view = _place_of_checksum(content), memoryview(content)
    checksum = hashlib.sha256(view[: place.start])
    checksum.update(BLANK_CHECKSUM)
    checksum.update(view[place.stop :])
    return place, checksum.hexdigest().encode()


def _place_of_checksum(content: bytes | bytearray) -> slice:
    start = content.rfind(CHECKSUM_FOLLOWS) + len(CHECKSUM_FOLLOWS)
    return slice(start, start + len(BLANK_CHECKSUM))


def _settings(schema: pa.Schema) -> dict[str, Any]:
    """Bit-packed numbers are small already: compressing them costs more time than it saves disk, except in tallies."""
    types = dict(zip(schema.names, schema.types, strict=True))
    numbers = [name for name, kind in types.items() if kind == NUMBER]
    categories = [name for name, kind in types.items() if kind == CATEGORY]
    tallies = [f"{name}.list.element" for name, kind in types.items() if kind == TALLY]
    return {
        "column_encoding": dict.fromkeys(numbers, "DELTA_BINARY_PACKED"),
        "use_dictionary": categories,
        "compression": dict.fromkeys(tallies, "zstd") or "none",
        "write_batch_size": 16_384,
        "write_statistics": ["game_index"],
    }
