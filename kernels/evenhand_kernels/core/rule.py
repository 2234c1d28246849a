"""The one decorator that a game's author meets."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

Rule = Callable[..., Any]
Function = TypeVar("Function", bound=Rule)

_sources: dict[str, bytes] = {}


def rule(function: Function) -> Function:
    """Mark a function as part of the rules, to be compiled when games are played. It stays callable as plain Python."""
    # Taken now, so that it describes the code that was loaded even if the file is edited while we run.
    source = _text_of(Path(function.__code__.co_filename))
    vars(function)["source_digest"] = digest = hashlib.sha256(source).hexdigest()
    _sources[digest] = source
    return function


def is_rule(value: object) -> bool:
    return callable(value) and "source_digest" in getattr(value, "__dict__", ())


def source_of(function: Rule) -> bytes:
    """The text of a rule's file, as it was loaded. Empty if that was in another process."""
    return _sources.get(vars(function)["source_digest"], b"")


def source_digest(path: Path) -> str:
    return hashlib.sha256(_text_of(path)).hexdigest()


def _text_of(path: Path) -> bytes:
    """The same on every system: line endings do not count."""
    return b"\n".join(path.read_bytes().splitlines())
