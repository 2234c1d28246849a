"""Cards, and the piles that they lie in."""

import copy
import functools
import itertools
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, Self, SupportsIndex, cast

from evenhand_kernels.core.mistakes import RulesMistake
from evenhand_kernels.core.toolkit.chance import shuffle
from evenhand_kernels.errors import suggestion
from evenhand_kernels.language.decks import DeckList
from evenhand_kernels.language.referee import Referee, current_referee
from evenhand_kernels.language.sets import FrozenSet

SeenBy = Literal["all", "owner", "nobody"]
SEEN_BY = ("all", "owner", "nobody")
MUTABLE = (list, dict, set, deque)

_serials = itertools.count(1)


class Words(FrozenSet):
    """A cell's keywords."""


class Card:
    """One printed card. The game's lists and sheets hold the kinds, and `fill` makes copies of those to play with."""

    name: str = ""
    copies: int = 1
    pile: "Pile" = None  # type: ignore[assignment]  # a kind lies in none
    _may_differ = False  # from its kind
    _serial = 0  # orders the copies of a kind within a set

    def __init__(self, **fields: Any) -> None:
        if taken := fields.keys() & {"kind", "pile"}:
            raise ValueError(f"A card's field cannot be called `{min(taken)}`, as that name has a use. Choose another.")
        vars(self).update(fields, _printed=frozenset(fields))

    @property
    def kind(self) -> Self:
        kind: Self = vars(self).get("_kind", self)
        return kind

    def move_to(self, pile: "Pile") -> None:
        """Put this card on top of a pile."""
        self._move(pile, under=False)

    def move_under(self, pile: "Pile") -> None:
        """Put this card at the bottom of a pile."""
        self._move(pile, under=True)

    def _move(self, pile: "Pile", under: bool) -> None:
        source, pile = self.pile, _a_pile(pile)
        place = next((n for n, card in enumerate(source or ()) if card is self), None)
        if place is None:
            raise RulesMistake(f"{self} lies in no pile, so it cannot be moved. `pile.put(card)` adds it to one.")
        del source[place]
        list.insert(pile, 0 if under else len(pile), self)
        vars(self)["pile"] = pile
        pile._referee.moved([self], source, pile, under)

    def _copy(self) -> Self:
        made = object.__new__(type(self))
        lists = blank_state(type(self))
        vars(made).update(lists, **vars(self))
        vars(made)["_may_differ"] = self._may_differ or bool(lists)
        vars(made).update(_kind=self.kind, pile=None, _serial=next(_serials))
        return made

    def _become(self, kind: "Card") -> None:
        """For an experiment. What play has set on it stays."""
        kept = {name: value for name, value in fields_of(self).items() if value != getattr(self.kind, name, self)}
        kept |= {"pile": self.pile, "_may_differ": True}
        vars(self).clear()
        vars(self).update(vars(kind._copy()), **kept)
        object.__setattr__(self, "__class__", type(kind))

    def __setattr__(self, name: str, value: Any) -> None:
        # Every game shares the kinds. All that is safe is for a game's `__init__` to work out a new field.
        is_fixed = name in vars(self).get("_printed", ()) or getattr(current_referee.get(None), "chance", None)
        if is_fixed and "_label" in vars(self) and self.kind is self:
            raise RulesMistake(f"This changes the kind of card {self}, and not one card. Change a card in a pile.")
        super().__setattr__(name, value)
        vars(self)["_may_differ"] = True
        if self.pile is not None:
            self.pile._referee.changed()

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __str__(self) -> str:
        return self.name or vars(self).get("_label") or " ".join(map(str, fields_of(self).values())) or "card"

    def __repr__(self) -> str:
        return f"<{self}>"


def fields_of(card: Card) -> dict[str, Any]:
    return {name: value for name, value in vars(card).items() if name[0] != "_" and name not in ("pile", "copies")}


def blank_state(card_class: type) -> dict[str, Any]:
    """Each card gets its own copy of a list, or of another thing that can change, that its class declares."""
    return {name: copy.deepcopy(value) for name, value in _declared_lists(card_class).items()}


@functools.lru_cache(maxsize=64)
def _declared_lists(card_class: type) -> dict[str, Any]:
    declared = (each for base in reversed(card_class.__mro__[:-2]) for each in vars(base).items())
    return {name: value for name, value in declared if value.__hash__ is None and name[0] != "_"}


def piles_in(value: Any) -> list["Pile"]:
    if isinstance(value, Pile):
        return [value]
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return [pile for each in inside for pile in piles_in(each)]


def likeness(option: Any) -> Any:
    """Options with the same likeness make one move. Two cards are alike if play has not set them apart."""
    if isinstance(option, Card):
        kind = option.kind
        if not option._may_differ:
            return id(kind), frozenset()
        changed = ((name, value) for name, value in fields_of(option).items() if value != getattr(kind, name, None))
        return id(kind), frozenset((name, value if value.__hash__ else likeness(value)) for name, value in changed)
    if isinstance(option, Pile):
        return id(option)
    if isinstance(option, list | tuple):
        return tuple(each if each.__hash__ and not isinstance(each, tuple) else likeness(each) for each in option)
    return option if option.__hash__ else _Equal(option)


@dataclass
class _Equal:
    """Makes a key of something that has no hash."""

    value: Any

    def __hash__(self) -> int:
        return 0


class Pile(list[Any]):
    """Cards in order, with the top one last. `seen_by` is "all", "owner" or "nobody"."""

    def __init__(self, seen_by: SeenBy = "all") -> None:
        check_seen_by(seen_by)
        self.seen_by = seen_by
        self._referee = cast(Referee, current_referee.get(None))  # a declared pile has none, and is only copied

    def put(self, card: Card) -> None:
        """Add a card that lies in no other pile, or a new copy of a kind."""
        self.insert(len(self), card)

    append = put

    def insert(self, place: SupportsIndex, card: Card) -> None:
        card = _checked(card)._copy() if _checked(card).kind is card else card
        super().insert(place, card)
        source, vars(card)["pile"] = card.pile, self
        self._referee.moved([card], source, self)

    def extend(self, cards: Iterable[Card]) -> None:
        for card in list(cards):
            self.put(card)

    def __iadd__(self, cards: Iterable[Card]) -> Self:  # type: ignore[override, misc]
        self.extend(cards)
        return self

    def __setitem__(self, place: Any, card: Any) -> None:
        if isinstance(place, slice):
            cards = list(map(_checked, card))
            super().__setitem__(place, cards)
            for each in cards:
                vars(each)["pile"] = self
            return
        card = _checked(card)._copy() if _checked(card).kind is card else card
        source, vars(card)["pile"] = card.pile, self
        super().__setitem__(place, card)
        if source is not self:
            self._referee.moved([card], source, self)

    def fill(self, kinds: Iterable[Card]) -> None:
        """Add all the copies of each of these kinds, or the cards of a deck."""
        if not isinstance(kinds, DeckList):
            kinds = [kind for kind in map(_checked, several(kinds)) for _ in range(kind.copies)]
        self._receive([kind._copy() for kind in kinds], None)

    def shuffle(self) -> None:
        cards = list(self)
        shuffle(self._referee.luck(), cards)  # type: ignore[arg-type]
        super().__setitem__(slice(None), cards)
        self._referee.happened("shuffle", self)

    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        super().sort(key=key, reverse=reverse)
        self._referee.happened("sort", self)

    def draw(self, source: "Pile", count: int = 1, refill: "Pile | None" = None) -> None:
        """Take cards from the top of `source`, while there are any. When it is empty, `refill` is shuffled into it."""
        _a_pile(source)
        while count > 0:
            if refill and not source:
                refill.move_all(source)
                source.shuffle()
            if not source:
                return
            self._referee.drawing(self, source, count)
            cards = [source.pop() for _ in range(1 if source is self else min(count, len(source)))]
            self._receive(cards, source)
            count -= len(cards)

    def move_all(self, pile: "Pile") -> None:
        """Move the cards one by one, the top one first."""
        _a_pile(pile).draw(self, len(self))

    def top(self, count: int) -> list[Any]:
        """The top cards, the topmost first. They stay where they are."""
        return self[: -count - 1 : -1]

    def count(self, kind: Card) -> int:
        return sum(card.kind is kind.kind for card in self)

    def _receive(self, cards: list[Card], source: "Pile | None") -> None:
        super().extend(cards)
        for card in cards:
            vars(card)["pile"] = self
        self._referee.moved(cards, source, self)

    def __deepcopy__(self, memo: object) -> Self:
        return type(self)(self.seen_by)

    def __getstate__(self) -> dict[str, Any]:
        """A declared pile goes to another process without the game that was last played in this one."""
        return vars(self) | {"_referee": None}


def check_seen_by(seen_by: str) -> None:
    if seen_by not in SEEN_BY:
        raise ValueError(f"seen_by cannot be '{seen_by}'. {suggestion(str(seen_by), SEEN_BY)}")


def several(things: Any) -> Any:
    if not hasattr(things, "__iter__"):
        raise RulesMistake(f"This needs a list, and {things!r} is not one. For one thing, put it in `[...]`.")
    return things


def _a_pile(pile: Any) -> Pile:
    if not isinstance(pile, Pile):
        raise RulesMistake(f"Cards move only between piles, and {pile!r} is not one.")
    return pile


def _checked(card: Any) -> Card:
    if not isinstance(card, Card):
        raise RulesMistake(f"A pile holds only cards, and {card!r} is not one. Keep other things in a list.")
    return card
