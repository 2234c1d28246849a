"""Each player's own deck: the lists that a game declares, and those that an experiment deals in their place."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from evenhand_kernels.core.toolkit.chance import below

if TYPE_CHECKING:
    from evenhand_kernels.language.cards import Card

PAIRINGS = "evenhand_pairings"  # among the values of the options, where other decks are dealt than the listed ones


def as_listed(values: Mapping[str, Any]) -> dict[str, Any]:
    """The options alone, so that the listed decks are dealt."""
    return {name: value for name, value in values.items() if name != PAIRINGS}


class DeckList(tuple[Any, ...]):
    """A kind of card for each copy that a deck holds."""

    name: str

    def __new__(cls, kinds: Iterable["Card"] = (), name: str = "") -> Self:
        made = super().__new__(cls, kinds)
        made.name = name
        return made

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False)
class DeckLists:
    """The declaration. Each deck's counts are a column of the sheet's cells, and so are options."""

    sheet: Any
    names: tuple[str, ...]
    most_copies: int | Callable[[Any], int] | None


class Build(NamedTuple):
    name: str  # of the list that it is, or that it grew from
    cards: tuple[int, ...]  # by the numbers of their kinds


class Pairings(NamedTuple):
    """The decks that may be dealt."""

    builds: Sequence[Build]
    deals: Sequence[Sequence[int]] = ()  # each has a deck for each seat. Without any, each seat draws its own

    @classmethod
    def among(cls, values: Mapping[str, Any], listed: Sequence[Build]) -> "Pairings":
        given: Pairings = values.get(PAIRINGS) or cls(listed)
        return given

    @classmethod
    def from_json(cls, builds: Sequence[Any], deals: Sequence[Sequence[int]]) -> "Pairings":
        return cls(tuple(Build(name, tuple(cards)) for name, cards in builds), tuple(map(tuple, deals)))

    @property
    def pool(self) -> list[int]:
        """The kinds that some deck holds."""
        return sorted({card for build in self.builds for card in build.cards})

    def deal(self, luck: Any, players: int) -> Sequence[int]:
        if self.deals:
            return self.deals[below(luck, len(self.deals))]
        return [below(luck, len(self.builds)) for _ in range(players)]
