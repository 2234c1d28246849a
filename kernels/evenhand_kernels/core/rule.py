"""The one decorator that a game's author meets."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

Rule = Callable[..., Any]
Function = TypeVar("Function", bound=Rule)


def rule(function: Function) -> Function:
    """Mark a function as part of the rules, to be compiled when games are played. It stays callable as plain Python."""
    # Taken now, so that it describes the code that was loaded even if the file is edited while we run.
    vars(function)["source_digest"] = source_digest(Path(function.__code__.co_filename))
    return function


def is_rule(value: object) -> bool:
    return callable(value) and "source_digest" in getattr(value, "__dict__", ())


def source_digest(path: Path) -> str:
    """The same on every system: line endings do not count."""
    return hashlib.sha256(b"\n".join(path.read_bytes().splitlines())).hexdigest()
