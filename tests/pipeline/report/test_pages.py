"""A PDF's pages: where they break, what they repeat, and whether their text shows."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from io import BytesIO

import pytest
from PIL import Image, ImageChops
from pypdf import PdfReader

from evenhand.report.document import Bullets, Chart, Command, Document, Links, Section, Sentence, Table
from evenhand.report.drawing.style import LABEL
from evenhand.report.pdf import pdf

needs_gs = pytest.mark.skipif(not shutil.which("gs") and not os.environ.get("CI"), reason="needs gs on PATH")
needs_korean = pytest.mark.skipif(
    not (os.environ.get("CI") or (shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=ko"]))),
    reason="needs a Korean font",
)


@dataclass
class Lines:
    lines: list[str]

    def draw(self, canvas):
        for line in self.lines:
            canvas.paragraph(line, LABEL)


def chart(*lines):
    return Chart("chart", "Chart", "", Lines(list(lines)), "")


PLACES = {
    "sentence": Sentence,
    "bullet": lambda text: Bullets("List", [text]),
    "command": Command,
    "header": lambda text: Table("Table", [text, "B"], [["a", "b"]]),
    "cell": lambda text: Table("Table", ["A", "B"], [[text, "b"]]),
    "note": lambda text: Table("Table", ["A", "B"], [["a", "b"]], text),
    "chart": chart,
}
everywhere = pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)


def printed(*blocks, headlines=()):
    return pdf(Document("Title", "", headlines, [Section("Section", blocks)]))


def pages(*blocks, headlines=()):
    file = BytesIO(printed(*blocks, headlines=headlines))
    return [" ".join(page.extract_text().split()) for page in PdfReader(file).pages]


def ink(block):
    """The first page as Ghostscript shows it, in negative, at a pixel to a point."""
    command = ["gs", "-q", "-sDEVICE=pnggray", "-r72", "-dTextAlphaBits=4", "-dLastPage=1", "-o", "-", "-"]
    return ImageChops.invert(Image.open(BytesIO(subprocess.check_output(command, input=printed(block)))))


def test_a_headline_is_printed_once():
    [page] = pages(Sentence("Seat 1 wins."), Sentence("Other."), headlines=[Sentence("Seat 1 wins. Try more.")])
    assert (page.count("Seat 1 wins."), page.count("Other.")) == (1, 1)


def test_a_page_opens_with_a_header_and_a_whole_row_never_with_a_footnote():
    broken = []
    for count in range(38, 48):
        rows = [["Lions", "first"], *[["", "more"]] * count]
        broken += pages(Table("Table", ["Variant", "Measure"], rows, "A footnote."))[1:]
    assert 0 < len(broken) < 10  # so the table that only just fits was among them
    assert all(page.startswith("Variant Measure Lions more") for page in broken)


def test_a_folded_table_comes_last_and_is_cut():
    table = Table("Long", ["Row"], [[f"row {n}."] for n in range(1, 1001)], folded=True)
    found = pages(table, Sentence("After."), Links("Files", [("A game", "game.txt")]))
    assert found[0].startswith("Title Section After. Tables Long Row row 1.")
    assert "row 250. These are the first 250 of 1,000 rows." in found[-1]
    assert all(page.endswith(f"Title {n} of {len(found)}") for n, page in enumerate(found, 1))


@pytest.mark.parametrize("place", ["cell", "bullet"])
def test_headings_stay_with_what_follows(place):
    on_first = set()
    for count in range(26, 34):
        sections = [Section("First", [Sentence("Filler.")] * count), Section("Second", [PLACES[place]("Follows")])]
        first = PdfReader(BytesIO(pdf(Document("Title", "", [], sections)))).pages[0].extract_text()
        on_first.add(("Second" in first, "Follows" in first))
    assert on_first == {(True, True), (False, False)}


@everywhere
def test_text_is_never_markup(place):
    text = '#panic("x") *a* _b_ $c$ <d> @e `f` [g] \\ // -- ~ & fi'
    assert text in pages(place(text))[0]


def test_the_same_report_gives_the_same_bytes():
    blocks = [place("Lions") for place in PLACES.values()]
    assert printed(*blocks) == printed(*blocks)
    assert not re.search(rb"(Creat|Mod)\w*Date", printed(*blocks))


@needs_gs
@everywhere
def test_a_long_word_wraps_within_the_margins(place):
    block = place("x" * 400)
    assert pages(block)[0].count("x") == 400
    left, _, right, _ = ink(block).getbbox()
    assert left >= 39 and right <= 557


@pytest.mark.parametrize("place", ["sentence", "bullet", "command", "cell"])
def test_text_taller_than_a_page_goes_on_to_the_next(place):
    counts = [page.count("lion") for page in pages(PLACES[place]("lion " * 3000))]
    assert sum(counts) == 3000 > max(counts)


def test_a_tall_chart_fits_on_a_page_with_its_heading():
    sections = [Section("First", [Sentence("Filler.")]), Section("Second", [chart(*["line"] * 99, "last")])]
    _, page = PdfReader(BytesIO(pdf(Document("Title", "", [], sections)))).pages
    assert round(page.mediabox.height) == 842
    assert page.extract_text().startswith("Second") and "last" in page.extract_text()


@needs_gs
@needs_korean
@everywhere
def test_korean_shows_in_ghostscript(place, caplog):
    # Blanks, or boxes in place of the letters, would make the two words look alike.
    assert ImageChops.difference(ink(place("a 사자")), ink(place("a 기린"))).getbbox()
    assert "사자" in pages(place("a 사자"))[0]
    assert not caplog.records


@everywhere
def test_a_letter_that_no_font_has_gets_one_warning(place, caplog):
    printed(place("\U00012480\U00012480"), place("\U00012480"))
    [record] = caplog.records
    assert record.name == "evenhand" and "U+12480" in record.getMessage()
