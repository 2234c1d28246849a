"""What a report's folder keeps of a game, and that the copy reads what the original read."""

import base64
import re
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter
from pypdf import PdfReader

from evenhand.study import Overrides, load_study, study_files
from evenhand.study.edits import Edit, RuleSet, code_edits, edits
from evenhand_kernels.errors import InputError, RunError
from tests.examples.commands import run
from tests.kernels.compiler.mistakes import write_game
from tests.pipeline.report.test_output import contents
from tests.pipeline.study.samples import write
from tests.pipeline.versions.test_versions import edit, headline

pytestmark = pytest.mark.xdist_group("race")
FOLDER = Path("reports/game")
GAME = """import os, sys
from pathlib import Path
import numpy
from evenhand.rules import *
HERE = Path(__file__).parent
class Good(Card):
    points: int = column("Points")
    draws: int = column("Text", find=r"Draw (\\d)")
    flavour: str = column("Flavour")
{above}
class Race(Game):
    players = seats(Player, 2)
    bonus = option(int({bonus}), "A head start", between=(0, 99))
    {within}
    def play(self):
        self.players[0].score = {start}
        for player in self.players:
            player.score += self.roll(6)
            self.end_turn()
"""
CARDS = "Name,Count,Points,Text,Flavour,Artist's fee\nCoin,1,1,Draw 1.,Shiny,500\nGem,1,3,Shout.,Rare,750\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (project := tmp_path / "Ann's games" / "project").mkdir(parents=True)
    monkeypatch.chdir(project)
    monkeypatch.setenv("HOME", str(project.parent))
    return project


def game(bonus="0", above="", within="", start="self.bonus", file="game.py"):
    text = GAME.format(above=above, bonus=bonus, within=within, start=start)
    return write(
        Path(file), text.replace("PROJECT", Path.cwd().as_posix()).replace("HOME", Path.cwd().parent.as_posix())
    )


def copied(target):
    files = study_files(load_study(target), FOLDER)
    for name, content in files.items():
        write(FOLDER / name, content)
    assert not any(b"Ann's" in name.encode() + content for name, content in files.items())
    return files


def bonus_of(target=FOLDER):
    return load_study(target).baseline.options["bonus"]


@pytest.mark.parametrize(
    ("bonus", "above"),
    [
        ('open("data/bonus.txt").read()', ""),
        ('(HERE / "data/bonus.txt").read_text()', ""),
        ('(Path.cwd() / "data/bonus.txt").read_text()', ""),
        ('open("PROJECT/data/bonus.txt").read()', "# I keep it in PROJECT/data, and once in HOME/old/data."),
        ('open(BASE + "/data/bonus.txt").read()', 'BASE = "PROJECT"'),
        ('(Path.home() / "project/data/bonus.txt").read_text()', ""),
        ('numpy.loadtxt("PROJECT/data/bonus.txt")', ""),
        ('sum(int(each.read_text()) for each in Path("data").glob("*.txt"))', ""),
        ("open(open('data/where.txt.cfg').read()).read()", ""),
    ],
)
def test_a_file_of_the_projects_is_read_from_the_copy_however_it_is_named(project, monkeypatch, bonus, above):
    write(Path("data/bonus.txt"), "7")
    write(Path("data/where.txt.cfg"), f"{project.as_posix()}/data/bonus.txt")
    files = copied(game(bonus, above))
    write(Path("data/bonus.txt"), "9")
    assert (bonus_of(), bonus_of("game.py")) == (7, 9) and Path.cwd() == project
    assert study_files(load_study(FOLDER), FOLDER) == files
    sent = shutil.move(FOLDER, project.parents[1] / "sent")
    monkeypatch.chdir(project.parents[1])
    shutil.rmtree(project)
    assert bonus_of(sent) == 7


@pytest.mark.parametrize(
    ("file", "bonus", "above"),
    [
        ("../private/key.txt", '(HERE.parent / "private/key.txt").read_text()', ""),
        ("../private/key.txt", 'open("../private/key.txt").read()', ""),
        ("../private/key.txt", 'open("HOME/private/key.txt").read()', ""),
        (".env", 'open(".env").read() if os.path.isfile(".env") else 0', ""),
        (".config/key.txt", '(HERE / ".config/key.txt").read_text()', ""),
        ("own.xlsx", 'open("own.xlsx").read()', ""),
        ("../common/keys.py", "keys.KEY", 'sys.path.append(str(HERE.parent / "common"))\nimport keys'),
    ],
)
def test_a_private_file_is_left_out_and_read_where_it_lies_until_it_changes(monkeypatch, file, bonus, above):
    def keep(number):
        write(Path(file), "KEY = " * file.endswith(".py") + f"{number}")

    keep(77)
    assert set(copied(game(bonus, above))) == {"study.toml", "game/game.py", "game/evenhand-copy.json"}
    assert bonus_of() == 77
    keep(78)
    with pytest.raises(InputError, match=f"{re.escape(Path(file).name)}, which is not in the folder.*changed"):
        bonus_of()
    Path(file).unlink()
    with pytest.raises(InputError, match="has since gone"):
        bonus_of()
    keep(77)
    monkeypatch.chdir(Path.cwd().parent.rename(Path.cwd().parents[1] / "moved") / "project")
    assert bonus_of() == 77
    monkeypatch.setenv("EVENHAND_CACHE", "another computer")
    with pytest.raises(InputError, match="this computer does not know it"):
        bonus_of()


def test_files_of_one_name_are_told_apart():
    for folder, number in (("../a", 1), ("../b", 2), ("c", 3)):
        write(Path(folder, "n.txt"), str(number))
    copied(
        game(
            '20 * read("HOME/b/n.txt") + 5 * read("c/n.txt") + read("HOME/a/n.txt")',
            "read = lambda f: int(open(f).read())",
        )
    )
    assert bonus_of() == 56


@pytest.mark.parametrize("mark", [None, "pyproject.toml"])
def test_the_project_is_the_games_folder_unless_a_wider_one_is_marked(mark):
    write(Path("data/bonus.txt"), "7")
    write(Path(mark or "notes.txt"), "")
    files = copied(game('(HERE.parent / "data/bonus.txt").read_text()', file="games/game.py"))
    assert ("game/data/bonus.txt" in files, bonus_of()) == (bool(mark), 7)


def test_a_copy_that_would_read_other_files_stops():
    write(Path("../more/one.txt"), "7")
    copied(game('sum(int(each.read_text()) for each in (HERE.parent / "more").glob("*.txt"))'))
    with pytest.raises(InputError, match="does not look for that file"):
        bonus_of()
    copied(game("extra", 'try:\n    extra = (Path.home() / "extra.txt").read_text()\nexcept Exception:\n    extra = 0'))
    write(Path("../extra.txt"), "5")
    with pytest.raises(InputError, match="not as it was"):
        bonus_of()


def test_a_file_that_prepare_reads_is_copied_too():
    prepare = 'def prepare(rules):\n    rules.players = int(open("seats.txt").read())\n'
    write(Path("seats.txt"), "3")
    copied(write_game(Path(), "pass", prepare))
    write(Path("seats.txt"), "4")
    baseline = load_study(FOLDER).baseline
    assert baseline.game.compiled.rules_for(baseline.options).players == 3


def workbook(path):
    with xlsxwriter.Workbook(path) as book:
        for tab, text in (
            ("Goods", CARDS),
            ("Events", CARDS.replace("Coin,1,1", "Storm,1,-9")),
            ("Royalties", "Ann,9%"),
        ):
            sheet = book.add_worksheet(tab)
            for number, line in enumerate(text.splitlines()):
                sheet.write_row(number, 0, line.split(","))
        sheet.hide()


@pytest.mark.parametrize("name", ["cards.xlsx", "PROJECT/cards.xlsx", "HOME/cards.xlsx"])
def test_of_a_sheet_only_the_tabs_and_columns_in_use_are_kept(name):
    workbook(file := Path("../cards.xlsx" if "HOME" in name else "cards.xlsx"))
    within = f'goods, events = (sheet(Good, "{name}", tab=tab) for tab in ("Goods", "Events"))'
    options = load_study(path := game(within=within)).baseline.options
    kept = b"".join(copied(path).values()).decode()
    assert not re.search("Royalties|Artist|750|Shout", kept) and "Storm,1,-9,1,Shiny" in kept
    file.unlink()
    assert load_study(FOLDER).baseline.options == options


def test_the_copy_of_an_earlier_release_is_read_in_place_of_the_projects_files(project):
    for folder, number in ((FOLDER / "game", 7), (Path(), 9)):
        write(folder / "bonus.txt", str(number))
        write(folder / "cards.csv", CARDS.replace("Gem,1,3", f"Gem,1,{number}"))
    game('open("bonus.txt").read()', within='cards = sheet(Good, "PROJECT/cards.csv")', file=FOLDER / "game/game.py")
    for name in ("study.toml", "version.json", "findings.csv"):
        write(FOLDER / name, 'game = "game/game.py"')
    options = load_study(FOLDER).baseline.options
    assert (options["bonus"], options["points.Gem"]) == (7, 7)


def rules_of(target):
    study = load_study(target)
    return RuleSet.of(study.baseline, study.sheets)


def test_every_edited_cell_is_listed_with_whether_the_rules_read_it():
    write(Path("cards.csv"), CARDS)
    old = rules_of(game(within='cards = sheet(Good, "cards.csv")', start="self.cards[0].draws + self.cards[0].points"))
    write(
        Path("cards.csv"), CARDS.replace("Draw 1.,Shiny", "Draw 2.,Dull").replace("Shout.,Rare,750", "Sing.,Rare,800")
    )
    assert edits(old, rules_of("game.py")) == [
        Edit("Coin", "draws", "1", "2"),
        Edit("Coin", "flavour", "Shiny", "Dull", is_read=False),
        Edit("Coin", "Text", "Draw 1.", "Draw 2.", is_text=True),
        Edit("Gem", "Text", "Shout.", "Sing.", is_read=False, is_text=True),
        Edit("Gem", "Artist's fee", "", "edited", is_read=False, is_text=True),
    ]


def test_what_an_earlier_release_copied_makes_no_edit_and_does_not_come_onto_the_page():
    write(Path("../common/keys.py"), "KEY = 7")
    new = rules_of(game("keys.KEY", 'sys.path.append("HOME/common")\nimport keys'))
    files = {"project/game.py": Path("game.py").read_bytes(), "common/keys.py": b"KEY = 7"}
    assert list(code_edits(RuleSet(new.options, [], "project/game.py", files), new)) == []


def all_text_in(folder):
    texts = [name.encode() + content for name, content in contents(folder).items()]
    texts += [base64.b64decode(svg) for text in texts for svg in re.findall(rb"base64,([\w+/=]+)", text)]
    texts += [page.extract_text().encode() for file in folder.rglob("*.pdf") for page in PdfReader(file).pages]
    for file in folder.rglob("*.xlsx"):
        with zipfile.ZipFile(file) as book:
            texts += map(book.read, book.namelist())
    return b"".join(texts).decode(errors="replace")


def test_no_file_shows_a_path_or_an_unused_cell_though_an_edit_to_one_is_named(project):
    write(Path("cards.csv"), CARDS.replace("Shiny", f"{project.as_posix()}/coin.png"))
    path = game(
        "3", within='"""Drawn in HOME/art."""; cards = sheet(Good, "PROJECT/cards.csv"); credit = "See PROJECT/a"'
    )
    out = project.parent / "out"
    words = (path.resolve(), "--games", 500, "--out", out)
    run("report", *words)
    assert "Artist" not in all_text_in(out)
    edit("cards.csv", ",750", ",a secret sum")
    said = headline(*words)
    assert "The rules read nothing new in Artist's fee of “Gem”" in said
    assert headline(out / "game", "--out", out) == said == headline(*words)
    run("export", *words, "--format", "pdf,xlsx,csv,svg")
    shown = all_text_in(out)
    assert "evenhand report game --out ." in shown and "evenhand studio game.py" in shown
    assert not re.search(f"Ann(.|&#39;)s|a secret sum|{project.parents[1].name}", shown)


def test_sheets_of_one_name_are_named_without_their_full_paths(project):
    decks = [write(project / each / "deck.csv", "Name,Count\nLion,40\n") for each in "ab"]
    names = [each.name for each in load_study("savana", Overrides(deck=decks)).variants]
    assert names == ["deck=a/deck.csv", "deck=b/deck.csv"]


def test_a_tuned_deck_has_its_other_columns_only_beside_the_folder():
    write(Path("cards.csv"), CARDS)
    path = game(within='cards = sheet(Good, "cards.csv")', start="self.cards[0].points")
    folder = Path(run("tune", path, "--lever", "points.Coin=0..1", "--goal", "fair:seat", "--json")["path"])
    assert "Artist" not in all_text_in(folder)
    assert load_study(path, Overrides(deck=[folder / "deck.csv"])).baseline.options["points.Coin"] == 0
    whole = folder.with_name(f"{folder.name}-1-deck.csv").read_text(encoding="utf-8-sig")
    assert whole == CARDS.replace("Coin,1,1", "Coin,1,0")


def test_a_stored_run_far_away_is_found_again_without_its_path(project):
    run("simulate", game(), "--games", 100, "--data", "../results")
    [stored] = (each.parent for each in Path("../results").rglob("_run.json"))
    assert b"results" not in copied(stored)["study.toml"] and load_study(FOLDER).stored == stored.resolve()


def test_a_stored_runs_folder_keeps_a_tolerance_of_zero(project):
    run("simulate", game(), "--games", 100, "--data", "results")
    [stored] = (each.parent for each in Path("results").rglob("_run.json"))
    assert b"tolerance = 0" in study_files(load_study(stored, Overrides(tolerance=0)), FOLDER)["study.toml"]


def test_a_folder_whose_game_rests_on_something_unseen_stops_and_keeps_its_figures(monkeypatch):
    monkeypatch.setenv("BONUS", "0")
    run("report", game(above='BONUS = int(os.environ["BONUS"])', start="BONUS"), "--games", 500)
    before = contents(FOLDER)
    monkeypatch.setenv("BONUS", "3")
    with pytest.raises(InputError, match="no longer gives the figures there"):
        run("report", FOLDER)
    assert contents(FOLDER) == before


def test_a_file_that_is_read_late_is_copied_and_may_not_change():
    write(Path("bonus.txt"), "0")
    write(Path("more.txt"), "0")
    late = 'def __init__(self): self.start = int((HERE / "bonus.txt").read_text()) + int(open("more.txt").read())'
    path = game(within=late, start="self.start")
    run("report", path, "--games", 200, "--workers", 1)
    write(Path("bonus.txt"), "3")
    figures = pd.read_csv(FOLDER / "findings.csv")
    run("report", FOLDER, "--workers", 1)
    assert pd.read_csv(FOLDER / "findings.csv").equals(figures)
    write(Path("more.txt"), "3")
    with pytest.raises((InputError, RunError), match=r"more\.txt, which is not as it was"):
        run("report", FOLDER, "--workers", 1)
