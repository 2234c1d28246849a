"""What stands to the right of `=` in a game's classes."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn, TypeVar

from evenhand_kernels.core import options
from evenhand_kernels.core.options import ANY_NUMBER, Option

Method = TypeVar("Method", bound=Callable[..., Any])


@dataclass(frozen=True)
class Seats:
    player_class: type
    option: Option


@dataclass(frozen=True)
class Setting:
    """One option, or a group of them."""

    options: tuple[Option, ...]
    in_tuples: bool = False  # the rules read its numbers as a tuple, or each row as one
    in_words: bool = False  # the rules read its text as a list of words

    def value_from(self, values: Sequence[Any]) -> Any:
        """What the rules read, given a value for each of the options."""
        if all(each.member is not None for each in self.options):
            return {each.member: value for each, value in zip(self.options, values, strict=True)}
        if self.in_words:
            return (tuple if self.in_tuples else list)(filter(None, map(str.strip, values[0].split(","))))
        if self.in_tuples:
            return list(map(tuple, values[0])) if self.options[0].rows else tuple(values[0])
        return copy.deepcopy(values[0])

    def _used_too_soon(self, *others: object) -> NoReturn:
        raise ValueError("An option has no value until a game starts. Use it, as `self.NAME`, in `__init__` or `play`.")

    __index__ = __bool__ = __iter__ = __getitem__ = __lt__ = __gt__ = _used_too_soon
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __floordiv__ = _used_too_soon


@dataclass(frozen=True)
class Counter:
    words: str


@dataclass(frozen=True)
class Secret:
    values: list[Any]
    start: Any

    def allows(self, value: Any) -> bool:
        """Search could not hide any other value, as it deals a secret afresh from these."""
        if value is None or value == self.start or getattr(value, "kind", value) in self.values:
            return True
        blanks = self.start if isinstance(self.start, list | tuple) else ()
        return isinstance(value, list | tuple) and all(each in blanks or self.allows(each) for each in value)


def seats(kind: type, default: int, between: tuple[int, int] | None = None) -> Any:
    """Declare the game's `players`: their class, how many there usually are, and how many there may be."""
    return Seats(kind, Option("Seats at the table", default, between or (default, default), field="players"))


def option(default: Any, words: str, between: Any = None, *, choices: Sequence[str] = ()) -> Any:
    """Declare something to vary. The rules read it as a plain value, and changing it compiles nothing.

    It may be a number, a switch, a word (one of `choices`), a list of words or of whole numbers, rows of whole
    numbers, a dict of numbers, switches or words, or a function from the number of players to a whole number.
    """
    if isinstance(default, str):
        if choices and default not in choices:
            raise ValueError(f"The option's default, '{default}', is not among its choices.")
        return Setting((Option(words, default, choices=tuple(choices), takes=None if choices else str),))
    if (
        isinstance(default, list | tuple)
        and default
        and all(isinstance(each, str) and "," not in each for each in default)
    ):
        return Setting((Option(words, ", ".join(default), takes=str),), isinstance(default, tuple), in_words=True)
    if isinstance(default, Mapping) and not _is_whole_numbers(default) and all(map(_is_plain, default.items())):
        has_fractions = any(isinstance(each, float) for each in default.values())
        values = (float(each) if has_fractions and type(each) is int else each for each in default.values())
        members = [option(each, words, between).options[0] for each in values]
        return Setting(
            tuple(
                replace(each, member=name, place=place)
                for place, (name, each) in enumerate(zip(default, members, strict=True))
            )
        )
    if not (callable(default) or isinstance(default, float) or _is_whole_numbers(default)):
        raise ValueError(
            f"An option cannot be {default!r}. It is a number, a switch, a word, or a list or a dict of one of those."
        )
    if isinstance(default, float):
        return Setting((Option(words, default, between or ANY_NUMBER, takes=float),))
    rows = (1, max(100, len(default))) if isinstance(default, list | tuple) else None
    made = options.option(default, words, between=between or ANY_NUMBER, rows=rows).options
    return Setting(made, in_tuples=isinstance(default[0] if made and made[0].rows else default, tuple))


def _is_plain(member: tuple[object, object]) -> bool:
    return isinstance(member[0], str) and isinstance(member[1], int | float | str)


def _is_whole_numbers(value: Any) -> bool:
    if isinstance(value, Mapping):
        return all(callable(each) or _is_whole_numbers(each) for each in value.values())
    return all(map(_is_whole_numbers, value)) if isinstance(value, list | tuple) else hasattr(value, "__index__")


def counter(words: str) -> Any:
    """Declare a number that starts at 0, and is stored with each game and shown in the report."""
    return Counter(words)


def secret(values: Iterable[Any], start: Any = None) -> Any:
    """Declare a field that only its player can see, or nobody if it is the game's. It holds `values`."""
    if not (listed := sorted(values) if isinstance(values, set | frozenset) else list(values)):
        raise ValueError("A secret needs the values that it may hold, as in `secret(range(6))`.")
    if isinstance(start, dict | set):
        raise ValueError("A secret holds one of its values, or a list of them. Declare one secret for each count.")
    return Secret(listed, start)


def strategy(method: Method) -> Method:
    """Make a bot of a method `(self, player, verb, option)` that rates an option. The bot takes the best."""
    vars(method)["is_strategy"] = True
    return method


def declared(owner: type, kind: type[Method] | Any) -> dict[str, Any]:
    """The declarations of one kind in a class and its bases, by name."""
    every = {name: value for base in reversed(owner.__mro__) for name, value in vars(base).items()}
    return {name: value for name, value in every.items() if isinstance(value, kind)}
