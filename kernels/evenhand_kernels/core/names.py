"""Numbered names: end reasons, roles, choices and the like."""

from collections.abc import Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any

from evenhand_kernels.errors import suggestion


class Names(ModuleType):  # Numba takes a module's attributes as constants
    """Names numbered from 0, in order. With `Suit = Names("clubs", "hearts")`, `Suit.hearts` is 1.

    A keyword gives a name some words for the report: `Names(deck="the deck ran out")`. Outside a rule, `Suit[1]` is
    `"hearts"`, and `len(Suit)` and `for name in Suit` work.
    """

    def __init__(self, /, *names: str, **described: str) -> None:
        self._words = {name: name.replace("_", " ") for name in names} | described
        if len(self._words) < len(names) + len(described):
            raise ValueError(f"Names({', '.join([*names, *described])}) holds a name twice.")
        super().__init__(f"Names({', '.join(self._words)})")
        vars(self).update({name: number for number, name in enumerate(self._words)})

    def __len__(self) -> int:
        return len(self._words)

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __getitem__(self, number: int) -> str:
        if not 0 <= number < len(self):
            raise IndexError(f"{self!r} has no name numbered {number}")
        return list(self._words)[number]

    def __repr__(self) -> str:
        return self.__name__

    def __reduce__(self) -> tuple[Any, ...]:
        return Names, (), vars(self)

    def __getattr__(self, name: str) -> int:
        if not TYPE_CHECKING and name.startswith("_"):
            raise AttributeError(name)
        raise AttributeError(f"{self!r} has no '{name}'. {suggestion(name, self)}")


def words_of(names: Names) -> dict[str, str]:
    """Each name's words for a report."""
    return dict(names._words)
