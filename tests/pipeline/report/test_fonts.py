"""Fonts for the letters that our own lacks."""

import os
import subprocess
import sys

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

RARE = 0x10FFF0  # for private use, so that no real font has it
ASK = f"from evenhand.report.drawing import typeset; print(typeset._family_with(chr({RARE})))"


def write_font(path):
    font, glyphs = FontBuilder(1000), [".notdef", "rare"]
    font.setupGlyphOrder(glyphs)
    font.setupCharacterMap({RARE: "rare"})
    font.setupGlyf({name: TTGlyphPen(None).glyph() for name in glyphs})
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (500, 0)))
    font.setupHorizontalHeader()
    font.setupNameTable({"familyName": "Newcomer", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(path)


@pytest.mark.skipif(sys.platform != "linux", reason="Only there can a test have a font folder of its own.")
def test_a_font_is_seen_as_soon_as_it_is_installed(tmp_path):
    def family():
        home = os.environ | {"XDG_DATA_HOME": str(tmp_path), "MPLCONFIGDIR": str(tmp_path / "matplotlib")}
        return subprocess.check_output([sys.executable, "-c", ASK], env=home, encoding="utf-8").strip()

    assert family() == "None"
    (tmp_path / "fonts").mkdir()
    (tmp_path / "fonts" / "damaged.ttf").write_bytes(b"no font")
    write_font(tmp_path / "fonts" / "newcomer.ttf")
    assert family() == "Newcomer"
