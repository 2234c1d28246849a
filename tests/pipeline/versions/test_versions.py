import ast
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import evenhand
from evenhand.cli import app
from evenhand_kernels.compiler import build
from evenhand_kernels.errors import InputError
from tests.examples.commands import CORE_GAMES, EXAMPLES, run
from tests.kernels.games.harness import match_of

pytestmark = pytest.mark.xdist_group("race")
FOLDER, FEW = Path("reports/race"), ("--games", 4000)


def edit(file, old, new):
    text = Path(file).read_text(encoding="utf-8")
    assert old in text
    Path(file).write_text(text.replace(old, new), encoding="utf-8")


def headline(*words):
    return run("report", *words, "--json")["reports"][0]["headlines"][0]


def reworded(text):
    """Without comments, laid out afresh, and with another title and docstring."""
    return '"""New words."""\n# A note\n' + ast.unparse(
        ast.parse(text.replace('title = "', 'title = "A').replace('title="', 'title="A'))
    )


def test_wording_changes_no_run_id_and_compiles_nothing(race, monkeypatch):
    before = match_of(race)
    before.compile()
    race.write_text(
        reworded(race.read_text()).replace("def play(self) -> None:", 'def play(self) -> None:\n        "Play."')
    )
    edit("track.py", "10", "10  # steps")
    monkeypatch.setattr(build, "_compile", None)
    after = match_of(race)
    after.compile()
    assert after.id == before.id and after.game.about.title == "AThe race"


@pytest.mark.parametrize(
    "game", [EXAMPLES / "ironvale.py", EXAMPLES / "hearts.py", CORE_GAMES.parents[2] / "docs/examples/core/hearts.py"]
)
def test_the_layout_of_a_large_game_changes_no_run_id(game, tmp_path):
    shutil.copytree(game.parent, tmp_path / "copy")
    copy = tmp_path / "copy" / game.name
    copy.write_text(reworded(game.read_text()))
    assert match_of(copy).id == match_of(game).id


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("race.py", "// 1", "// 2"), ("track.py", "10", "11"), ("boosts.csv", "Rain,1,0", "Rain,1,1")],
)
def test_all_that_can_change_a_row_changes_the_run_id(race, file, old, new):
    before = match_of(race).id
    edit(file, old, new)
    assert match_of(race).id != before


def test_a_title_that_the_rules_read_is_part_of_the_rules(race):
    edit(race, "// 1", "// len(self.title)")
    before = match_of(race).id
    edit(race, "The race", "Race")
    assert match_of(race).id != before


def test_a_folder_gives_the_same_figures_whatever_is_edited_or_moved(race):
    run("report", race, *FEW)
    figures = (FOLDER / "findings.csv").read_bytes()
    for file in ("race.py", "track.py", "boosts.csv"):
        Path(file).unlink()
    shutil.rmtree("data")
    shutil.move(FOLDER, "moved")
    run("export", "moved", "--format", "csv")
    assert Path("reports/moved/export/findings.csv").read_bytes() == figures


def test_a_report_after_a_change_keeps_the_last_and_says_what_the_change_did(race):
    run("report", race, *FEW)
    first = (FOLDER / "findings.csv").read_bytes()
    edit(race, "Get furthest", "Go far")
    assert "Since" not in headline(race, "--games", 5000) + headline(race, *FEW)
    edit("boosts.csv", "Rain,1,0", "Rain,1,2")
    edit(race, "option(0,", "option(1,")
    said = headline(race, *FEW)
    assert all(
        each in said for each in ("Since version 1", "steps of “Rain” went from 0 to 2", "head_start went from 0 to 1")
    )
    assert "1 line of race.py changed" in said and "the win rate of seat 1 from " in said
    assert (FOLDER / "history/1/findings.csv").read_bytes() == first
    assert headline(race, *FEW) == said == headline(FOLDER)
    page = (FOLDER / "index.html").read_text()
    assert 'href="history/1/index.html"' in page and 'class="added">+    head_start = option(1,' in page
    assert len(pd.read_csv(FOLDER / "charts/versions-tie-rate.csv")) >= 2
    run("export", FOLDER, "--format", "pdf")

    moved = evenhand.compare([FOLDER / "history/1", FOLDER]).set_index(["metric", "subject"])
    assert moved.difference["win_rate_seat", "1"] == pytest.approx(0.255, abs=0.03)  # 72 wins and 7 ties in 100

    edit("track.py", "10", "12")
    assert "Since version 2" in headline(race, *FEW)
    (FOLDER / "history/1/notes.txt").write_text("mine")
    assert [each["version"] for each in run("history", FOLDER, "--json")["versions"]] == [1, 2]
    unanswered = CliRunner().invoke(app, ["history", str(FOLDER), "--prune"], input="")
    assert (unanswered.exit_code, "add --yes" in unanswered.stderr) == (1, True)
    assert run("history", FOLDER, "--prune", "--keep", 1, "--yes", "--json")["removed"] == [1]
    assert [each.name for each in (FOLDER / "history/1").iterdir()] == ["notes.txt"]
    assert "Since version 2" in headline(race, *FEW)


def test_a_version_is_kept_though_a_spreadsheet_has_saved_over_its_findings(race):
    run("report", race, *FEW)
    (FOLDER / "findings.csv").write_text("variant;bots\nbaseline;random\n", encoding="utf-8")
    edit(race, "option(0,", "option(1,")
    assert "head_start went from 0 to 1" in headline(race, *FEW)
    assert "option(0," in (FOLDER / "history/1/game/race.py").read_text(encoding="utf-8")


def test_a_folder_without_a_copy_says_when_its_game_has_changed(race, caplog):
    run("report", race, *FEW)
    (FOLDER / "version.json").unlink()
    shutil.rmtree(FOLDER / "game")
    edit(FOLDER / "study.toml", "game/race.py", "../../race.py")
    edit("track.py", "10", "4")
    assert "the game has changed" in headline(FOLDER) and "kept no copy" in caplog.text
    assert (FOLDER / "history/1/index.html").is_file()


def test_two_game_files_are_compared_by_name_and_what_only_one_has_is_listed(race):
    shutil.copy(race, "new.py")
    edit("new.py", '"snail"', '"slug"')
    edit("new.py", "self.head_start +", "3 +")
    edit("new.py", '    head_start = option(0, "Steps for the first seat", between=(0, 9))\n', "")
    moved = pd.DataFrame(run("compare", race, "new.py", *FEW, "--json")["differences"]).set_index(["metric", "subject"])
    assert moved.difference["win_rate_seat", "1"] == pytest.approx(0.255, abs=0.03) and set(moved.variant) == {"new.py"}
    assert moved.low["win_rate_seat", "1"] < moved.high["win_rate_seat", "1"]
    assert set(moved.loc["win_rate_role"].index) == {"hare", "tortoise"}
    folder = Path("reports/race+vs-new")
    page = (folder / "index.html").read_text()
    assert "<td>slug</td><td>new.py</td>" in page and "<td>snail</td><td>baseline</td>" in page

    Path("study.toml").write_text(
        'game = "race.py"\ngames = 4000\n[set]\nhead_start = 0\n[variants.new]\ngame = "new.py"\n', encoding="utf-8"
    )
    assert list(evenhand.compare("study.toml", bots="random").difference) == pytest.approx(list(moved.difference))
    Path("new.py").unlink()
    assert list(evenhand.compare(folder).difference) == pytest.approx(list(moved.difference))


def test_a_runs_folder_is_reported_as_it_is_without_its_game(race):
    expected = evenhand.findings(race, bots="random", games=4000).query("metric != 'card_imbalance'")
    [stored] = [
        path.parent for path in Path("data").rglob("_run.json") if json.loads(path.read_text())["games"] == 4000
    ]
    race.unlink()
    assert evenhand.findings(stored).equals(expected)
    folder = run("report", stored, "--json")["reports"][0]["path"]
    assert evenhand.findings(folder).equals(expected)
    with pytest.raises(InputError, match="--bots needs a game to play"):
        evenhand.findings(stored, bots="search")
    with pytest.raises(InputError, match="only its first 4,000 games"):
        evenhand.findings(stored, games=5000)
