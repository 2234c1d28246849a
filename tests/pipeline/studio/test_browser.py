"""The studio, and a report's replays, in a real browser."""

import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from evenhand.study import load_study
from tests.examples.commands import EXAMPLES, run
from tests.pipeline.report.test_browser import BROWSER

pytestmark = [
    pytest.mark.skipif(not BROWSER and not os.environ.get("CI"), reason="needs chromium on PATH"),
    pytest.mark.xdist_group("studio"),
]
expect.set_options(timeout=120_000)


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        page, troubles = playwright.chromium.launch(executable_path=BROWSER).new_context().new_page(), []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda trouble: troubles.append(trouble))
        yield page
        assert not troubles


def test_a_whole_game_is_played_by_keyboard(page, studio):
    page.goto(studio("savana"))
    expect(page.get_by_text("Seat 1 to move")).to_be_visible()
    expect(page.locator(".seat").nth(1)).to_contain_text("role hidden")
    page.get_by_label("Show everything").check()
    expect(page.locator(".seat").nth(1)).not_to_contain_text("role hidden")
    page.locator(".moves button").first.focus()
    while not page.locator(".ending").count():
        lines = page.locator("#sitting .story li").count()
        page.keyboard.press("Enter")
        expect(page.locator("#sitting .story li")).not_to_have_count(lines)
    page.get_by_role("button", name="Save as a playtest").click()
    expect(page.locator("#message")).to_contain_text("savana-playtests-1.csv")
    with page.expect_response("**/api/keep"):
        page.get_by_role("button", name="Save as a playtest").click()
    assert len(Path("studio/savana-playtests-1.csv").read_text(encoding="utf-8").splitlines()) == 2


def test_a_reload_and_a_second_tab_work_and_another_local_server_gets_no_secret(page, studio):
    received = []

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            received.append(f"{self.path}\n{self.headers}")
            self.send_response(200)
            self.end_headers()

    address, second = studio("savana"), page.context.new_page()
    page.goto(address)
    page.reload()
    second.goto(address)
    for tab in (page, second):
        expect(tab.get_by_text("Seat 1 to move")).to_be_visible()
    with ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as neighbour:
        threading.Thread(target=neighbour.serve_forever, daemon=True).start()
        with second.expect_navigation():
            second.evaluate("port => { location.href = `http://127.0.0.1:${port}/` }", neighbour.server_port)
        neighbour.shutdown()
    assert received and urlsplit(address).path.strip("/") not in "".join(received)
    assert page.context.cookies() == []


def test_a_card_is_taken_by_clicking_and_its_name_stays_text(page, studio, coin):
    page.goto(studio(coin))
    page.locator("button.piece", has_text="<img src=x>").click()
    expect(page.locator(".seat").first).to_contain_text("Score 1")
    assert not page.locator("img").count()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".seat").first).to_contain_text("Score 0")
    coin.write_text(coin.read_text().replace("shelf = Pile()", "shelf = Pyle()"))
    expect(page.locator("#problem")).to_contain_text("line 19")


def test_a_stored_game_is_found_and_stepped_through(page, studio):
    page.goto(studio("savana") + "#watch")
    page.get_by_label("Find").select_option("a win by the giraffe")
    expect(page.locator("#found")).to_contain_text("of the 4,000 stored games")
    expect(page.locator(".chances polyline")).to_have_count(4)
    page.get_by_role("button", name="Forward").click()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Back").click()
    expect(page.locator("output")).to_contain_text("Move 2 of")
    page.get_by_role("button", name="End").click()
    expect(page.locator(".seat", has_text="giraffe · wins")).to_be_visible()


def test_changing_a_count_moves_the_verdict(page, studio, coin):
    page.goto(studio(coin) + "#tweak")
    expect(page.locator("#verdict")).to_have_text("unfair")
    page.get_by_label("deck.Gold").fill("0")
    expect(page.locator("#verdict")).to_have_text("fair")
    expect(page.locator("#progress")).to_have_text("200,000 games")
    page.get_by_role("button", name="Pin").click()
    page.get_by_role("button", name="Make a report").click()
    with page.expect_popup() as report:
        page.get_by_role("link", name="Open the report").click(timeout=120_000)
    expect(report.value.locator("#variants-compared")).to_contain_text("deck.Gold=0")


def test_the_inside_of_a_game_is_shown_beside_the_changes_in_force(page, studio, coin):
    page.goto(studio(coin) + "#inside")
    expect(page.locator("#inside-figures")).to_contain_text("Every choice")
    assert "Changed" not in page.locator("#inside-figures").inner_text()
    page.get_by_role("link", name="Tweak").click()
    page.get_by_label("deck.Gold").fill("0")
    page.get_by_role("link", name="Inside").click()
    expect(page.locator("#inside-note")).to_have_text("Changed: deck.Gold=0")
    expect(page.locator("#choices")).to_contain_text("Changed")
    assert not page.locator("#inside-figures img:not(picture img)").count()


def test_a_reports_replay_is_a_page_that_says_why_things_happen(page, in_a_scratch_folder):
    run("report", "savana", "--games", 500)
    page.goto(Path("reports/savana/index.html").resolve().as_uri())
    page.get_by_role("link", name="A typical game").click()
    page.get_by_role("button", name="End").click()
    expect(page.locator(".story")).to_contain_text("Strengths: ")
    page.get_by_role("link", name="the rules and assumptions").click()
    expect(page.locator("#rules-and-assumptions")).to_be_in_viewport()


def test_with_no_bots_named_the_figures_come_from_skilled_play(page, studio, coin):
    page.goto(studio(coin, bots=()))
    page.get_by_text("Tweak", exact=True).first.click()
    expect(page.locator("#tweaked-bots")).to_have_value("learned:course=short")
    expect(page.locator("#progress")).to_have_text("40,000 games")
    expect(page.locator("#verdict")).to_have_text("unfair")


def test_figures_are_shown_only_beside_the_settings_that_they_are_for(page, studio):
    page.goto(studio(EXAMPLES / "lifeboat.py") + "#tweak")
    page.get_by_label("players", exact=True).fill("4")
    distance = page.get_by_label("distance", exact=True)
    expect(distance).to_have_value("80")
    distance.fill("40")  # the usual value for two players, and a change for four
    expect(distance).to_have_class("changed")
    expect(page.locator("#progress")).to_have_text("200,000 games")
    distance.fill("99999")
    expect(page.locator("#figures")).to_be_hidden()
    page.get_by_role("button", name="Pin").click()
    expect(page.locator("#message")).to_contain_text("Not pinned")


def test_pins_outlast_a_reload_and_are_saved_with_the_change_on_the_screen_and_the_bots(page, studio, coin):
    page.goto(studio(coin) + "#tweak")
    for gold, message in (("0", ""), ("2", "already called")):
        page.get_by_label("deck.Gold").fill(gold)
        page.get_by_label("A name for this variant").fill("mine")
        page.get_by_role("button", name="Pin").click()
        expect(page.locator("#message")).to_contain_text(message)
    page.reload()
    expect(page.get_by_label("deck.Gold")).to_have_value("2")
    page.locator("#tweaked-bots").select_option("search")
    page.get_by_role("button", name="Save as a study").click()
    expect(page.locator("#message")).to_contain_text("study.toml")
    variants = load_study(next(Path("studio").glob("*/study.toml"))).variants
    assert [(each.name, each.options["deck.Gold"]) for each in variants[1:]] == [("mine", 0), ("deck.Gold=2", 2)]
    assert list(map(str, variants[0].games)) == ["search"]


def test_a_game_outlasts_a_reload_and_a_save_and_a_double_click_is_one_move(page, studio):
    game = Path(shutil.copy(EXAMPLES / "orchard.py", "orchard.py"))
    page.goto(studio(game))
    mine = page.locator("#sitting .story li", has_text="Seat 1 chooses")
    page.locator(".moves button").first.dblclick(delay=150)
    expect(mine).to_have_count(1)
    story = page.locator("#sitting .story").inner_text()
    page.reload()
    expect(mine).to_have_count(1)
    game.write_text(game.read_text(encoding="utf-8") + "\nUNUSED = 1\n", encoding="utf-8")
    with page.expect_response("**/api/resume") as resumed:
        expect(page.locator("#message")).to_contain_text("Reloaded")
    assert (resumed.value.json()["turn"], page.locator("#sitting .story").inner_text()) == (1, story)


def test_a_second_persons_hand_waits_for_a_hand_over(page, studio, coin):
    page.goto(studio(coin))
    expect(page.get_by_text("Seat 1 to move")).to_be_visible()
    page.get_by_label("Seat 2").select_option("you")
    page.get_by_role("button", name="New game").click()
    page.get_by_role("button", name="Show seat 1's view").click()
    page.locator(".moves button").first.click()
    expect(page.locator("#sitting")).to_have_text("Pass the screen to seat 2Show seat 2's view")
