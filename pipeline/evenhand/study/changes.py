"""Reads options as they are given in a study, on the command line or from a notebook."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

from evenhand.study.schema import StudyKeys
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import Game, Option, Value, written

Given: TypeAlias = Iterable[str] | Mapping[str, object]  # "NAME=VALUE" texts, or values by name

MOST_VARIANTS = 5_000


def read_set(given: Given, game: Game) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for option, typed in _options(given, game, "NAME=VALUE"):
        value = option.read(typed)
        if values.setdefault(option.name, value) != value:
            raise InputError(f"{option.name} is set twice, to {written(values[option.name])} and to {written(value)}.")
    return values


def read_vary(given: Given, game: Game) -> dict[str, list[Value]]:
    axes: dict[str, list[Value]] = {}
    for option, typed in _options(given, game, "NAME=A,B,C"):
        if option.name in axes:
            raise InputError(f"{option.name} is varied twice. Give all its values in one list.")
        if not isinstance(typed, Iterable) or getattr(typed, "ndim", None) == 0:
            raise InputError(f"{option.name} needs a list of values to be varied, such as [{written(typed)}].")
        values: dict[str, Value] = {}
        for each in (read_range(typed, option) or _split(typed)) if isinstance(typed, str) else typed:
            value = option.read(each)
            values[written(value)] = value
            check_size(len(values))
        if not values:
            raise InputError(f"{option.name} needs at least one value to be varied.")
        axes[option.name] = list(values.values())
    return axes


def read_range(text: str, option: Option) -> range | None:
    """The numbers of `LOW..HIGH`, if the text is such a range."""
    if option.takes is float and ".." in text:
        raise InputError(f"{option.name} takes fractions, so name each value in place of a range: {option.name}=A,B,C.")
    if option.between is None or option.length is not None or option.takes:
        return None
    if dashed := re.fullmatch(r"(\d+) *(?:[-–:]|to) *(\d+)", text):
        wanted = f"{option.name}={dashed[1]}..{dashed[2]}"
        raise InputError(f"Write a range with two dots, as in {wanted}, or each value, with commas between.")
    if ".." not in text:
        return None
    low, high = (option.read(end.strip()) for end in text.split("..", 1))
    assert isinstance(low, int) and isinstance(high, int)
    if low > high:
        raise InputError(f"The range of {option.name} runs backwards. Write {option.name}={high}..{low}.")
    return range(low, high + 1)


def check_size(variants: int) -> None:
    if variants > MOST_VARIANTS:
        raise InputError(f"That makes at least {variants:,} variants, and the limit is {MOST_VARIANTS:,}. Vary less.")


def _options(given: Given, game: Game, form: str) -> Iterator[tuple[Option, object]]:
    for name, typed in _pairs(given, form):
        if name in StudyKeys.model_fields and name not in game.options:
            raise InputError(f"'{name}' is not an option of the game. In a study, it goes above the first [table].")
        yield game.option_named(name), typed


def _pairs(given: Given, form: str) -> Iterator[tuple[str, object]]:
    if isinstance(given, Mapping):
        for name, typed in given.items():
            if isinstance(typed, Mapping) and typed:
                yield from ((f"{name}.{member}", value) for member, value in _pairs(typed, form))
            else:
                yield str(name), typed
        return
    for text in [given] if isinstance(given, str) else given:
        name, _, typed = str(text).rpartition("=")  # a card's name may hold an equals sign, and a value cannot
        if not name.strip():
            raise InputError(f"Write '{text}' as {form}.")
        yield name.strip(), typed.strip()


def _split(text: str) -> Iterator[str]:
    """The parts between those commas that are outside brackets."""
    depth = start = 0
    for place, letter in enumerate(text):
        depth += (letter == "[") - (letter == "]")
        if letter == "," and depth == 0:
            yield text[start:place].strip()
            start = place + 1
    yield text[start:].strip()
