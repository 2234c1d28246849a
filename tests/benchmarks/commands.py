"""How long a designer waits: for `make report`, for a report after an edit to a rule, and for a wide sweep."""

import os
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from evenhand.runs import Workers, simulate
from tests.benchmarks.figures import seconds, show
from tests.kernels.games.harness import match_of

PROJECT = Path(__file__).parents[2]
EXAMPLES = PROJECT / "docs" / "examples"
FIRST_RELEASE = "a3c7054"
FIRST_RELEASE_SECONDS = 167  # for a first report, on the machine that docs/benchmarks.md names
SWEEPS = {
    "savana": {"deck.lion": range(10, 30), "deck.elephant": range(10, 35)},
    "vikings_landing": {
        "resources.boats": range(9, 19),
        "resources.money": range(9, 19),
        "resources.might": range(9, 14),
    },
}


def wait_for(folder, *words, **more):
    settings = os.environ | {"EVENHAND_CACHE": str(folder / "cache")} | more
    command = [sys.executable, "-m", "evenhand", *words]
    return seconds(subprocess.run, command, cwd=folder, env=settings, capture_output=True, check=True)


def first_releases_report(folder):
    """Its source comes from the git history, and runs on today's libraries."""
    archive = folder.with_suffix(".tar")
    subprocess.run(["git", "archive", "--output", archive, FIRST_RELEASE], cwd=PROJECT, check=True)
    shutil.unpack_archive(archive, folder)
    packages = [folder / "kernels", folder / "pipeline"]
    subprocess.run([sys.executable, "-m", "compileall", "-q", *packages], check=True)
    return wait_for(folder, "report", PYTHONPATH=os.pathsep.join(map(str, packages)))


def reports(folder):
    show("evenhand --help", wait_for(folder, "--help"), "{:.2f} s")
    then, now = first_releases_report(folder / FIRST_RELEASE), wait_for(folder, "report")
    met = [
        show("evenhand report", now, "{:.0f} s", at_most=FIRST_RELEASE_SECONDS * 2 / 3),
        show(f"against the first release's {then:.0f} s, here and now", now / then, "{:.2f}", at_most=2 / 3),
    ]
    for made in ("data", "reports", "cache/remembered"):
        shutil.rmtree(folder / made)
    first, second = wait_for(folder, "report"), wait_for(folder, "report")
    show("the same, once compiled", first, "{:.0f} s")
    return [*met, show(f"again, in {second:.1f} s: against that", second / first, "{:.1%}", at_most=0.05)]


def after_an_edit(folder):
    for name in ("ironvale.py", "ironvale.csv"):
        shutil.copy(EXAMPLES / name, folder)
    before = os.times()
    wait_for(folder, "report", "ironvale.py", "--games", "2000")
    spent = sum(os.times()[2:4]) - sum(before[2:4])
    return show("a first report of 2,000 games of Ironvale", spent, "{:.0f} CPU s", at_most=10)


def sweep(game, data, games=2000):
    values = SWEEPS[game]
    matches = [match_of(game, dict(zip(values, each, strict=True))) for each in product(*values.values())]
    matches[0].compile()
    with Workers(1) as worker:
        storing = seconds(simulate, [(match, games) for match in matches], data, worker)
    playing = sum(seconds(match.play, 0, games) for match in matches)
    what = f"{game}, {len(matches)} variants of {games:,} games in {storing:.1f} s: playing"
    return show(what, playing / storing, "{:.0%}", at_least=0.5)


def main():
    print("Whole commands, from an empty folder and a cold cache; and sweeps, on one worker")
    with TemporaryDirectory() as name:
        folder = Path(name)
        return all([*(sweep(game, folder / "sweeps") for game in SWEEPS), after_an_edit(folder), *reports(folder)])
