"""Pieces that the sentences and charts of a game's inside share."""

from collections.abc import Collection

from evenhand.analysis.inside.records import Inside, Insides, Spread
from evenhand.report import words
from evenhand.report.drawing.bands import Band
from evenhand.report.drawing.style import PLAIN, Key, nth_key


def baseline_of(insides: Insides) -> Inside:
    return next(iter(insides.values()))


def keys_of(variants: Collection[str]) -> dict[str, Key]:
    return {name: nth_key(name, place) if len(variants) > 1 else PLAIN for place, name in enumerate(variants)}


def basis(inside: Inside, games: int | None = None) -> str:
    return f"{words.line_up(inside.bots)}, a sample of {words.counted(games or inside.games, 'game')}"


def band(spread: Spread, key: Key) -> Band:
    return Band(*spread, key)


def roughly(share: float) -> str:
    """A sample is too small for decimals."""
    return "under 1%" if 0 < share < 0.005 else "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"
