import json
import os
import re
import runpy
import shlex
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

import pandas as pd
import pytest
from typer.testing import CliRunner

import evenhand
from evenhand.cli import app
from evenhand_kernels.errors import RunError

pytestmark = pytest.mark.xdist_group("studio")


def request(address, path, body=None, token=True, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc, timeout=120)
    connection.request("GET" if body is None else "POST", parts.path + path[1:] if token else path, body, headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def asking(address):
    return lambda action, **given: json.loads(request(address, f"/api/{action}", json.dumps(given))[1])


def test_only_its_own_page_with_its_token_is_answered(studio, coin):
    address = studio(coin)
    Path("reports/notes").mkdir(parents=True)
    Path("reports/notes/mine.txt").write_text("mine", encoding="utf-8")
    assert request(address, "/api/status", "{}")[0] == 200
    for path in ("/", "/static/main.js", "/api/status", "/nothing"):
        assert request(address, path, token=False)[0] == 403
    assert request(address, "/api/status", "{}", Host="example.com")[0] == 403
    assert request(address, "/api/status", "{}", Origin="http://example.com")[0] == 403
    assert request(address, "/api/status", "{}", **{"Content-Length": "2000000"})[0] == 413
    for path in ("/reports/../coin.py", "/reports/%2e%2e/coin.py", "/static/../server.py", "/reports/notes/mine.txt"):
        assert request(address, path)[0] == 404
    for action, body in (
        ("status", "["),
        ("begin", "{}"),
        ("begin", '{"seats": ["you"]}'),
        ("undo", '{"sitting": "x"}'),
    ):
        status, text = request(address, f"/api/{action}", body)
        assert status == 400 and json.loads(text)["error"]


def test_the_address_on_the_browsers_command_line_works_once(in_a_scratch_folder):
    Path("browser.py").write_text("import sys; print(sys.argv[1], flush=True)", encoding="utf-8")
    command = [sys.executable, "-m", "evenhand", "studio", "savana", "--port", "0"]
    environment = os.environ | {"BROWSER": f"{shlex.quote(sys.executable)} browser.py %s"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            printed, _, opened = (process.stdout.readline().split()[-1] for _ in range(3))
            assert urlsplit(printed).path not in opened
            with urlopen(opened) as page:
                assert page.url == printed and "Set-Cookie" not in page.headers
            assert request(opened, "/")[0] == 403 and asking(printed)("about")["players"] == 4
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130


def test_a_setting_that_a_report_refuses_gets_no_figures(studio, coin):
    coin.write_text(coin.read_text().replace("+= prize.points", "+= 90 // (prize.points + 1)"))
    ask = asking(studio(coin))
    figures = ask("tweak", changes={"points.Tin": -1}, bots="random")
    with pytest.raises(RunError, match="fails its check") as refusal:
        evenhand.findings(coin, bots="random", set={"points.Tin": -1})
    assert figures["error"] == str(refusal.value) and "rows" not in figures


def test_a_game_is_played_taken_back_and_saved_as_a_test_and_a_playtest(studio, coin):
    ask = asking(studio(coin))
    scene = ask("look", sitting=ask("begin", seats=["you", "you"], seed=3)["sitting"])
    game = {"sitting": scene["sitting"]}
    words = [move["words"] for move in scene["moves"]]
    chances = dict(zip(words, ask("hint", **game)["chances"], strict=True))
    assert chances["take: Gold"] == 1 and chances["take: Tin"] < 0.4
    second = ask("move", **game, turn=0, move=words.index("take: Gold"))
    assert ask("move", **game, turn=0, move=0) == second and second["to_move"] == 1
    assert [piece["name"] for zone in second["zones"] if zone["seat"] == 0 for piece in zone["pieces"]] == ["Gold"]
    [test] = ask("keep", **game, what="scenario")["files"]
    runpy.run_path(test)["test_the_position"]()
    assert ask("undo", **game) == scene
    for turn in range(4):
        scene = ask("move", **game, turn=turn, move=0)
    [sheet] = ask("keep", **game, what="playtest")["files"]
    assert ask("keep", **game, what="playtest")["files"] == [sheet] and len(pd.read_csv(sheet)) == 1
    found = {
        each["measure"]: each["real"]
        for each in evenhand.findings(coin, bots="random", games=500, playtests=sheet).attrs["playtests"]
    }
    assert (found["Player 1 in turn wins"], found["The best score"]) == (1, scene["seats"][0]["score"])
    another = ask("begin", seats=["random", "random"], seed=4)["sitting"]
    assert ask("keep", sitting=another, what="playtest")["files"] == [sheet] and len(pd.read_csv(sheet)) == 2


def test_search_takes_its_seat(studio, coin):
    scene = asking(studio(coin))("begin", seats=["search:sims=30", "you"])
    assert scene["seats"][0]["score"] == 9


def test_its_figures_are_those_of_the_commands_and_what_it_saves_is_new(studio, coin):
    ask, own = asking(studio(coin)), Path("prizes.csv").read_bytes()
    figures = ask("tweak", changes={"deck.Gold": 0}, bots="random")
    assert (figures["changes"], figures["bots"]) == ({"deck.Gold": 0}, "random")
    for side, changes in (("before", {}), ("after", {"deck.Gold": 0})):
        found = evenhand.findings(coin, bots="random", games=figures["games"], set=changes).set_index(
            ["metric", "subject"]
        )
        row, shown = found.loc["win_rate_seat", "1"], figures["rows"][0][side]
        assert [shown[each] for each in ("value", "low", "high")] == pytest.approx([row.estimate, row.low, row.high])
    assert "cannot be" in ask("tweak", changes={"players": 9}, bots="random")["error"]

    pins = {"../no gold": {"deck.Gold": 0}}
    saved = {
        what: ask("save", what=what, pins=pins, bots="random")["files"][0] for what in ("sheet", "study", "report")
    }
    assert pd.read_csv(saved["sheet"]).Copies.tolist() == [0, 9, 9] and Path("prizes.csv").read_bytes() == own
    assert ask("save", what="sheet", pins=pins, bots="random")["files"] != [saved["sheet"]]
    assert set(evenhand.compare(saved["study"]).variant) == {"../no gold"} and Path(saved["report"]).is_file()


def test_a_saved_file_is_read_again_and_a_mistake_shows_its_line(studio, coin):
    ask, text = asking(studio(coin)), coin.read_text()
    coin.write_text(text.replace("shelf = Pile()", "shelf = Pyle()"))
    status = ask("status")
    assert status["version"] == 1 and "coin.py, line 19" in status["problem"]
    coin.write_text(text.replace("prize.points", "prize.pints"))
    status = ask("status")
    assert status["version"] == 1 and "line 27" in status["problem"]
    coin.write_text(text)
    Path("prizes.csv").write_text("Name,Copies,Points\nLead,9,1\nTin,9,0\n", encoding="utf-8")
    assert ask("status") == {"version": 2, "problem": "", "saved": {}}
    assert "points.Lead" in [each["name"] for each in ask("about")["options"]]


def test_mending_a_newly_imported_file_is_noticed(studio, coin, monkeypatch):
    monkeypatch.setattr("evenhand.studio.project.SECONDS_BETWEEN_TRIES", 0)
    ask = asking(studio(coin))
    Path("coin_extras.py").write_text("BONUS = oops", encoding="utf-8")
    coin.write_text(coin.read_text().replace("from evenhand", "import coin_extras\nfrom evenhand"))
    assert "oops" in ask("status")["problem"]
    Path("coin_extras.py").write_text("BONUS = 1", encoding="utf-8")
    assert ask("status") == {"version": 2, "problem": "", "saved": {}}


def test_a_cancelled_task_stops_and_gives_no_answer(studio):
    address = studio("savana")
    with ThreadPoolExecutor() as pool:
        given = json.dumps({"changes": {}, "bots": "search:sims=3000"})  # hours of play
        answer = pool.submit(request, address, "/api/tweak?task=mine", given)
        while asking(address)("progress", task="mine")["words"] in ("Working", "Checking the rules"):
            assert not answer.done()
            time.sleep(0.05)
        asking(address)("cancel", task="mine")
        assert json.loads(answer.result()[1]) == {"cancelled": True}


def test_the_terminal_plays_by_number_with_undo_and_a_hint(coin):
    result = CliRunner().invoke(
        app, ["play", str(coin), "--seed", "1"], input="x\nu\n3\nu\nh\n1\n1\n", catch_exceptions=False
    )
    told = ("The moves are 1 to 3", "no move to take back", "is taken back", "1. 100%  take: Gold", "Won by seat 1.")
    assert all(each in result.stdout for each in told)
    unfinished = CliRunner().invoke(app, ["play", "savana", "--seat", "2"], input="1\n").stdout
    assert "left unfinished" in unfinished and "Hand: face down ×5" in unfinished


def test_moves_that_a_slip_in_the_sheet_took_back_are_played_again_once_it_is_mended(studio, coin):
    ask, sheet = asking(studio(coin)), Path("prizes.csv").read_text(encoding="utf-8")
    scene = ask("begin", seats=["you", "random"], seed=3)
    scene = ask("move", sitting=scene["sitting"], turn=0, move=0)

    def saved(text):
        Path("prizes.csv").write_text(text, encoding="utf-8")
        ask("status")
        return ask("resume", sitting=scene["sitting"])

    played, scene = scene["lines"], saved(sheet.replace("Gold", "Gould"))
    assert (scene["turn"], scene["rewound"]) == (0, ["take: Gold"])
    scene = saved(sheet)
    assert (scene["lines"], scene["rewound"]) == (played, [])


def test_with_another_number_of_players_each_rate_has_its_own_fair_share_and_shared_wins_are_told(studio, coin):
    ask = asking(studio(coin))
    seat, *_ = ask("tweak", changes={"players": 3}, bots="random")["rows"]
    assert (seat["before"]["fair"], seat["after"]["fair"]) == pytest.approx((1 / 2, 1 / 3))
    assert seat["difference"] is None
    tie_break = 'taken", tie_breaks={"not first": lambda player: player.seat > 0})'
    coin.write_text(coin.read_text().replace('taken")', tie_break))
    ask("status")
    rows = {row["name"]: row["after"]["value"] for row in ask("tweak", changes={"players": 3}, bots="random")["rows"]}
    assert 0 < rows["Games with a shared win"] < rows["Games that tie"] and "Games left drawn" not in rows


def test_a_cards_verdict_says_what_it_is_set_against_and_a_stale_pin_is_named(studio, coin):
    ask = asking(studio(coin))
    verdict = ask("worths", changes={}, bots="random")["worths"]["Gold"]["verdict"]
    assert re.fullmatch(r"too strong: [\d.]+ points above the usual card", verdict)
    refusal = ask("save", what="study", pins={"cheap": {"points.Lead": 1}}, bots="random")["error"]
    assert "The pin “cheap” changes points.Lead" in refusal
