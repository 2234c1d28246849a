"""Refuses input that is nested so deeply, or has numbers so long, that reading it or quoting it would fail."""

import re
from collections.abc import Mapping

from evenhand_kernels.errors import InputError

DEEPEST = 16
LONGEST_NUMBER = 1024  # in bits
KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
LONG_KEY = re.compile(rf"(?:^|[\[{{,])(?:{KEY_PART}\.){{{DEEPEST}}}", re.MULTILINE)


def check_key_lengths(toml: str) -> None:
    """Before it is parsed: `tomllib` takes memory by the square of a key's parts."""
    if key := LONG_KEY.search(toml):
        line = toml.count("\n", 0, key.start()) + 1
        raise InputError(f"The key in line {line} has more than {DEEPEST} parts. An option has two at most: deck.lion.")


def check_depth(given: object) -> None:
    level = [given]
    for _ in range(DEEPEST):
        if any(isinstance(each, int) and each.bit_length() > LONGEST_NUMBER for each in level):
            raise InputError("A number has hundreds of digits, which no key or option takes.")
        holders = {id(each): each for each in level if isinstance(each, Mapping | list | tuple)}
        level = [item for each in holders.values() for item in (each.values() if isinstance(each, Mapping) else each)]
    if level:
        raise InputError(f"Values are nested more than {DEEPEST} deep. Write each option as its name and its value.")
