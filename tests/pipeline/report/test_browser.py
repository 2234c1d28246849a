"""The page in a real browser, with no network, at the width of a desk and of a phone."""

import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect, sync_playwright

from evenhand.report import Extras, charts, write_report
from evenhand.report.drawing.frame import NARROW, WIDE
from evenhand.report.names import slug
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
    pictures = page.locator("img:visible").evaluate_all("all => all.map(e => [e.naturalWidth, e.clientWidth, e.alt])")
    assert len(pictures) == len(charts(studies.hostile()))
    points = NARROW if page.viewport_size["width"] < 500 else WIDE
    for natural, shown, description in pictures:
        assert natural == pytest.approx(points * 4 / 3, abs=1) and description
        assert 7.5 * shown / points >= 8.9  # the smallest type, in pixels


def test_names_are_shown_as_typed(page):
    assert page.inner_text("h1") == studies.hostile().study.title
    assert page.locator(":is(header, main) :is(script, b, i)").count() == 0 and page.locator("script").count() == 1
    assert all(name in page.inner_text("main") for name in studies.HOSTILE)


def test_every_link_leads_somewhere(page):
    for link in page.evaluate("[...document.querySelectorAll('a:not([download])')].map(each => each.href)"):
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


def test_a_narrow_print_has_the_wide_charts(page):
    page.set_viewport_size({"width": 560, "height": 800})  # A4, less wide margins
    page.emulate_media(media="print")
    pictures = page.locator("img:visible").evaluate_all("all => all.map(e => [e.naturalWidth, e.clientHeight])")
    assert {width for width, _ in pictures} == {WIDE * 4 // 3} and max(height for _, height in pictures) < 800


def test_what_to_try_can_be_read_on_a_laptop_without_scrolling(browser, report):
    page = browser.new_page(viewport={"width": 1366, "height": 680})
    page.goto(report.as_uri())
    expect(page.locator("#headlines .sentence", has_text="Try next").locator("p").first).to_be_in_viewport(ratio=1)


def test_sent_alone_it_has_no_dead_link_and_its_downloads_name_the_game(browser, report, tmp_path):
    page = browser.new_page()
    page.goto(Path(shutil.copy(report, tmp_path / "sent.html")).as_uri())
    expect(page.get_by_text("This page was sent without it").first).to_be_visible()
    assert page.locator("a:not([href^='#'], [href^='data:'])").count() == 0
    for label, kind in (("Chart (SVG)", "svg"), ("Numbers (CSV)", "csv")):
        with page.expect_download() as download:
            page.locator("#chart-wins-by-seat").get_by_text(label).click()
        game = slug(studies.hostile().study.game.about.title)
        assert download.value.suggested_filename == f"{game}-wins-by-seat.{kind}"
        assert download.value.path().read_bytes() == (report.parent / f"charts/wins-by-seat.{kind}").read_bytes()


def test_a_table_keeps_its_header_and_its_names_in_view(page):
    page.click("summary:text('Win rates and verdicts')")
    table = page.get_by_label("Win rates and verdicts")
    table.evaluate("each => { each.scrollIntoView(); each.scrollTo(1000, 300) }")
    frame, corner, name = (
        each.bounding_box() for each in (table, table.locator("th").first, table.locator("[data-verdict]").first)
    )
    assert (corner["x"], corner["y"], name["x"]) == pytest.approx((frame["x"], frame["y"], frame["x"]), abs=1)
    assert name["y"] < frame["y"]
    if page.viewport_size["width"] < 500:
        assert page.locator("nav").bounding_box()["y"] == 0
        verdict = table.locator("tr:not(.group) > :nth-child(5)").nth(1).inner_text()
        beside = table.locator("[data-verdict]").first.evaluate("each => getComputedStyle(each, '::after').content")
        assert verdict and beside == f'"{verdict}"'
