"""Compiles a rule and all that it calls, or loads it from the cache."""

import sys
import threading
import uuid
import warnings
from collections.abc import Sequence
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
from numba.extending import overload

from evenhand_kernels.compiler import intrinsics, vectors  # noqa: F401  (they tell Numba of them)
from evenhand_kernels.compiler.cache import cache_folder
from evenhand_kernels.compiler.diagnosis import diagnose
from evenhand_kernels.compiler.inlining import InlinedRule, WholeKernel
from evenhand_kernels.compiler.tables import name_tables
from evenhand_kernels.compiler.tuning import tuned_for_rules
from evenhand_kernels.core.memory import arguments_never_overlap
from evenhand_kernels.core.rule import Rule, is_machinery, is_rule, source_digest
from evenhand_kernels.model.fingerprint import digest, fingerprint, reached_from

# Checking every index costs a few per cent at most, and then no mistake in any rule can corrupt memory.
RULE_OPTIONS = {"pipeline_class": InlinedRule, "boundscheck": True, "no_cfunc_wrapper": True}
OWN_FILES = ("build.py", "inlining.py", "tables.py", "tuning.py", "vectors.py")
OWN_DIGESTS = [source_digest(Path(__file__).with_name(name)) for name in OWN_FILES]

# A helper under the author's own @njit may hold an address. That only costs a compile in each process.
warnings.filterwarnings("ignore", 'Cannot cache compiled function "entry_')

# Loading cached code imports each function's module. This is Numba's name for one that cannot be, as a designer's file.
sys.modules.setdefault("<dynamic>", ModuleType("<dynamic>"))

_compiled: dict[str, Rule] = {}
_lock = threading.Lock()


def compiled(function: Rule, arguments: Sequence[object]) -> Rule:
    """The rule as machine code that runs without the GIL, for arguments like these."""
    signature = tuple(map(numba.typeof, arguments))
    reached = reached_from(function)
    rules = [each for each in reached if is_rule(each) and isinstance(each, FunctionType)]
    # The bytecode too: Python itself may have loaded a stale .pyc.
    bytecode = [each.__code__.co_code for each in rules if is_machinery(Path(each.__code__.co_filename))]
    settings = OWN_DIGESTS, numba.__version__, sys.version, numba.config.BOUNDSCHECK, numba.config.OPT
    key = digest(fingerprint(function), bytecode, list(map(str, signature)), settings)
    with _lock:
        if key not in _compiled:
            name_tables(reached)
            for each in rules:
                _register(each)
            _compiled[key] = _compile(function, signature, key)
        return _compiled[key]


def _compile(function: Rule, signature: tuple[Any, ...], key: str) -> Rule:
    with cache_folder(key), tuned_for_rules():
        # Without Numba's reference counts the rules run faster, but they can make no new arrays.
        # It is all or none: an array made with counts and dropped without them would leak.
        for counts_references in (False, True):
            entry = _renamed(_entry, f"entry_{key}", globals() | {"kernel": function})
            options = {"_nrt": counts_references, "forceinline": True, "nogil": True, "no_cfunc_wrapper": True}
            dispatcher = numba.njit(cache=True, pipeline_class=WholeKernel, **options)(entry)
            try:
                dispatcher.compile((numba.types.Tuple(signature),))
            except OSError:  # from the cache: a full disk only costs another compile next time
                if not dispatcher.signatures:
                    raise
            except Exception as error:  # Numba lets errors of many kinds out for a mistake in the rules
                if counts_references:
                    raise diagnose(error, function) from error
            if dispatcher.signatures:
                dispatcher.disable_compile()
                break
    return lambda *arguments: dispatcher(arguments)


def _entry(arguments: tuple[Any, ...]) -> Any:
    """Numba cannot cache a closure, so each kernel is called through a copy of this with its own global."""
    arguments_never_overlap()
    return kernel(*arguments)  # type: ignore[name-defined]  # noqa: F821


def _register(function: FunctionType) -> None:
    if vars(function).get("registered") != id(function):  # a copy sent to a worker has the mark of its original
        vars(function)["registered"] = id(function)
        # Symbols are shared by all code in a process, cached code included, so no two may have one name.
        unique = _renamed(function, f"{function.__name__}_{uuid.uuid4().hex[:12]}", function.__globals__)
        overload(function, jit_options=RULE_OPTIONS, strict=False)(lambda *arguments, **keywords: unique)


def _renamed(function: Any, name: str, scope: dict[str, Any]) -> FunctionType:
    copy = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, function.__closure__)
    copy.__qualname__ = name
    return copy
