"""What `evenhand.rules` offers. A line of `language_surface.txt` may be added; none may be changed or taken out."""

import inspect
import re
from pathlib import Path

from evenhand import rules

ROOT = Path(__file__).parents[2]


def lines_of(name, value):
    """Each parameter has a line of its own, so that a later release can add one."""
    yield name
    for place, each in enumerate(inspect.signature(value).parameters.values() if inspect.isfunction(value) else ()):
        yield f"{name}({'by name' if each.kind is each.KEYWORD_ONLY else place}: {each.replace(annotation=each.empty)})"


def surface():
    """A pile is a list, and its versions of a list's methods are not words of their own."""
    for name in rules.__all__:
        value = getattr(rules, name)
        yield from lines_of(name, vars(value).get("__init__") if isinstance(value, type) else value)
        members = {*vars(value), *inspect.get_annotations(value)} if isinstance(value, type) else ()
        for member in members:
            if not member.startswith("_") and member not in ("append", "extend", "insert", "sort"):
                yield from lines_of(f"{name}.{member}", getattr(value, member, None))


def test_the_language_is_as_pinned():
    pinned = Path(__file__).with_name("language_surface.txt").read_text(encoding="utf-8")
    assert sorted(surface()) == pinned.splitlines()


def test_every_word_of_the_language_is_documented():
    page = (ROOT / "docs" / "your-game.md").read_text(encoding="utf-8")
    code = " ".join(re.findall(r"`([^`\n]+)`", page))
    assert {line.partition("(")[0].rpartition(".")[2] for line in surface()} <= set(re.findall(r"\w+", code))
