"""The studio, and a report's replays, in a real browser."""

import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

import evenhand
from evenhand.study import load_study
from tests.examples.commands import EXAMPLES, run
from tests.pipeline.report.test_browser import BROWSER

pytestmark = [
    pytest.mark.skipif(not BROWSER and not os.environ.get("CI"), reason="needs chromium on PATH"),
    pytest.mark.xdist_group("studio"),
]
expect.set_options(timeout=90_000)


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        page, troubles = playwright.chromium.launch(executable_path=BROWSER).new_context().new_page(), []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda trouble: troubles.append(trouble))
        yield page
        assert not troubles


def box(page, option):
    return page.get_by_role("spinbutton", name=option, exact=True)


def shown_wins(page, side="after"):
    """Those of seat 1, in per cent, once all the games are in."""
    expect(page.locator("#progress")).to_have_text("200,000 games")
    return float(page.locator(f"#figures td.{side}").first.inner_text().partition("%")[0])


def true_wins(target, variant=None, **given):
    found = evenhand.findings(target, games=200_000, **given)
    rows = found[(found.metric == "win_rate_seat") & (found.subject == "1")]
    return round(100 * (rows[rows.variant == variant] if variant else rows).estimate.item(), 1)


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
    with page.expect_response("**/api/keep*"):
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
    page.get_by_label("Find").select_option("a game that nobody wins")
    expect(page.locator("#found")).to_have_text("None of the 4,000 stored games fits.")


def test_changing_a_count_moves_the_verdict(page, studio, coin):
    page.goto(studio(coin) + "#tweak")
    expect(page.locator("#verdict")).to_have_text("unfair")
    box(page, "deck.Gold").fill("0")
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
    box(page, "deck.Gold").fill("0")
    page.get_by_role("link", name="Inside").click()
    expect(page.locator("#inside-note")).to_have_text("Changed: deck.Gold=0")
    expect(page.locator("#choices")).to_contain_text("Changed")
    assert not page.locator("#inside-figures img:not(figure img)").count()


def test_a_reports_replay_is_a_page_that_says_why_things_happen(page, in_a_scratch_folder):
    run("report", "savana", "--games", 500)
    page.goto(Path("reports/savana/index.html").resolve().as_uri())
    page.get_by_role("link", name="A typical game").click()
    page.set_viewport_size({"width": 390, "height": 700})
    page.get_by_role("button", name="Forward").click()
    expect(page.locator(".story .latest:not(.detail)")).to_have_count(1)
    mover = page.locator(".seat", has_text=page.locator(".story .latest").first.inner_text().split(". ")[1][:6])
    for part in (page.locator(".story .latest").first, page.get_by_role("button", name="Forward"), mover):
        expect(part).to_be_in_viewport()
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
    box(page, "players").fill("4")
    distance = box(page, "distance")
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
        box(page, "deck.Gold").fill(gold)
        page.get_by_label("A name for this variant").fill("mine")
        page.get_by_role("button", name="Pin").click()
        expect(page.locator("#message")).to_contain_text(message)
    page.reload()
    expect(box(page, "deck.Gold")).to_have_value("2")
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
    with page.expect_response("**/api/resume*") as resumed:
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


def test_answers_that_arrive_out_of_order_leave_the_figures_of_the_last_value(page, studio, coin):
    page.goto(studio(coin) + "#tweak")
    shown_wins(page)
    held = []
    page.route("**/api/tweak*", lambda route: held.append((route, route.fetch())))
    page.route("**/api/progress*", lambda route: None)
    for gold in ("5", "0"):
        with page.expect_request("**/api/tweak*"):
            box(page, "deck.Gold").fill(gold)
        expect(page.locator("#figures")).to_be_hidden()
    while len(held) < 2:
        page.wait_for_timeout(20)
    for route, response in sorted(held, key=lambda each: each[1].json().get("changes") != {"deck.Gold": 0}):
        route.fulfill(response=response)
    assert shown_wins(page) == true_wins(coin, bots="random", set={"deck.Gold": 0})
    assert shown_wins(page) != true_wins(coin, bots="random", set={"deck.Gold": 5})


def test_a_value_that_is_typed_key_by_key_or_reached_by_a_held_arrow_is_the_one_that_is_played(page, studio):
    page.goto(studio("savana") + "#tweak")
    lions = box(page, "deck.lion")
    lions.focus()
    for _ in range(10):
        page.keyboard.down("ArrowDown")
        page.wait_for_timeout(30)
    expect(page.locator("#changes")).to_contain_text("19 → 9")
    assert shown_wins(page) == true_wins("savana", bots="random", set={"deck.lion": 9})
    lions.clear()
    lions.press_sequentially("150", delay=200)  # 15 is allowed, and 150 is not
    expect(page.locator("#outcome")).to_contain_text("deck.lion")
    expect(page.locator("#figures")).to_be_hidden()
    page.get_by_role("button", name="Save as a study").click()
    expect(page.locator("#message")).to_contain_text("Not saved")
    assert not Path("studio").exists()
    page.reload()
    expect(lions).to_have_value("9")


def test_a_saved_study_gives_the_figures_that_were_on_the_screen(page, studio, coin):
    page.goto(studio(coin) + "#tweak")
    box(page, "deck.Gold").fill("3")
    expect(page.locator("#figures")).to_contain_text("Difference")
    shown = shown_wins(page, "before"), shown_wins(page)
    page.get_by_role("button", name="Pin").click()
    expect(page.locator("#pins")).to_contain_text(f"seat 1 ({shown[1]}%)")
    page.get_by_role("button", name="Save as a study").click()
    expect(page.locator("#saved")).to_contain_text("study.toml")
    page.reload()
    expect(page.locator("#saved")).to_contain_text("study.toml")
    study = next(Path("studio").glob("*/study.toml"))
    assert tuple(true_wins(study, each.name) for each in load_study(study).variants) == shown


def test_watch_and_inside_outlast_a_reload(page, studio, coin):
    page.goto(studio(coin) + "#watch")
    page.get_by_role("spinbutton", name="Game").fill("7")
    page.keyboard.press("Tab")
    expect(page.locator("#film .situation")).to_contain_text("Game 7 ")
    page.get_by_role("button", name="Forward").click()
    page.reload()
    expect(page.locator("#film .situation")).to_contain_text("Game 7 ")
    expect(page.locator("output")).to_have_text("Move 1 of 4")
    page.get_by_role("link", name="Tweak").click()
    box(page, "deck.Gold").fill("0")
    page.get_by_role("link", name="Inside").click()
    page.reload()
    expect(page.locator("#inside-note")).to_have_text("Changed: deck.Gold=0")


def test_long_work_shows_its_progress_and_can_be_cancelled(page, studio):
    page.goto(studio("savana", bots=("search:sims=3000",)) + "#tweak")
    with page.expect_response("**/api/cancel*"):
        page.locator("#progress").get_by_role("button", name="Cancel").click()
    expect(page.locator("#progress")).to_contain_text("Cancelled")
    page.locator("#tweaked-bots").select_option("random")
    expect(page.locator("#progress")).to_have_text("200,000 games")


def test_a_card_shows_its_sheets_words_and_picture_and_the_sheet_can_be_searched(page, studio, coin):
    Path("gold.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', encoding="utf-8")
    sheet = "Name,Copies,Points,Rules text,Art\nGold,1,9,It glitters.,gold.svg\nTin,9,0,It is dull.,\n"
    Path("prizes.csv").write_text(sheet, encoding="utf-8")
    page.goto(studio(coin))
    gold = page.locator("button.piece", has_text="Gold")
    expect(gold).to_have_text("GoldPoints 9It glitters.")
    expect(gold.locator("img")).to_have_js_property("naturalWidth", 9)
    page.get_by_role("button", name="take: Gold").hover()
    expect(page.locator(".piece.lit")).to_have_text("GoldPoints 9It glitters.")
    page.get_by_role("link", name="Tweak").click()
    page.get_by_label("Search the cards").fill("glitters")
    expect(page.locator("#sheets tbody tr:visible")).to_have_count(1)
    expect(page.locator("#sheets tbody tr:visible .worth")).to_contain_text("±")


def test_the_table_and_every_move_fit_a_laptop_and_a_card_and_its_target_are_two_clicks(page, studio):
    page.set_viewport_size({"width": 1366, "height": 680})
    page.goto(studio("triba_vivo"))
    card = page.locator(".hand button.piece").first
    suit = card.locator("b").inner_text().split()[0]
    overflows = "[...document.querySelectorAll('html, .stage, .choices')].map(e => e.scrollHeight - e.clientHeight)"
    assert max(page.evaluate(overflows)) <= 1
    card.click()
    page.locator(".target", has_text="Arm 2").click()
    expect(page.locator("#sitting .story")).to_contain_text(f"Seat 1 lays {suit} on arm 2.")


def test_a_change_in_tweak_is_played_and_watched_and_is_no_playtest_of_the_unchanged_game(page, studio, coin):
    page.goto(studio(coin))
    expect(page.locator("button.piece", has_text="Gold")).to_contain_text("9")
    page.get_by_label("Seat 2").select_option("you")
    expect(page.locator("#new-game")).to_have_text("New game, with these seats")
    page.get_by_label("Seat 2").select_option("random")
    page.get_by_role("link", name="Tweak").click()
    box(page, "players").fill("3")
    box(page, "points.Gold").fill("50")
    page.get_by_role("link", name="Play").click()
    page.get_by_role("button", name="New game, with your changes").click()
    expect(page.locator("#sitting .seat")).to_have_count(3)
    page.locator("button.piece", has_text="GoldPoints 50").click()
    expect(page.locator("#sitting .seat").first).to_contain_text("Score 50")
    page.reload()
    expect(page.locator("#sitting .situation")).to_contain_text("players=3, points.Gold=50")
    page.locator("button.piece", has_text="Tin").click()
    page.get_by_role("button", name="Save as a playtest").click()
    expect(page.locator("#message")).to_contain_text("coin+points.gold=50")
    page.get_by_role("link", name="Watch").click()
    page.get_by_label("Find").select_option("a win by seat 3")
    expect(page.locator("#found")).to_contain_text("stored games fit.")
    expect(page.locator("#film .seat")).to_have_count(3)
    page.get_by_label("Rules").select_option("baseline")
    expect(page.locator("#film .seat")).to_have_count(2)
