"""What looking inside the games adds to a default report."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.figures import show
from tests.benchmarks.releases import Installation
from tests.examples.commands import EXAMPLES

GAMES = ("pig.py", "orchard.py", "ironvale.py", "banners.py")
# It sets up what the command itself does before its imports.
WITHOUT = """
import gc, os
gc.set_threshold(50_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
from evenhand.cli import main
from evenhand.conducting import results
results.with_insides = lambda found, runner: found
main()
"""


def main():
    print("A first default report, once the bots are compiled")
    with TemporaryDirectory() as folder:
        today, met = Installation(Path(folder)), []
        today.evenhand("report", EXAMPLES / "lifeboat.py", "--bots", "random", "--games", 100)
        cache, compiled = today.folder / "cache", Path(folder, "compiled")
        shutil.copytree(cache, compiled)
        for name in GAMES:
            costs = []
            for start in (("-c", WITHOUT), ("-m", "evenhand")):
                for kept in (cache, today.folder / "data", today.folder / "reports"):
                    shutil.rmtree(kept)
                shutil.copytree(compiled, cache)
                costs.append(today.python(*start, "report", EXAMPLES / name).cpu_seconds)
            what = f"{name}: {costs[0]:.1f} CPU s without looking inside. That adds"
            met.append(show(what, costs[1] / costs[0] - 1, "{:.0%}", at_most=0.2))
        return all(met)
