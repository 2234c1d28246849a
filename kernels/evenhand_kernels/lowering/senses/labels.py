"""Names for a game's words, cards, players and numbers, which stay the same when the sheet or an option changes."""

from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from typing import Any

from evenhand_kernels.core.senses import Label
from evenhand_kernels.language.cards import Card, fields_of
from evenhand_kernels.lowering.image import Image
from evenhand_kernels.lowering.runtime import view
from evenhand_kernels.lowering.runtime.view import LEAST_COORDINATE, LEAST_NUMBER, SQUARES_A_SIDE

NONE, UNSEEN = Label("None"), Label("an unseen card")
NUMBERS = 128  # that can be keys
SMALL = 20  # a larger number in a column has only its amount as a trait


class Labels:
    def __init__(self, image: Image) -> None:
        self._image = image
        self.rooms = {
            view.BY_WORD: len(image.words),
            view.BY_PLAYER: len(image.players),
            view.BY_CARD: 1 + len(image.kinds),
            view.BY_NUMBER: NUMBERS,
            view.BY_SQUARE: SQUARES_A_SIDE**2,
        }

    @cached_property
    def by(self) -> dict[int, list[Label]]:
        """For each way of numbering values, the label of each number."""
        coordinates = range(LEAST_COORDINATE, LEAST_COORDINATE + SQUARES_A_SIDE)
        names = self._image.layout.definition.card_names
        return {
            view.BY_WORD: [Label(name_of(word)) for word in self._image.words],
            view.BY_PLAYER: [Label(f"+{onward}") for onward in range(len(self._image.players))],
            view.BY_CARD: [UNSEEN, *map(_of_card, names, self._image.kinds)],
            view.BY_NUMBER: [of_number(LEAST_NUMBER + each) for each in range(NUMBERS)],
            view.BY_SQUARE: [Label(f"({row}, {column})") for row in coordinates for column in coordinates],
        }


def name_of(value: Any) -> str:
    """A word is quoted, so that it cannot be taken for a card, a number or None."""
    if isinstance(value, tuple):
        return f"({', '.join(map(name_of, value))})"
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    return repr(value) if isinstance(value, str) else str(value)


def of_number(number: float) -> Label:
    return Label(str(number), {"amount": _amount(number)})


def _amount(number: float) -> float:
    """Between -1 and 1, whatever other numbers there are."""
    return number / (abs(number) + 6)


def _of_card(name: str, kind: Card) -> Label:
    traits = {f"a {type(kind).__name__}": 1.0}
    for column, value in fields_of(kind).items():
        traits |= _traits(column, value) if column != "name" else ()
    return Label(name, traits)


def _traits(column: str, value: Any) -> Iterator[tuple[str, float]]:
    """0, False and an empty cell have none, as most cards would share it."""
    if isinstance(value, set | frozenset | list | tuple):
        for each in sorted(value, key=name_of):
            yield from _traits(column, each) if isinstance(each, str | int | Enum) else ()
    elif isinstance(value, str | bool | Enum) and value:
        yield f"{column} = {name_of(value)}", 1.0
    elif isinstance(value, int | float) and 0 < abs(value) < float("inf"):
        yield column, _amount(value)
        if isinstance(value, int) and abs(value) <= SMALL:
            yield f"{column} = {value}", 1.0
