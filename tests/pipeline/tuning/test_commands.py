"""`tune` and `sensitivity`, on real games."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from pypdf import PdfReader
from python_calamine import CalamineWorkbook
from typer.testing import CliRunner

import evenhand
from evenhand.cli import app
from evenhand.conducting.sensitivity import sensitivity
from evenhand.conducting.tuning import tune
from evenhand.report.facts import Facts
from evenhand.report.sections.sensitivity import Levers
from evenhand.report.sections.tuning import headlines
from evenhand.runs import Workers
from evenhand.study import Overrides, Tune, TuneRequest, load_study
from evenhand.tuning.journal import Journal
from evenhand_kernels.errors import InputError
from tests.examples.commands import CORE_GAMES
from tests.pipeline.runs.clusters import LoopbackCluster

pytestmark = pytest.mark.xdist_group("tuning commands")

LIFEBOAT = CORE_GAMES / "lifeboat.py"
DECK_BUILDER = LIFEBOAT.with_name("deck_builder.py")
SMALL = Tune(("deck.lion=12..26", "round_tie"), ("fair:role",), budget=60_000)


def run(folder, *words):
    flags = [
        "--data",
        str(folder / "data"),
        "--out",
        str(folder / "out"),
        *["--bots", "random"] * ("--bots" not in words),
    ]
    result = CliRunner().invoke(app, [*words, *flags], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if "--json" in words else result.stdout


def tuned(folder, wanted, target="savana", workers=2, progress=None, games=None, **flags):
    with Workers(workers, progress=progress) as pool:
        return tune(replace(load_study(target, Overrides(**flags)), tune=wanted), folder, pool, games)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """Four like animals are fair by symmetry. The lion is given four cards from the giraffe."""
    folder = tmp_path_factory.mktemp("planted")
    (folder / "planted.toml").write_text(
        """
        game = "savana"
        [set]
        deck = {antelope = 15, giraffe = 11, elephant = 15, lion = 19}
        value = {antelope = 5, giraffe = 5, elephant = 5, lion = 5}
        [vary]
        players = [3, 4]
        [tune]
        levers = ["deck.*=8..22"]
        goals = ["fair:role", "turns<=60"]
        keep_total = "deck"
        budget = 500_000
        """,
        encoding="utf-8",
    )
    return folder, run(folder, "tune", str(folder / "planted.toml"), "--json")


def test_a_planted_imbalance_is_removed(planted):
    _, answer = planted
    assert answer["met"] is True
    assert set(answer["options"].values()) == {15}
    assert answer["changes"] == {"deck.giraffe": 15, "deck.lion": 15}
    assert [goal["verdict"] for goal in answer["before"]["goals"]] == ["missed", "met"]
    assert {sum(each["options"].values()) for each in answer["finalists"]} == {60}
    assert answer["simulated"] == answer["games"] <= 500_000


def test_only_finalists_are_stored(planted):
    folder, answer = planted
    assert len(answer["finalists"]) == 2  # the third differed from one of these only by moves that did nothing
    assert len(list((folder / "data" / "savana").glob("*/_run.json"))) == (2 + 1) * 2 < answer["candidates"]


def test_the_study_file_gives_the_reported_figures_from_a_fresh_seed(planted, tmp_path):
    _, answer = planted
    report = Path(answer["path"])
    assert load_study(report).seed == answer["seed"] != 1
    again = evenhand.findings(report, data=tmp_path)
    assert list(again["estimate"]) == pytest.approx(list(pd.read_csv(report / "findings.csv")["estimate"]))
    goal = answer["goals"][0]
    after = again[(again["variant"] == f"tuned, {goal['variant']}") & (again["metric"] == "win_rate_role")]
    worst = after[after["subject"] == goal["subject"]].iloc[0]
    assert worst["estimate"] - 1 / worst["players"] == pytest.approx(goal["estimate"])
    assert set(after["verdict"]) == {"fair"}


def test_the_page_says_what_to_change_and_the_deck_sheet_reads_back(planted):
    report = Path(planted[1]["path"])
    page = (report / "index.html").read_text(encoding="utf-8")
    assert "change deck.giraffe from 11 to 15 and deck.lion from 19 to 15" in page
    assert (report / "charts" / "before-and-after-role.svg").exists()
    options = load_study("savana", Overrides(deck=[report / "deck.csv"])).baseline.options
    assert (options["deck.lion"], options["deck.antelope"], options["value.lion"]) == (15, 15, 5)


def test_an_export_or_report_of_the_folder_loses_nothing_of_the_tuning(planted, tmp_path):
    report = shutil.copytree(planted[1]["path"], tmp_path / "out" / "fair")
    lasting = ["tuning.html", "deck.csv", "goals.csv", "export/before-and-after-role.png"]
    before = [(report / name).read_bytes() for name in lasting]
    run(tmp_path, "export", str(report), "--format", "csv", "--games", "200")
    run(tmp_path, "report", str(report), "--games", "200")
    assert [(report / name).read_bytes() for name in lasting] == before
    assert b"To meet every goal" in before[0]
    assert b"To meet every goal" not in (report / "index.html").read_bytes()
    links = re.findall(r'href="([^"#]*before-and-after[^"]*)"', before[0].decode())
    assert [(report / link).is_file() for link in links] == [True]
    assert re.search(r'href="data:text/csv[^"]*" download="[^"]*before-and-after-role.csv"', before[0].decode())


def test_the_pdf_and_the_workbook_of_the_folder_hold_the_tuning(planted, tmp_path):
    report = shutil.copytree(planted[1]["path"], tmp_path / "out" / "fair")
    run(tmp_path, "export", str(report), "--format", "pdf,xlsx,png", "--dpi", "40")
    first_page = " ".join(PdfReader(report / "export" / "report.pdf").pages[0].extract_text().split())
    assert "change deck.giraffe from 11 to 15" in first_page
    assert {"goals", "before-and-after-role"} <= {
        *CalamineWorkbook.from_path(report / "export/numbers.xlsx").sheet_names
    }
    assert b"To meet every goal" in (report / "index.html").read_bytes()


def test_impossible_goals_give_the_nearest_and_what_they_miss(tmp_path):
    words = ["--lever", "deck.antelope=30..36", "--goal", "turns<=20", "--goal", "tie_rate<=0.5", "--budget", "60000"]
    answer = run(tmp_path, "tune", "savana", *words, "--json")
    assert answer["met"] is False
    assert [each["options"]["deck.antelope"] for each in answer["finalists"]] == [30, 31, 32]
    assert [goal["verdict"] for goal in answer["goals"]] == ["missed", "met"]
    assert "No candidate was shown to meet every goal" in run(tmp_path, "tune", "savana", *words)


def test_the_smallest_change_wins_and_may_be_none(tmp_path):
    wanted = Tune(("deck.antelope=0..100",), ("turns<=49.6",), budget=200_000)
    best = tuned(tmp_path, wanted, games=5000).best
    assert best.met
    assert 49.6 - 0.64 < best.worst[0].estimate < 49.6  # a card is worth 0.64 turns
    already = tuned(tmp_path, replace(wanted, goals=("turns<=70",)), games=500)
    assert already.met
    assert already.best.changes == {}


def test_a_change_that_is_not_needed_is_called_so(tmp_path):
    found = tuned(tmp_path, Tune(("deck.lion=20..21",), ("turns<=70",)), games=500)
    assert [each.text for each in headlines(found)] == [
        "To meet every goal, change deck.lion from 19 to 20.",
        "The rules as they are already meet every goal.",
    ]


def test_a_search_goes_on_where_it_was_stopped_and_workers_change_nothing(tmp_path):
    def stop_half_way(progress):
        if progress.done > 20_000:
            raise KeyboardInterrupt

    whole = tuned(tmp_path / "whole", SMALL, workers=1)
    with pytest.raises(KeyboardInterrupt):
        tuned(tmp_path, SMALL, progress=stop_half_way)
    [journal] = (tmp_path / ".searches").iterdir()
    kept = sum(entry[[("fair_share", "")]].games[0] for entry in Journal(journal).entries.values())
    resumed = tuned(tmp_path, SMALL)
    assert resumed.finalists == whole.finalists
    assert 0 < kept == whole.simulated - resumed.simulated
    assert whole.games <= SMALL.budget
    assert tuned(tmp_path, SMALL).simulated == 0


def test_unplayable_candidates_are_skipped(tmp_path):
    empty = {f"deck.{animal}": 0 for animal in ("antelope", "giraffe", "elephant")} | {"deck.lion": 30}
    wanted = Tune(("deck.lion=0..22",), ("turns<=1",), budget=5000)
    found = tuned(tmp_path, wanted, set=empty)
    assert (found.candidates, found.best.options) == (3, {"deck.lion": 20})
    with pytest.raises(InputError, match=r"No candidate .* the deal takes 20 cards"):
        tuned(tmp_path, replace(wanted, levers=("deck.lion=0..19",)), set=empty)


def test_too_small_a_budget_is_refused(tmp_path):
    with pytest.raises(InputError, match="--budget at least 500"):
        tuned(tmp_path, replace(SMALL, budget=0))


def test_a_budget_that_no_study_could_hold_is_refused():
    with pytest.raises(InputError, match="--budget cannot be"):
        TuneRequest("savana", budget=10**16).study()


def test_a_cluster_gives_the_answers_of_threads(tmp_path):
    study = replace(load_study("savana", Overrides(games=500)), tune=replace(SMALL, budget=2000))

    def answers(folder, scheduler):
        with Workers(scheduler=scheduler) as workers:
            return tune(study, folder, workers).finalists, sensitivity(study, ["deck.lion"], folder, workers).frame

    finalists, effects = answers(tmp_path / "threads", None)
    with LoopbackCluster(tmp_path) as cluster:
        cluster.add_workers(1)
        there = answers(tmp_path / "cluster", cluster.address)
    assert there[0] == finalists
    pd.testing.assert_frame_equal(there[1], effects)


def test_a_card_list_is_tuned_by_any_cell_and_written_as_a_sheet(tmp_path):
    flags = {"set": ["rounds=2"]}
    wanted = ["--lever", "cost.net=3..4", "--lever", "effect.net=draw,fame", "--goal", "turns<=99", "--budget", "2000"]
    answer = run(tmp_path, "tune", str(DECK_BUILDER), "--set", "rounds=2", *wanted, "--json")
    assert answer["changes"]["cost.net"] == 3
    printed = load_study(DECK_BUILDER, Overrides(deck=[Path(answer["path"], "deck.csv")], **flags)).baseline.options
    assert printed == {**load_study(DECK_BUILDER, Overrides(**flags)).baseline.options, **answer["changes"]}
    assert load_study(answer["path"]).variants[1].options == printed


def test_sensitivity_of_a_co_operative_game_is_in_its_win_rate(tmp_path):
    answer = run(tmp_path, "sensitivity", str(LIFEBOAT), "--lever", "distance", "--games", "5000", "--json")
    effects = pd.DataFrame(answer["effects"])
    assert list(effects["metric"].unique()) == ["win_rate_team", "mean"]
    nearer, further = effects[effects["metric"] == "win_rate_team"].sort_values("value")["difference"]
    assert nearer > 0 > further
    report = Path(answer["path"])
    run(tmp_path, "report", str(report))
    assert "Which lever matters" in (report / "sensitivity.html").read_text(encoding="utf-8")
    assert len(pd.read_csv(report / "sensitivity.csv")) == len(effects)
    assert (report / "export" / "levers-win-rate.png").is_file()


def test_a_larger_change_that_may_be_chance_is_allowed_for_in_the_headline(tmp_path):
    with Workers() as workers:
        found = sensitivity(load_study("savana", Overrides(games=50)), ["deck.lion"], tmp_path, workers)
    up, down = (row for row in found.effects if row.metric == "mean")
    turns = [up._replace(difference=3, low=-1, high=7), down._replace(difference=1, low=0.9, high=1.1)]
    found = replace(found, results=replace(found.results, differences=turns))
    [headline] = Levers(found, Facts(found.results)).headlines()
    assert headline.text.endswith("by 1, the most of any step that stands clear of chance.")


def test_a_co_operative_game_is_tuned_to_a_win_rate(tmp_path):
    words = ["--lever", "distance=1..80", "--goal", "win_rate=0.45..0.6", "--budget", "100000", "--json"]
    answer = run(tmp_path, "tune", str(LIFEBOAT), *words)
    assert answer["met"]
    assert answer["changes"]
    assert 0.45 < answer["goals"][0]["low"] < answer["goals"][0]["high"] < 0.6


def test_sensitivity_moves_the_deck_one_step_each_way_largest_first(tmp_path):
    answer = run(tmp_path, "sensitivity", "savana", "--games", "10000", "--json")
    effects = pd.DataFrame(answer["effects"])
    assert effects.groupby("metric").size().to_dict() == {"imbalance": 8, "tie_rate": 8, "mean": 8}
    assert all(rows["difference"].abs().is_monotonic_decreasing for _, rows in effects.groupby("metric"))
    assert effects.iloc[0][["lever", "value", "verdict"]].tolist() == ["deck.lion", 20, "matters"]
    turns = effects[effects["metric"] == "mean"].set_index("step")
    assert turns.loc["deck.lion=18", "high"] < 0 < turns.loc["deck.lion=20", "low"]
    page = (Path(answer["path"]) / "index.html").read_text(encoding="utf-8")
    assert "deck.lion=20 raises the largest gap from fair" in page
    assert "counts is shown to move the tie rate" in page


def test_sensitivity_tries_each_choice_and_skips_steps_that_cannot_be_played(tmp_path):
    flags = Overrides(set={"face_down_limit": 1, "hand_size": 10, "deck.antelope": 0, "deck.giraffe": 0}, games=50)
    study = load_study("savana", replace(flags, set={**flags.set, "deck.lion": 18}, vary=["players=3,4"]))
    with Workers() as workers:
        effects = sensitivity(study, ["round_tie", "face_down_limit", "deck.lion"], tmp_path, workers).frame
    assert set(effects["step"]) == {"round_tie=fewest_cards", "round_tie=void", "face_down_limit=2", "deck.lion=19"}
    assert (effects["variant"] == effects["step"] + ", " + effects["baseline"]).all()


def test_sensitivity_names_the_levers_that_it_left_out(tmp_path):
    said = " ".join(run(tmp_path, "sensitivity", "savana", "--games", "500").split())
    left_out = said.partition("Only the deck's counts were moved, and not ")[2]
    assert all(each in left_out for each in ("value.*", "hand_size", "round_tie", "--lever"))
    assert "deck.*" not in left_out and "players" not in left_out.partition("Report:")[0]
    assert "Only the deck" not in run(tmp_path, "sensitivity", "savana", "--games", "500", "--lever", "deck.lion")


def test_no_deck_sheet_is_offered_if_no_card_changes(tmp_path):
    wanted = ["--lever", "hand_size=3,4", "--goal", "turns<=99", "--budget", "2000", "--json"]
    answer = run(tmp_path, "tune", "savana", *wanted)
    assert list(answer["changes"]) == ["hand_size"]
    assert not Path(answer["path"], "deck.csv").exists()
    assert "deck.csv" not in Path(answer["path"], "index.html").read_text(encoding="utf-8")
