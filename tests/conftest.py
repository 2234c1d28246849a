import gc
import multiprocessing
import os
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from evenhand_kernels.checks import client
from evenhand_kernels.lowering import scope
from tests import forking

# Inherited by every command that a test runs.
os.environ.setdefault("EVENHAND_CACHE", str(Path(__file__).parents[1] / ".pytest_cache" / "evenhand"))

pytest.register_assert_rewrite("tests.kernels.games.harness", "tests.language.both_ways")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
# Hypothesis also draws the constants of whichever of our modules are loaded, which would undo the seed.
assert hasattr(providers, "_get_local_constants")
providers._get_local_constants = providers.Constants

gc.set_threshold(50_000, 20, 50)  # Numba keeps millions of objects, and each full collection looks at them all
if "forkserver" in multiprocessing.get_all_start_methods():
    client.process_pool = forking.process_pool


def _let_out(crash):
    raise crash


scope.refusal_for = _let_out  # a designer's game would play on as plain Python, and so hide the crash


@pytest.fixture
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
