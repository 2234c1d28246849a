"""Which folder a report goes in, and which exports stay beside it."""

import json
import shutil
from pathlib import Path

import pytest

from evenhand.study import shipped_studies
from tests.examples.commands import run
from tests.pipeline.study.samples import write

pytestmark = pytest.mark.usefixtures("in_a_scratch_folder")
SECOND = "s-81675b"  # the folder of b/s.toml


def study(path, games=100, more=""):
    return write(Path(path), f'game = "savana"\ngames = {games}\n{more}')


def folders(*words):
    reports = run("report", *words, "--json")["reports"]
    assert all(each["name"] == Path(each["path"]).name for each in reports)
    return [each["name"] for each in reports]


def exported(*words):
    (file,) = run("export", *words, "--format", "xlsx", "--json")["files"]
    return Path(file).relative_to(Path.cwd()).as_posix()


def test_studies_of_one_name_keep_a_folder_each(caplog):
    caplog.set_level("INFO", "evenhand")
    one, other = study("a/s.toml"), study("b/s.toml", 200)
    assert folders(one, other) == ["s", SECOND]
    assert "this one has the folder" in caplog.text
    first = Path("reports/s/index.html").read_bytes()
    assert exported(study(other, 300, 'title = "Edited"')) == f"reports/{SECOND}/export/numbers.xlsx"
    assert f"evenhand report reports/{SECOND}" in Path("reports", SECOND, "index.html").read_text(encoding="utf-8")
    assert folders(f"reports/{SECOND}", other) == [SECOND, SECOND]
    assert Path("reports/s/index.html").read_bytes() == first
    shutil.rmtree("reports/s")
    assert folders(other) == [SECOND]


def test_a_game_and_its_shipped_study_keep_a_folder_each():
    (shipped,) = (each for each in shipped_studies() if each.stem == "savana")
    first, second = folders("savana", shipped, "--games", 50, "--bots", "random")
    assert first == "savana" and second.startswith("savana-")


def test_a_project_that_moves_keeps_its_folders():
    folders(study("old/s.toml"), "--out", "old/reports")
    Path("old").rename("new")
    assert folders("new/s.toml", "--out", "new/reports") == ["s"]


def test_an_older_folder_goes_to_the_study_of_its_title():
    folders(study("a/s.toml"))
    manifest = Path("reports/s/.evenhand.json")
    older = json.loads(manifest.read_bytes())
    del older["notes"]["owner"]
    write(manifest, json.dumps(older))
    assert folders("reports/s") == ["s"]
    assert folders(study("b/s.toml", more='title = "Other"'), study("a/s.toml", 200)) == [SECOND, "s"]


def test_exports_last_as_long_as_their_figures():
    workbook = Path(exported(study("s.toml")))
    folders("reports/s")
    folders("s.toml")
    assert workbook.is_file()
    folders(study("other.toml", 200), "--name", "s")
    assert not workbook.exists()


def test_an_export_with_other_flags_gets_a_report_of_its_own():
    workbook = Path(exported(study("s.toml")))
    before = workbook.read_bytes()
    assert exported("s.toml", "--seed", 2) == "reports/s-export/export/numbers.xlsx"
    assert workbook.read_bytes() == before
    assert "seed = 2" in Path("reports/s-export/study.toml").read_text(encoding="utf-8")
