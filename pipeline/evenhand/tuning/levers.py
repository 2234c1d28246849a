"""The options that may be moved, and the values that each may take."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evenhand.analysis.blocks import Column
from evenhand.analysis.intervals import Floats
from evenhand.study.changes import read_range, read_vary
from evenhand.study.costs import columns_named
from evenhand.study.model import Variant
from evenhand_kernels.errors import InputError, suggestion
from evenhand_kernels.facade import ANY_NUMBER, Game, Option, Value, loosely


@dataclass(frozen=True)
class Lever:
    name: str
    values: Sequence[Value]  # numbers rise
    current: Value

    @cached_property
    def is_number(self) -> bool:
        return type(self.current) is int

    @property
    def nearest_place(self) -> int:
        if isinstance(self.values, range):
            return min(max(self.steps_above_lowest, 0), len(self.values) - 1)
        return int(self.change(np.arange(len(self.values))).argmin())

    @property
    def steps_above_lowest(self) -> int:
        assert isinstance(self.current, int) and isinstance(self.values, range)
        return self.current - self.values.start

    def change(self, places: Column) -> Floats:
        if self.is_number:
            return np.asarray(np.abs(self._numbers(places) - np.array(self.current)))
        return np.array([value != self.current for value in self.values], dtype=float).take(places)

    def features(self, places: Column) -> Floats:
        if not self.is_number:
            return np.asarray(np.eye(len(self.values))[places] / np.sqrt(2))
        # Going from 2 to 4 does more to most games than going from 22 to 24.
        stretched = np.arcsinh(self._numbers(np.append(places, [0, len(self.values) - 1])))
        return np.asarray((stretched[:-2, None] - stretched[-2]) / (stretched[-1] - stretched[-2] or 1))

    def _numbers(self, places: Column) -> Floats:
        numbers = places + self.values.start if isinstance(self.values, range) else np.array(self.values)[places]
        return np.asarray(numbers, dtype=float)


def options_named(pattern: str, game: Game) -> list[Option]:
    """One option, or with `deck.*` all of a group."""
    if pattern not in game.options and not pattern.endswith(".*"):
        with suppress(InputError):  # a whole column, by its name alone
            fields = columns_named(pattern, game)
            return [each for each in game.options.values() if each.field in fields and each.member is not None]
    if not pattern.endswith(".*"):
        if (option := game.option_named(pattern)).name == "players":
            raise InputError("The number of players is not a lever. Try each with --vary, as in --vary players=2,3.")
        return [option]
    group, members = pattern.removesuffix(".*"), [each for each in game.options.values() if each.member is not None]
    if not (found := [each for each in members if loosely(each.field) == loosely(group)]):
        hint = suggestion(group, (each.field for each in members))
        raise InputError(f"{game.about.title} has no group of options '{group}'. {hint}")
    return found


def read_levers(texts: Sequence[str], baseline: Variant) -> list[Lever]:
    """From `NAME=LOW..HIGH`, `NAME=A,B,C`, or a name alone for all that it can be. A later text overrides a group's."""
    if not texts:
        raise InputError("Tuning needs at least one --lever, such as NAME=LOW..HIGH or NAME=A,B.")
    levers: dict[str, Lever] = {}
    named: set[str] = set()
    for text in texts:
        pattern, *values = (part.strip() for part in text.rsplit("=", 1))
        options = options_named(pattern, baseline.game)
        for option in options:
            if len(options) == 1 and not pattern.endswith("*"):
                if option.name in named:
                    raise InputError(f"The lever {option.name} is given twice. Give it one range.")
                named.add(option.name)
            elif option.name in named:
                continue
            if not values and option.between == ANY_NUMBER and not option.takes and option.length is None:
                raise InputError(f"{option.name} has no range of its own, so give it one: {pattern}=LOW..HIGH.")
            allowed = _read_values(values[0], option, baseline.game) if values else all_values(option)
            levers[option.name] = Lever(option.name, allowed, baseline.options[option.name])
    return list(levers.values())


def read_kept(groups: Sequence[str], levers: Sequence[Lever], game: Game) -> list[list[int]]:
    """For each `--keep-total`, the places of its levers."""
    kept = {}
    for group in (each.strip().removesuffix(".*") for each in groups):
        members = {option.name for option in options_named(f"{group}.*", game)}
        places = [place for place, lever in enumerate(levers) if lever.name in members]
        ranges = [values for place in places if isinstance(values := levers[place].values, range)]
        if len(ranges) < max(2, len(places)):
            raise InputError(f"--keep-total {group} needs two or more levers in that group, each a range LOW..HIGH.")
        above_lowest = sum(levers[place].steps_above_lowest for place in places)
        if not 0 <= above_lowest <= sum(len(values) - 1 for values in ranges):
            least, most = sum(values[0] for values in ranges), sum(values[-1] for values in ranges)
            raise InputError(
                f"--keep-total {group} cannot be met: its levers now add up to {least + above_lowest}, "
                f"but their ranges allow only {least} to {most}. Widen them."
            )
        kept[loosely(group)] = places
    return list(kept.values())


def all_values(option: Option) -> Sequence[Value]:
    if option.length is not None:
        raise InputError(f"{option.name} is a list, so name the lists to choose from: {option.name}=[…],[…].")
    if option.takes:
        raise InputError(f"{option.name} takes {option.allowed}, so name the values to choose from: {option.name}=A,B.")
    if option.between:
        return range(option.between[0], option.between[1] + 1)
    return option.choices or (False, True)


def _read_values(text: str, option: Option, game: Game) -> Sequence[Value]:
    if span := read_range(text, option):
        return span
    values = read_vary({option.name: text}, game)[option.name]
    if option.between is None or option.length is not None or option.takes:
        return values
    numbers = sorted(value for value in values if isinstance(value, int))
    return range(numbers[0], numbers[-1] + 1) if numbers[-1] - numbers[0] < len(numbers) else numbers
