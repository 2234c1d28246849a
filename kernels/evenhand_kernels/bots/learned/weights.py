"""What the learners have learnt: a small network each, in whole numbers, so that every machine plays them alike.

Each value of each thing that a seat sees has two rows of weights, and the rows in view are added up. The first sum,
where it is positive, times the second, is the bot's picture of the position. Each part of a move has a row too, and a
move's rating is the dot product of its rows with that picture.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand_kernels.core.contract import MAX_SEATS
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.vectors import WIDTH

LEARNERS = 8
PRECISION = 10  # bits after the point
ONE = 1 << PRECISION
LIMIT = 4 * ONE - 1  # of each sum, so that their product fits
NO_ROW, BIAS, CRITIC, FIRST_INPUT = 0, 2, 4, 6  # places among the rows; the critic's foretells the result
ROLE_PLACE, PHASE_PLACE, WORDS, GUARDS, KEY_MASK = range(5)  # the columns of `Wiring.seats`


class Wiring(NamedTuple):
    """Which rows go with which position and move. A word is cut into lanes, of 1, 8 or 64 bits, each with a value."""

    seats: Ints  # by seat: the places of the two words that choose among a move's rows, and the sizes of the rest
    places: Ints  # by seat and word: where it lies in the state
    guards: Ints  # by seat, for the first words: the place, shift and mask of a lane, and the values that reveal them
    words: Ints  # by word: low bits to drop, its lanes' width as a power of 2, its first lane, and a value with no rows
    lanes: Ints  # by lane: its least and greatest value, and where its value 0 would lie in `inputs`
    inputs: NDArray[np.int32]  # by seat and value: the first of its two rows
    moves: Ints  # a hash table of each move part's key, and its row


@dataclass(frozen=True, eq=False)
class Weights:
    wiring: Wiring
    rows: NDArray[np.int16]  # by learner, row and place in the row
    names: Mapping[str, Any]  # what the rows stand for, by which they are carried to another variant
    sharpness: int = 1  # ratings are multiplied by this, which makes the best move likelier

    def of_learner(self, learner: int) -> "Weights":
        return replace(self, rows=self.rows[learner : learner + 1])

    @cached_property
    def digest(self) -> str:
        """Of all that decides its play."""
        found = hashlib.sha256(str(self.sharpness).encode())
        for each in (*self.wiring, self.rows):
            found.update(str(each.shape).encode() + each.astype(each.dtype.newbyteorder("<")).tobytes())
        return found.hexdigest()[:32]


# It sees nothing, and so plays at random.
UNTAUGHT = Weights(
    Wiring(
        np.array([[-1, -1, 0, 0, 0]] * MAX_SEATS, np.int64),
        np.zeros((MAX_SEATS, 0), np.int64),
        np.zeros((MAX_SEATS, 0, 4), np.int64),
        np.zeros((0, 4), np.int64),
        np.zeros((0, 3), np.int64),
        np.zeros((MAX_SEATS, 0), np.int32),
        np.zeros((1, 2), np.int64),
    ),
    np.zeros((LEARNERS, FIRST_INPUT, WIDTH), np.int16),
    {},
)
