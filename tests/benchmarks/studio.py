"""How soon the studio's figures come after a change, through its server."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from evenhand.studio.project import Project
from evenhand.studio.server import Studio
from evenhand.study import Request
from tests.benchmarks.figures import show
from tests.pipeline.studio.test_server import asking

SECONDS_BETWEEN_LOOKS = 0.02


def waits(ask, lions, bots):
    """Seconds to the first figures, and to win rates that are good to half a point."""
    start, first, task = time.perf_counter(), None, f"{bots}-{lions}"
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(ask, f"tweak?task={task}", changes={"deck.lion": lions}, bots=bots)
        while True:
            figures = answer.result() if answer.done() else ask("progress", task=task)["so_far"]
            if figures:
                seconds = time.perf_counter() - start
                first, rates = first or seconds, [row["after"] for row in figures["rows"] if row["after"]["fair"]]
                if all(each["high"] - each["low"] <= 0.01 for each in rates):
                    ask("cancel", task=task)
                    return first, seconds
            time.sleep(SECONDS_BETWEEN_LOOKS)


def main():
    print("The studio with Savana, once compiled: the median of 9 changes")
    met = []
    with TemporaryDirectory() as folder:
        studio = Studio(Project(Request("savana"), Path(folder), Path(folder)), 0)
        threading.Thread(target=studio.run, daemon=True).start()
        for bots in ("random", "heuristic"):
            _, *times = (waits(asking(studio.address), lions, bots) for lions in range(10, 20))
            first, sharp = map(median, zip(*times, strict=True))
            met.append(show(f"{bots}: first figures", first, "{:.2f} s", at_most=0.3))
            met.append(show(f"{bots}: ±0.5 points", sharp, "{:.2f} s", at_most=1))
        studio.stop()
    return all(met)
