"""A deck as a text file, with lines such as `2 Spark Imp`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from evenhand.sheets.files import MEGABYTE, blaming, decode, read_bytes
from evenhand.sheets.words import card_meant
from evenhand_kernels.errors import InputError, suggestion

COUNT_FIRST = re.compile(r"(?P<count>\d+)\s*[x×*]?[\s,;]+(?P<name>.+)", re.IGNORECASE)
COUNT_LAST = re.compile(r"(?P<name>.+?)(?:\s+[x×*]\s*|[\t,;]\s*)(?P<count>\d+)", re.IGNORECASE)
HEADING = re.compile(r"(?:#|//).*|[^\d].*(?::|\(\d+\))|deck|main ?(?:deck|board)", re.IGNORECASE)
SIDEBOARD = re.compile(r"\W*(?:side|maybe) ?(?:board|deck)\b.*", re.IGNORECASE)
PRINTING = re.compile(r"\s+[(\[]\w+[)\]](?:\s+\w+)?$")  # as in `4 Shock (M21) 159`


def read_deck_list(path: Path, cards: Collection[str]) -> dict[str, int]:
    """The copies of each card. Headings and comments are passed over, and so is a sideboard."""
    counts = Counter[str]()
    with blaming(path):
        for number, line in enumerate(map(str.strip, decode(read_bytes(path, MEGABYTE))[0].splitlines()), 1):
            readings = list(_readings(line))
            known = [(card, copies) for name, copies in readings if (card := card_meant(name, cards))]
            if known:
                counts[known[0][0]] += known[0][1]
            elif SIDEBOARD.fullmatch(line):
                break
            elif line and not HEADING.fullmatch(line):
                name = readings[-1][0]
                raise InputError(f"Line {number} names '{name}', which the sheet lacks. {suggestion(name, cards)}")
    return dict(counts)


def deck_list_text(cards: Mapping[str, int]) -> str:
    return "".join(f"{copies} {' '.join(card.split())}\n" for card, copies in cards.items())


def _readings(line: str) -> Iterator[tuple[str, int]]:
    """A card's own name may begin or end with a number."""
    if line and not line.startswith(("#", "//")):
        yield line, 1
    for form in (COUNT_FIRST, COUNT_LAST):
        if found := form.fullmatch(line):
            yield from ((name, int(found["count"])) for name in (found["name"], PRINTING.sub("", found["name"])))
