"""What the processes of `forking.py` start with."""

import gc

import loky.process_executor  # noqa: F401
from numba.core.registry import cpu_target

import evenhand.rules  # noqa: F401
from evenhand_kernels.checks import client  # noqa: F401
from evenhand_kernels.compiler import build, machine_code  # noqa: F401

cpu_target.target_context.refresh()
gc.freeze()
gc.set_threshold(50_000)
