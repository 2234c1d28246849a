"""Carries weights into another plan, by the names of their rows."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from evenhand_kernels.bots.learned.weights import BIAS, FIRST_INPUT, NO_ROW, Weights
from evenhand_kernels.core.senses import Senses
from evenhand_kernels.learning.plan import Plan, digest_of

LARGEST = np.iinfo(np.int16).max


def fits(weights: Weights, senses: Senses) -> bool:
    """Whether its wiring means the same under these senses."""
    return weights.names.get("senses") == digest_of(senses) and all(
        _is_named(senses, part, name) for part, name, *context in weights.names["moves"] if not context
    )


def _is_named(senses: Senses, part: int, name: str) -> bool:
    try:
        return senses.label_of_part(part).name == name
    except LookupError:
        return False


def carry(weights: Weights, plan: Plan) -> Weights:
    """A new number takes the rows of the nearest old one, and anything else that is new starts from nothing."""
    old_lanes = {name: rows for name, _, rows in _lanes(weights.names)}
    sources, blanks = np.zeros(plan.rows, np.int64), np.zeros(plan.rows, np.int64)
    sources[:FIRST_INPUT] = range(FIRST_INPUT)
    into_bias = []  # a lane's blank value has no rows, so what it was worth moves there
    for name, blank, rows in _lanes(plan.names):
        old = old_lanes.get(name, {})
        into_bias.append(old_blank := _nearest(old, blank))
        for value, row in rows.items():
            if row != NO_ROW:
                source = _nearest(old, value)
                sources[row : row + 2], blanks[row : row + 2] = (source, source + 1), (old_blank, old_blank + 1)
    old_moves = _moves(weights.names, weights.rows.shape[1])
    for move, row in _moves(plan.names, plan.rows).items():
        sources[row] = old_moves.get(move) or old_moves.get(move[:1], NO_ROW)
    new = weights.rows[:, sources].astype(np.int32) - weights.rows[:, blanks]
    for half in range(2):
        new[:, BIAS + half] += weights.rows[:, np.array(into_bias, np.int64) + half].sum(axis=1)
    return Weights(plan.wiring, new.clip(-LARGEST, LARGEST).astype(np.int16), plan.names, weights.sharpness)


def _lanes(names: Mapping[str, Any]) -> Iterator[tuple[str, int | None, dict[Any, int]]]:
    """Each with its blank value, and its rows by value."""
    first = FIRST_INPUT
    for name, blank, values in names.get("lanes", ()):
        yield name, blank, {value: first + 2 * place for place, value in enumerate(values)} | {blank: NO_ROW}
        first += 2 * len(values)


def _moves(names: Mapping[str, Any], rows: int) -> dict[tuple[str, ...], int]:
    moves = names.get("moves", ())
    return {tuple(name): row for row, (_, *name) in enumerate(moves, rows - len(moves))}


def _nearest(rows: Mapping[Any, int], value: int | str | None) -> int:
    if value in rows or not isinstance(value, int):
        return rows.get(value, NO_ROW)
    return rows.get(
        min((each for each in rows if isinstance(each, int)), key=lambda each: abs(each - value), default=None), NO_ROW
    )
