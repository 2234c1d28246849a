"""The page in a real browser, with no network, at the width of a desk and of a phone."""

import os
import shutil
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import sync_playwright

from evenhand.report import Extras, charts, write_report
from evenhand.report.drawing.frame import NARROW, WIDE
from tests.pipeline.report import studies

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
REPLAY = "Éowyn plays <b>a lion</b>."
pytestmark = [
    pytest.mark.skipif(not BROWSER and not os.environ.get("CI"), reason="needs chromium on PATH"),
    pytest.mark.xdist_group("browser"),
]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    extras = Extras({"study.toml": ""}, "evenhand report " + "x" * 200, {"A typical game": REPLAY})
    return write_report(studies.hostile(), tmp_path_factory.mktemp("reports"), extras)


@pytest.fixture(scope="module")
def browser():
    assert BROWSER, "CI must have chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture(params=[(1280, 800), (360, 740)], ids=["desk", "phone"])
def page(request, browser, report):
    width, height = request.param
    page = browser.new_page(viewport={"width": width, "height": height}, offline=True)
    troubles = []
    for event in ("console", "pageerror", "requestfailed", "dialog"):
        page.on(event, lambda trouble: troubles.append(trouble))
    page.goto(report.as_uri())
    yield page
    page.close()
    assert troubles == []


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_the_page_fits_and_its_charts_can_be_read(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert not scrolls_sideways(page)
    first = page.locator("#headlines .sentence").first.bounding_box()
    assert first["y"] + first["height"] < page.viewport_size["height"]
    pictures = page.evaluate("[...document.images].map(each => [each.naturalWidth, each.clientWidth, each.alt])")
    assert len(pictures) == len(charts(studies.hostile()))
    points = NARROW if page.viewport_size["width"] < 500 else WIDE
    for natural, shown, description in pictures:
        assert natural == pytest.approx(points * 4 / 3, abs=1) and description
        assert 7.5 * shown / points >= 8.9  # the smallest type, in pixels


def test_names_are_shown_as_typed(page):
    assert page.inner_text("h1") == studies.hostile().study.title
    assert page.locator("script, b, i").count() == 0
    assert all(name in page.inner_text("main") for name in studies.HOSTILE)


def test_every_link_leads_somewhere(page):
    for link in page.evaluate("[...document.links].map(each => each.href)"):
        parts = urlsplit(link)
        assert parts.scheme == "file" and os.access(url2pathname(parts.path), os.R_OK)
        assert not parts.fragment or page.locator(f"#{parts.fragment}").count() == 1
    page.click("text=all reports")
    assert not scrolls_sideways(page)
    page.click("article a")
    page.click("a:text('A typical game')")
    assert page.inner_text("body").strip() == REPLAY


def test_every_table_is_printed_whole_though_it_is_folded(page):
    assert page.locator("table:visible").count() < page.locator("table").count()
    page.set_viewport_size({"width": 718, "height": 1000})  # A4, less its margins
    page.emulate_media(media="print")
    assert page.locator("table:visible").count() == page.locator("table").count()
    assert page.evaluate("[...document.querySelectorAll('td')].every(td => td.getBoundingClientRect().right <= 718)")


def test_a_table_keeps_its_header_and_its_names_in_view(page):
    page.click("summary:text('Win rates and verdicts')")
    table = page.get_by_label("Win rates and verdicts")
    table.evaluate("each => { each.scrollIntoView(); each.scrollTo(1000, 300) }")
    frame, corner, name = (
        each.bounding_box() for each in (table, table.locator("th").first, table.locator("td").first)
    )
    assert (corner["x"], corner["y"], name["x"]) == pytest.approx((frame["x"], frame["y"], frame["x"]), abs=1)
    assert name["y"] < frame["y"]
    if page.viewport_size["width"] < 500:
        assert page.locator("nav").bounding_box()["y"] == 0
