"""The one decorator that a game's author meets."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from evenhand_kernels.core.wording import without_wording

KERNELS = Path(__file__).parents[1]

Rule = Callable[..., Any]
Function = TypeVar("Function", bound=Rule)

_sources: dict[str, bytes] = {}


def rule(function: Function) -> Function:
    """Mark a function as part of the rules, to be compiled when games are played. It stays callable as plain Python."""
    # Taken now, so that it describes the code that was loaded even if the file is edited while we run.
    path = Path(function.__code__.co_filename)
    source = _text_of(path)
    vars(function)["source_digest"] = _digest(path, source)
    vars(function)["text_digest"] = text = hashlib.sha256(source).hexdigest()
    _sources[text] = source
    return function


def is_rule(value: object) -> bool:
    return callable(value) and "source_digest" in getattr(value, "__dict__", ())


def source_of(function: Rule) -> bytes:
    """The text of a rule's file, as it was loaded. Empty if that was in another process."""
    return _sources.get(vars(function).get("text_digest", ""), b"")


def source_digest(path: Path) -> str:
    return _digest(path, _text_of(path))


def is_machinery(path: Path) -> bool:
    """Whether a file is part of evenhand, and not of a game."""
    return path.is_relative_to(KERNELS) and not path.is_relative_to(KERNELS / "games")


def _digest(path: Path, source: bytes) -> str:
    """Parsing all the machinery would slow every start, and designers do not edit it."""
    return hashlib.sha256(source if is_machinery(path) else without_wording(source)).hexdigest()


def _text_of(path: Path) -> bytes:
    """The same on every system: line endings do not count."""
    return b"\n".join(path.read_bytes().splitlines())
