"""Checks in processes that are forked from one that has everything imported, which saves a second or two for each.

A command that a test runs in a process of its own still starts its checks as it does for a designer.
"""

import multiprocessing
import os
from multiprocessing import forkserver
from pathlib import Path
from unittest.mock import patch

from loky import ProcessPoolExecutor

from evenhand_kernels.system.cache import cache_root
from evenhand_kernels.system.processes import SETTINGS

ROOT = str(Path(__file__).parents[1])


def process_pool(count, at_start, *arguments):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.preloaded"])
    with patch.dict(os.environ, SETTINGS, EVENHAND_CACHE=str(cache_root())):
        start = dict(os.environ), at_start, arguments
        with patch.dict(os.environ, PYTHONPATH=os.pathsep.join([ROOT, os.environ.get("PYTHONPATH", ROOT)])):
            forkserver.ensure_running()
    return ProcessPoolExecutor(count, context=context, initializer=_start, initargs=start)


def _start(settings, at_start, arguments):
    os.environ.clear()
    os.environ.update(settings)
    at_start(*arguments)
