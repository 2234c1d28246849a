"""A game's options: how its author declares them, and how a value given for one is checked."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from evenhand_kernels.core.contract import MAX_CARDS
from evenhand_kernels.core.names import Names
from evenhand_kernels.core.records import Declaration
from evenhand_kernels.errors import InputError, suggestion

Value: TypeAlias = bool | int | float | str | list[int] | list[list[int]]
ANY_NUMBER = (-1_000_000_000, 1_000_000_000)  # the range of an option that states none
SWITCH_WORDS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
# A dash is a sign in `Wind -1`, `-X` and `A-`. In `two-handed` and `level-1` it only joins words.
MINUS_SIGN = re.compile(r"^-|-$|(?<![^\W_])-(?=\.?\d|x(?![^\W_]))")


@dataclass(frozen=True)
class Option:
    """One setting: a number, a switch, a choice, a list of numbers, or rows of numbers."""

    help: str
    default: Value | Callable[[int], int]  # a function takes the number of players
    between: tuple[int, int] | None = None  # None for a switch or a choice
    choices: tuple[str, ...] = ()
    length: int | None = None  # of a list, or of each row
    rows: tuple[int, int] | None = None
    field: str = ""
    member: str | None = None  # `lion` in `deck.lion`
    place: int | None = None  # that member's place in its group
    takes: type | None = None  # `float` for fractions too, or `str` for any words

    @property
    def name(self) -> str:
        return self.field if self.member is None else f"{self.field}.{self.member}"

    @property
    def allowed(self) -> str:
        """The values that it takes, in words."""
        if self.takes is str:
            return "any words"
        if self.between is None:
            return f"one of {', '.join(self.choices)}" if self.choices else "true or false"
        low, high = self.between
        within = f" from {low} to {high}" * (self.between != ANY_NUMBER)
        if self.length is None:
            return f"only {low}" if low == high else f"a {'number' if self.takes else 'whole number'}{within}"
        numbers = f"{self.length} whole numbers{within}"
        return (
            f"a list of {self.rows[0]} to {self.rows[1]} rows, each of {numbers}"
            if self.rows
            else f"a list of {numbers}"
        )

    def default_for(self, players: int) -> Value:
        return self.default(players) if callable(self.default) else self.default

    def read(self, given: object) -> Value:
        """The value that `given` means, be it a Python value or text as typed."""
        try:
            return self._read(given)
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            hint = suggestion(str(given), self.choices) if self.choices else ""
            hint = f" {hint}" if hint.startswith("Did") else ""
            shown = str(given).lower() if isinstance(given, bool) else given
            raise InputError(f"{self.name} cannot be '{shown}': it takes {self.allowed}.{hint}") from None

    def _read(self, given: Any) -> Value:
        if self.takes is str:
            return str(given)
        if self.takes is float and self.between:
            if isinstance(given, bool) or not self.between[0] <= (number := float(given)) <= self.between[1]:
                raise ValueError
            return number
        if self.choices:
            alike = [choice for choice in self.choices if loosely(choice) == loosely(str(given))]
            (meant,) = [choice for choice in alike if choice == str(given)] or alike
            return meant
        if self.between is None:
            return SWITCH_WORDS[loosely(str(given))]
        if self.length is None:
            return self._number(given)
        given = json.loads(given) if isinstance(given, str) else given
        if self.rows is None:
            return self._row(given)
        if not self.rows[0] <= len(given) <= self.rows[1]:
            raise ValueError
        return [self._row(row) for row in given]

    def _row(self, given: Any) -> list[int]:
        if isinstance(given, str | Mapping) or len(given) != self.length:
            raise ValueError
        return [self._number(each) for each in given]

    def _number(self, given: Any) -> int:
        assert self.between is not None
        number = float(given.replace("−", "-") if isinstance(given, str) else given)
        if isinstance(given, bool) or number != int(number) or not self.between[0] <= number <= self.between[1]:
            raise ValueError
        return int(number)


@dataclass(frozen=True)
class OptionField(Declaration):
    """A field of the rules that holds one option, or a group of them."""

    options: tuple[Option, ...]


@dataclass(frozen=True)
class CardColumn(Declaration):
    """A field of the rules that holds an option for each card of the game's sheet."""

    option: Option


def option(
    default: int | Names | Sequence[int] | Sequence[Sequence[int]] | Mapping[str, int] | Callable[[int], int],
    help: str,
    *,
    between: tuple[int, int] | Mapping[str, tuple[int, int]] | None = None,
    rows: tuple[int, int] | None = None,
) -> Any:
    """Declare a field of the rules as an option. Its default says what kind it is.

    A number, or a function from the number of players to one; `True` or `False`; `Names`, a choice of which the first
    is the default; a list of numbers; a list of rows, whose number may be anywhere within `rows` and is put in the
    field `NAME_rows`; or a dict, a group such as `deck.lion`. Numbers need `between=(lowest, highest)`; a group may
    have a dict of those.
    """
    if isinstance(default, Mapping):
        ranges = between if isinstance(between, Mapping) else dict.fromkeys(default, between)
        group = [_single(each, help, ranges.get(name)) for name, each in default.items()]
        named = (replace(each, member=name, place=n) for n, (name, each) in enumerate(zip(default, group, strict=True)))
        return OptionField((len(group),), tuple(named))
    if isinstance(between, Mapping):
        raise TypeError(f"The option '{help}' is not a group, so it has one range: between=(lowest, highest).")
    if isinstance(default, list | tuple):
        listed = _single(np.array(default).tolist(), help, between)
        shape = np.shape(default)
        rows = (rows or (shape[0], shape[0])) if len(shape) == 2 else None
        return OptionField((rows[1], shape[1]) if rows else shape, (replace(listed, length=shape[-1], rows=rows),))
    return OptionField(None, (_single(default, help, between),))


def card_column(help: str, *, between: tuple[int, int] | None = None, choices: Names | None = None) -> Any:
    """Declare a field of the rules as a column of the game's sheet, indexed by card. The field `deck` holds the counts.

    A number column needs `between`. A text column needs `choices`. A blank cell is 0, or the first choice.
    """
    return CardColumn((MAX_CARDS,), _single(0 if choices is None else choices, help, between))


def players_in(values: Mapping[str, Value]) -> int:
    players = values["players"]
    assert isinstance(players, int)
    return players


def loosely(name: str) -> str:
    """A name without the differences that typing brings: case, and spaces or hyphens for underscores. A minus stays."""
    signed = MINUS_SIGN.sub("−", re.sub("[−–]", "-", name.casefold().replace("_", " ").strip()))
    return "_".join(signed.replace("-", " ").split()).replace("−", "-")


def written(value: object) -> str:
    """A value as it is typed after `--set`."""
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), default=str)


def assignments(options: Mapping[str, Value]) -> list[str]:
    return [f"{name}={written(value)}" for name, value in options.items()]


def _single(default: Any, help: str, between: tuple[int, int] | None) -> Option:
    if isinstance(default, Names):
        return Option(help, default[0], choices=tuple(default))
    if isinstance(default, bool):
        return Option(help, default)
    if isinstance(default, str | float):
        raise TypeError(f"An option cannot be {default!r}. Use a whole number, True or False, or Names for a choice.")
    if between is None:
        raise TypeError(f"The option '{help}' needs its range: between=(lowest, highest).")
    return Option(help, default, between)
