"""Measuring and wrapping text."""

import re
import unicodedata
from contextlib import suppress
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager
from matplotlib.ft2font import FT2Font, LoadFlags

from evenhand.report.drawing.style import Font

FAMILY = "DejaVu Sans"  # ships with Matplotlib, so a chart is the same on every machine
SLACK = 1.03  # renderers round glyphs differently
FOREIGN_GLYPH_WIDTH = 1.2  # in ems: enough for any script, whichever font supplies it
# A table of bots has no spaces, so a line may also break after a comma or colon, but never within a number.
BREAK = re.compile(r"(?<= )(?! )|(?<=[,:])(?=[^\W\d])")


def text_width(text: str, font: Font) -> float:
    return sum(_advance(letter, font.bold) for letter in text) * font.size * SLACK


def wrap(text: str, font: Font, width: float) -> list[str]:
    """The lines in which `text` fits `width`. Nothing is left out: a word too long for a line is broken."""
    lines = []
    for paragraph in text.splitlines():
        line = ""
        for word in BREAK.split(_printable(paragraph)):
            fits_alone = text_width(word.rstrip(), font) <= width
            for piece in [word] if fits_alone else word:
                if line and text_width((line + piece).rstrip(), font) > width:
                    lines.append(line.rstrip())
                    line = ""
                line += piece
        lines.append(line.rstrip())
    return lines


def families(text: str, font: Font) -> list[str]:
    """Our own font, then installed ones for any letters that it lacks, then whatever an SVG's reader has."""
    own = _face(font.bold)
    lacking = [] if text.isascii() else [letter for letter in text if not own.get_char_index(ord(letter))]
    return [FAMILY, *dict.fromkeys(filter(None, map(_family_with, lacking))), "sans-serif"]


def _printable(text: str) -> str:
    """Control characters would make an SVG unreadable."""
    return "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)


@cache
def _face(bold: bool) -> FT2Font:
    face = FT2Font(findfont(FontProperties(family=[FAMILY], weight="bold" if bold else "normal", style="normal")))
    face.set_size(1000, 72)
    return face


@cache
def _advance(letter: str, bold: bool) -> float:
    face = _face(bold)
    if not face.get_char_index(ord(letter)):
        return FOREIGN_GLYPH_WIDTH
    return face.load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 1000


@cache
def _family_with(letter: str) -> str | None:
    _add_new_fonts()
    for entry in sorted(fontManager.ttflist, key=lambda entry: ("Sans" not in entry.name, entry.name)):
        if not entry.name.startswith("Last Resort") and ord(letter) in letters_in(entry.fname):
            return entry.name
    return None


@cache
def _add_new_fonts() -> None:
    """Matplotlib lists the machine's fonts once, and keeps that list however many are installed later."""
    for file in sorted(set(findSystemFonts()) - {entry.fname for entry in fontManager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):  # a damaged font, or one of pictures
            fontManager.addfont(file)


@cache
def letters_in(font_file: str) -> frozenset[int]:
    try:
        return frozenset(FT2Font(font_file).get_charmap())
    except (OSError, RuntimeError):  # Matplotlib's list of fonts can be out of date
        return frozenset()
