"""Where a study came from, which tells it from another of the same name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Origin:
    source: Path | str = ""  # the file of a study or a game; or words for what comes with evenhand
    flags: Mapping[str, str] = field(default_factory=dict)  # those that changed it
    named: bool = False  # whether --name chose its folder
