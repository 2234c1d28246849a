"""`evenhand runs`, and `--prune`."""

import json
import shutil

import pandas as pd
import pytest
from typer.testing import CliRunner

from evenhand.cli import app
from evenhand.runs import stored_runs
from evenhand.runs.folder import RunFolder
from evenhand.study import open_game
from evenhand_kernels.engine.match import Match
from evenhand_kernels.errors import InputError
from tests.pipeline.runs.stores import RACE, contents, match_of, parts_in, stored, write_race
from tests.pipeline.runs.test_store import DECK_BUILDER


def runs(data, *flags, answer=None):
    return CliRunner().invoke(app, ["runs", "--data", str(data), *flags], input=answer)


def statuses(data):
    return {run.path: run.status for run in stored_runs(data)}


@pytest.fixture
def game(tmp_path):
    return write_race(tmp_path / "game")


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def current(data):
    return stored(match_of(changes={"players": 3, "round_tie": "void"}), 1234, data).path


@pytest.fixture
def outdated(game, data):
    run = stored(match_of(game), 50, data)
    assert statuses(data)[run.path] == "current"
    game.with_name("die.csv").write_text("1,1,1", encoding="utf-8")
    return run.path


def test_the_list(data, current, outdated):
    table = " ".join(runs(data).stdout.split())
    assert f"savana {current.name} players=3, round_tie=void random 1 1,234" in table
    assert "removes the 1 run" in table
    race, savana = json.loads(runs(data, "--json").stdout)["runs"]
    assert (race["game"], race["status"], race["games"], race["path"]) == ("race", "outdated", 50, str(outdated))
    assert (savana["status"], savana["options"]["players"]) == ("current", 3)
    assert savana["bytes"] == sum(path.stat().st_size for path in current.iterdir())


def test_old_results_stay_and_are_not_mixed_with_new(game, data, outdated):
    before = contents(outdated)
    run = stored(match_of(game), 60, data)
    assert (run.simulated, contents(outdated), len(pd.read_parquet(outdated))) == (60, before, 50)
    assert (run.frame()["place"] % 2 == 0).all()  # the new die's steps are all even
    assert statuses(data) == {outdated: "outdated", run.path: "current"}


@pytest.mark.parametrize(("answer", "status"), [("n\n", 0), ("\n", 0), ("", 1)])
def test_pruning_asks_first(data, outdated, answer, status):
    result = runs(data, "--prune", answer=answer)
    assert (result.exit_code, bool(parts_in(outdated))) == (status, True)
    assert str(outdated) in result.stderr


@pytest.mark.parametrize(("flags", "answer"), [((), "y\n"), (("--yes",), None)])
def test_pruning_removes_only_what_will_not_be_used(data, current, outdated, flags, answer):
    stored(match_of(debug=True), 1, data)
    before = contents(current)
    assert "Removed 2 runs" in runs(data, "--prune", *flags, answer=answer).stdout
    assert contents(data) == before
    assert list(data.glob("*/*")) == [current]


def test_pruning_leaves_other_peoples_files(data, outdated):
    (data / "race" / "mine").mkdir()
    mine = [outdated / "notes.txt", outdated / "part-1.parquet", data / "race" / "mine" / "_run.json"]
    for path in mine:
        path.write_text("{}", encoding="utf-8")
    result = json.loads(runs(data, "--prune", "--yes", "--json").stdout)
    assert [run["path"] for run in result["removed"]] == [str(outdated)]
    assert sorted(contents(data)) == sorted(mine)


def test_pruning_leaves_a_run_that_is_being_written(data, outdated):
    lock = RunFolder(outdated).try_lock()
    assert "another command is writing" in runs(data, "--prune", "--yes").stderr
    assert parts_in(outdated)
    lock.release()


@pytest.mark.parametrize(
    ("file", "text", "status"),
    [
        ("game", None, "game not loaded"),
        ("game", "def (", "game not loaded"),
        ("game", RACE + "def prepare(rules): mistake", "game not loaded"),
        ("manifest", "{", "damaged"),
        ("manifest", '{"format": 2}', "newer format"),
    ],
    ids=["moved", "broken", "mistake", "damaged", "newer"],
)
def test_what_is_in_doubt_is_kept(game, data, outdated, file, text, status):
    path = game if file == "game" else outdated / "_run.json"
    path.unlink()
    if text:
        path.write_text(text, encoding="utf-8")
    assert statuses(data) == {outdated: status}
    assert status in runs(data).stdout
    assert "Nothing was removed" in runs(data, "--prune", "--yes").stdout
    assert parts_in(outdated)


@pytest.mark.parametrize("games", [50, 80], ids=["read", "topped up"])
@pytest.mark.parametrize("order", [("one", "two"), ("two", "one")])
def test_a_run_stays_while_any_copy_of_its_game_uses_it(tmp_path, data, games, order):
    path = stored(match_of(write_race(tmp_path / "one")), 50, data).path
    assert stored(match_of(write_race(tmp_path / "two")), games, data).path == path
    for edited, status in zip(order, ("current", "outdated"), strict=True):
        assert len(pd.read_parquet(path)) == games
        (tmp_path / edited / "die.csv").write_text("1,1,1", encoding="utf-8")
        assert statuses(data) == {path: status}
        runs(data, "--prune", "--yes")
    assert not path.exists()


def test_a_run_of_an_option_that_is_gone_is_outdated(game, data):
    run = stored(match_of(game, {"players": 3}), 5, data)
    game.write_text(game.read_text(encoding="utf-8").replace("(2, 3)", "(2, 2)"), encoding="utf-8")
    assert statuses(data) == {run.path: "outdated"}


def test_a_project_that_moves_stays_current(tmp_path):
    before = tmp_path / "before"
    stored(match_of(write_race(before)), 5, before / "data")
    shutil.move(before, tmp_path / "after")
    assert list(statuses(tmp_path / "after" / "data").values()) == ["current"]


def test_a_run_with_a_card_list_is_current(data):
    game = open_game(str(DECK_BUILDER))
    game = game.with_cards(dict(list(game.cards.items())[:9]))
    run = stored(Match(game, game.resolve({"cost.net": 3})), 5, data)
    assert statuses(data) == {run.path: "current"}


def test_no_runs_and_bad_flags(tmp_path):
    assert "Nothing is stored" in runs(tmp_path / "nowhere").stdout
    (tmp_path / "file").touch()
    assert isinstance(runs(tmp_path / "file").exception, InputError)
    assert isinstance(runs(tmp_path, "--yes").exception, InputError)
