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
from evenhand_kernels.core.vectors import BLOCK, WIDTH

LEARNERS = 8
PRECISION = 10  # bits after the point
ONE = 1 << PRECISION
LIMIT = 4 * ONE - 1  # of each sum, so that their product fits
NO_ROW, BIAS, CRITIC, FIRST_INPUT = 0, 2, 4, 6  # places among the rows; the critic's foretells the result
ROLE_PLACE, PHASE_PLACE, BLOCKS, GUARDS, KEY_MASK, VIEWS = range(6)  # the columns of `Wiring.seats`
DROPPED, LOW, POWER, TOP, FIRST, BLANK, SALT, SLOT = range(8)  # the columns of `Wiring.slots`, and their number
ADVISED = -(1 << 62)  # one more part of the move that the game's heuristic would make
BIT, BYTE, WHOLE = 0, 3, 6  # the widths of lanes, as powers of 2


class Wiring(NamedTuple):
    """Which rows go with which position and move.

    Each word that a seat looks at has a slot: first those of the blocks, and then the guarded ones. A word loses its
    DROPPED low bits, is raised to LOW, and is cut into lanes of 2 ** POWER bits. A lane's value is at most TOP, and
    the first lane's value 0 lies at FIRST in `inputs`. A word that is BLANK has no rows. In the hash of a whole view,
    each word is multiplied by its SALT.
    """

    seats: Ints  # by seat: the places of the two words that choose among a move's rows, and the sizes of the rest
    blocks: Ints  # by seat and block: where it starts in the state, and the set of its words that are looked at
    guards: Ints  # by seat and word: its place; the place, shift and mask of a lane; and the values that reveal it
    slots: Ints  # by seat and slot
    inputs: NDArray[np.int32]  # the first of each value's two rows
    moves: Ints  # a hash table of the key of each part of a move and each familiar view, and its row

    def fits_in(self, words: int) -> bool:
        """Whether it points only within its own tables, and within a state of so many words."""
        seats, (_, low, power, top, first, *_) = self.seats, np.moveaxis(self.slots, 2, 0).astype(object)
        least, most = np.where(power == WHOLE, low, 0), (64 >> power % 7) * (top + 1) - 1
        ranges = [
            (seats[:, :BLOCKS], -1, words - 1),
            (seats[:, BLOCKS], 0, self.blocks.shape[1]),
            (seats[:, GUARDS], 0, self.guards.shape[1]),
            (seats[:, BLOCKS] * BLOCK + seats[:, GUARDS], 0, self.slots.shape[1]),
            (seats[:, KEY_MASK], 0, len(self.moves) - 1),
            (self.blocks[..., 0], 0, words - BLOCK),
            (self.blocks[..., 1], 0, (1 << BLOCK) - 1),
            (self.guards[..., :2], 0, words - 1),
            (power, BIT, WHOLE),
            (np.stack([first + least, first + most, top - least]), 0, len(self.inputs) - 1),
        ]
        return all(bool(((low <= each) & (each <= high)).all()) for each, low, high in ranges)


@dataclass(frozen=True, eq=False)
class Weights:
    wiring: Wiring
    rows: NDArray[np.int16]  # by learner, row and place in the row
    names: Mapping[str, Any]  # what the rows stand for, by which they are carried to another variant
    sharpness: int = 1  # ratings are multiplied by this, which makes the best move likelier

    def fits_in(self, words: int) -> bool:
        """This must hold before compiled play, which does not check its look-ups, and takes NO_ROW to be zeros."""
        rows = np.concatenate([self.wiring.inputs + 1, self.wiring.moves[:, 1]])
        are_there = bool(((rows >= 0) & (rows < self.rows.shape[1])).all())
        return self.wiring.fits_in(words) and are_there and not self.rows[:, NO_ROW:BIAS].any()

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
        np.array([[-1, -1, 0, 0, 0, 0]] * MAX_SEATS, np.int64),
        np.zeros((MAX_SEATS, 0, 2), np.int64),
        np.zeros((MAX_SEATS, 0, 5), np.int64),
        np.zeros((MAX_SEATS, 0, SLOT), np.int64),
        np.zeros(1, np.int32),
        np.zeros((1, 2), np.int64),
    ),
    np.zeros((LEARNERS, FIRST_INPUT, WIDTH), np.int16),
    {},
)
