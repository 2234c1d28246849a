"""The keywords of the notebook's functions, and the kind of value that each takes."""

import os
import reprlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypedDict, get_args, get_type_hints

from pydantic import BeforeValidator, SkipValidation, StrictStr, TypeAdapter, ValidationError

from evenhand.sheets.files import blaming
from evenhand.study.nesting import check_depth
from evenhand_kernels.errors import InputError, suggestion


def _path_text(given: object) -> object:
    path = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(path, str) or "\0" in path:
        raise ValueError
    return path


def _listed(given: object) -> object:
    return [given] if isinstance(given, str | os.PathLike) else given


def _not_text(given: object) -> object:
    if isinstance(given, str | bytes):
        raise ValueError
    return given


Texts = Annotated[StrictStr | list[StrictStr] | tuple[StrictStr, ...], BeforeValidator(_listed)]
File = Annotated[str | Path, BeforeValidator(_path_text)]
Target = Annotated[File, "a game's id, or the path of a study, a game or a report's folder"]


class Settings(TypedDict, total=False):
    """Each means what the flag of that name does. Those that a study file has too are checked with its keys."""

    set: Annotated[Mapping[Any, object] | Texts, 'a dict of options and their values, such as {"players": 3}']
    vary: Annotated[Mapping[Any, object] | Texts, 'a dict of options and lists of values, such as {"players": [2, 3]}']
    deck: Annotated[File | list[File], BeforeValidator(_listed), "the path of a deck sheet, or a list of them"]
    count_column: Annotated[StrictStr, "a column's heading or letter"]
    name_column: Annotated[StrictStr, "a column's heading or letter"]
    sheet: Annotated[Texts, "the name of a workbook's sheet, or a list of them"]
    bots: Annotated[Texts, 'a line-up such as "heuristic,random", or a list of them']
    games: SkipValidation[int]
    precision: SkipValidation[float]
    seed: SkipValidation[int]
    tolerance: SkipValidation[float]
    target_win_rate: SkipValidation[float]
    cost: Annotated[Texts, "a column's heading, or a list of them"]
    pair: Annotated[Texts, 'two cards such as "Smithy,Village", or a list of such pairs']
    playtests: Annotated[File, "the path of a sheet of real results"]
    playtest_column: Annotated[
        Mapping[StrictStr, StrictStr] | Texts, 'a dict of headings and their meanings, such as {"Time": "Minutes"}'
    ]
    workers: Annotated[int, BeforeValidator(_not_text), "a whole number"]
    scheduler: Annotated[StrictStr, 'an address such as "tcp://192.0.2.1:8786"']
    data: Annotated[File, "the path of a folder"]


def checked_target(target: object) -> Any:
    return _checked("The target", target, Target)


def checked_settings(settings: Mapping[str, object]) -> dict[str, Any]:
    """None stands for the default."""
    kinds = get_type_hints(Settings, include_extras=True)
    if unknown := [name for name in settings if name not in kinds]:
        raise InputError(f"There is no setting '{unknown[0]}'. {suggestion(unknown[0], kinds)}")
    return {name: _checked(name, given, kinds[name]) for name, given in settings.items() if given is not None}


def _checked(name: str, given: object, kind: Any) -> Any:
    with blaming(name):
        check_depth(given)
    try:
        return TypeAdapter(kind).validate_python(given)
    except ValidationError:
        raise InputError(f"{name} cannot be {reprlib.repr(given)}: it takes {get_args(kind)[-1]}.") from None
