"""Runs the commands in the docs, and follows their links.

A line `$ evenhand …` in a `console` block is run, with few games, and so is `$ pytest …`. A block below
`<!-- file: NAME -->` is written first.
"""

import importlib
import inspect
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from evenhand.cli import app
from tests.examples.commands import run
from tests.release.surface import python_names

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
STEP = re.compile(
    r"<!-- file: (?P<name>\S+) -->\n```\w+\n(?P<text>.*?)```|^\$ evenhand (?P<words>[^\n]+)|^\$ pytest (?P<tests>\S+)",
    re.S | re.M,
)
FEW = {"--games": 600, "--budget": 400_000}


def steps_of(page):
    return list(STEP.finditer(page.read_text(encoding="utf-8").replace("\\\n", " ")))


def with_few_games(words):
    flags = {flag for parameter in get_command(app).commands[words[0]].params for flag in parameter.opts}
    few = FEW | {"--games": 4} if "--deep" in words or any("search" in word for word in words) else FEW
    if "--precision" in words:
        return [*words, "--precision", 0.05]
    return [*words, *(part for flag in flags & few.keys() for part in (flag, few[flag]))]


@pytest.mark.usefixtures("in_a_scratch_folder")
@pytest.mark.parametrize("page", [page for page in PAGES if steps_of(page)], ids=lambda page: page.name)
def test_the_commands_work(page):
    for folder in ("data/studies", "data/decks", "docs/examples"):
        shutil.copytree(ROOT / folder, folder)
    for step in steps_of(page):
        if step["name"]:
            Path(step["name"]).parent.mkdir(parents=True, exist_ok=True)
            Path(step["name"]).write_text(step["text"], encoding="utf-8")
        elif step["tests"]:
            subprocess.run([sys.executable, "-m", "pytest", step["tests"]], check=True)
        else:
            run(*with_few_games(shlex.split(step["words"], comments=True)))


@pytest.mark.usefixtures("in_a_scratch_folder")
def test_the_notebook_example_works():
    page = (ROOT / "docs" / "notebook.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), {})
    assert Path("roles.png").stat().st_size > 10_000


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


@pytest.mark.parametrize(
    ("package", "page"),
    [("evenhand", "notebook.md"), ("evenhand.rules", "your-game.md"), ("evenhand_kernels", "writing-a-game.md")],
)
def test_every_public_name_is_documented(package, page):
    text, module = (ROOT / "docs" / page).read_text(encoding="utf-8"), importlib.import_module(package)
    names = set(module.__all__)
    if package == "evenhand.rules":  # the language is also its classes' members, and each is named as code
        names |= {claim.split()[0].rpartition(".")[2] for claim in python_names() if claim.startswith(package)}
        text = " ".join(re.findall(r"`([^`\n]+)`", text))
    else:
        values = [getattr(module, name) for name in names]
        assert all(each.__doc__ for each in values if inspect.isfunction(each) or type(each) is type)
    assert names <= set(re.findall(r"\w+", text))
