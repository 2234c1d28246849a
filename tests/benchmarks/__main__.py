"""`make bench`, or `make bench ONLY="kernels bots"`. Run it on a quiet machine. Exits with 1 if a target is missed."""

import importlib
import sys

BENCHMARKS = (
    "kernels",
    "speeds",
    "throughput",
    "bots",
    "learned",
    "skill",
    "cards",
    "decks",
    "inside",
    "studio",
    "hearts",
    "language",
    "editing",
    "cluster",
    "tuning",
    "commands",
)

chosen = sys.argv[1:] or BENCHMARKS
if unknown := set(chosen) - set(BENCHMARKS):
    sys.exit(f"There is no benchmark {unknown.pop()}. Choose from: {', '.join(BENCHMARKS)}.")
missed = [name for name in chosen if not importlib.import_module(f"tests.benchmarks.{name}").main()]
print(f"Targets were missed in: {', '.join(missed)}." if missed else "Every target was met.")
sys.exit(bool(missed))
