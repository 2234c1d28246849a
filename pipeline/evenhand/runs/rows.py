"""A run's rows in their three forms: the kernels' columns, an Arrow table, and a pandas frame.

Storing games needs no pandas, so it is imported only to read them.
"""

import functools
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from evenhand_kernels.facade import LEADER_COLUMNS, ORDER_COLUMN, Columns, Layout

if TYPE_CHECKING:
    import pandas as pd

# Narrower numbers would take as much disk and time, and could wrap round in a user's arithmetic.
NUMBER = pa.int64()
FLAG = pa.bool_()
CATEGORY = pa.dictionary(pa.int16(), pa.string())
TALLY = pa.list_(pa.field("element", NUMBER, nullable=False))


@functools.lru_cache(maxsize=256)
def schema_of(layout: Layout) -> pa.Schema:
    seats = layout.by_seat
    types = dict.fromkeys(["game_index", "first_seat", "rounds", "turns"], NUMBER) | {"end": CATEGORY, "tied": FLAG}
    types |= dict.fromkeys(seats("score"), NUMBER) | dict.fromkeys(seats("won"), FLAG)
    types |= {name: CATEGORY for name in layout.categories if name != "tie_break"}
    types |= dict.fromkeys(seats("tied"), FLAG) | {"tie_break": CATEGORY}
    types |= dict.fromkeys([*LEADER_COLUMNS, *layout.counters, *layout.counted_by_seat], NUMBER)
    types |= {name: TALLY for tally in layout.tallies for name in seats(tally)}
    if layout.has_turn_order:
        types[ORDER_COLUMN] = NUMBER
    nullable = {"tie_break", *(() if layout.marks_rounds else LEADER_COLUMNS)}
    return pa.schema(pa.field(name, kind, nullable=name in nullable) for name, kind in types.items())


def cells_in_a_row(layout: Layout) -> dict[pa.DataType, int]:
    """How many values of each type one game has."""
    types = schema_of(layout).types
    counts = {kind: types.count(kind) for kind in (NUMBER, FLAG, CATEGORY)}
    return counts | {TALLY: types.count(TALLY) * len(layout.cards)}


def to_table(columns: Columns, layout: Layout) -> pa.Table:
    schema, categories, games = schema_of(layout), layout.categories, len(columns["game_index"])
    arrays = [
        _to_array(columns[field.name], field, categories.get(field.name))
        if field.name in columns
        else pa.nulls(games, field.type)
        for field in schema
    ]
    return pa.Table.from_arrays(arrays, schema=schema)


def _to_array(values: NDArray[Any], field: pa.Field, names: tuple[str, ...] | None) -> pa.Array:
    """From buffers, as `pa.array` imports pandas, which takes longer than most runs do."""
    if names:
        valid = _bits(values >= 0) if field.nullable else None
        return pa.DictionaryArray.from_buffers(CATEGORY, len(values), [valid, _buffer(values, np.int16)], _texts(names))
    if values.ndim == 2:
        starts = _buffer(np.arange(len(values) + 1) * values.shape[1], np.int32)
        counts = _to_array(values.ravel(), TALLY.value_field, None)
        return pa.Array.from_buffers(TALLY, len(values), [None, starts], children=[counts])
    data = _bits(values) if field.type == FLAG else _buffer(values, np.int64)
    return pa.Array.from_buffers(field.type, len(values), [None, data])


def _texts(names: tuple[str, ...]) -> pa.Array:
    encoded = [name.encode() for name in names]
    starts = _buffer(np.cumsum([0, *map(len, encoded)]), np.int32)
    return pa.StringArray.from_buffers(len(names), starts, pa.py_buffer(b"".join(encoded)))


def _buffer(values: NDArray[Any], kind: type) -> pa.Buffer:
    return pa.py_buffer(np.ascontiguousarray(values, kind))


def _bits(flags: NDArray[Any]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def to_frame(table: pa.Table, layout: Layout) -> "pd.DataFrame":
    """Shares the table's memory where it can. Its index is `game_index` again."""
    import pandas as pd

    lists = pd.ArrowDtype(TALLY)
    frame: pd.DataFrame = table.to_pandas(
        split_blocks=True, use_threads=False, types_mapper=lambda kind: lists if kind == TALLY else None
    )
    for name, names in layout.categories.items():
        # Parquet does not promise to keep a dictionary's order, nor its unused names.
        if tuple(frame[name].cat.categories) != names:
            frame[name] = frame[name].cat.set_categories(list(names))
    for name in () if layout.marks_rounds else LEADER_COLUMNS:
        frame[name] = frame[name].astype("Int64")
    first = table["game_index"][0].as_py()
    frame.index = pd.RangeIndex(first, first + len(table))
    return frame
