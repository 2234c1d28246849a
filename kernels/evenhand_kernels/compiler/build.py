"""Compiles a rule and all that it calls, with Numba."""

import math
import pickle
import sys
import uuid
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import numba
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import overload

from evenhand_kernels.compiler import intrinsics, vectors  # noqa: F401  (they tell Numba of them)
from evenhand_kernels.compiler.diagnosis import diagnose
from evenhand_kernels.compiler.entry import arguments_at, as_word
from evenhand_kernels.compiler.inlining import InlinedRule, WholeKernel
from evenhand_kernels.compiler.kernel import Compiled, Entry
from evenhand_kernels.compiler.tables import TABLE
from evenhand_kernels.compiler.tuning import tuned_for_rules
from evenhand_kernels.core.memory import arguments_never_overlap
from evenhand_kernels.core.records import for_compiled_code
from evenhand_kernels.core.rule import Rule, is_rule
from evenhand_kernels.model.fingerprint import reached_from

# Checking every index costs a few per cent at most, and then no mistake in any rule can corrupt memory.
RULE_OPTIONS = {"pipeline_class": InlinedRule, "boundscheck": True, "no_cfunc_wrapper": True}
KERNEL_OPTIONS = {"pipeline_class": WholeKernel, "forceinline": True, "nogil": True, "no_cfunc_wrapper": True}

# Loading code imports each function's module. This is Numba's name for one that cannot be, as a designer's file.
sys.modules.setdefault("<dynamic>", ModuleType("<dynamic>"))

_built_here: dict[str, Any] = {}


def build(function: Rule, arguments: tuple[Any, ...], key: str) -> Compiled:
    for each in reached_from(function):
        if is_rule(each) and isinstance(each, FunctionType):
            _register(each)
    kinds = numba.types.Tuple([numba.typeof(each) for each in for_compiled_code(arguments)])
    with tuned_for_rules():
        # Without Numba's reference counts the rules run faster, but they can make no new arrays.
        # It is all or none: an array made with counts and dropped without them would leak.
        try:
            result = _compile(function, kinds, _nrt=False, no_cpython_wrapper=True)
            if _stands_alone(result.library):
                library = result.library
                return Compiled(library._get_compiled_object(), result.fndesc.llvm_func_name, library.unoptimised)
        except Exception:  # Numba lets errors of many kinds out for a mistake in the rules
            pass
        try:
            result = _built_here[key] = _compile(function, kinds, _nrt=True)
        except Exception as error:
            raise diagnose(error, function) from error
    # A helper under the author's own @njit may hold an address. That only costs a compile in each process.
    return Compiled(for_numba=b"" if result.library.has_dynamic_globals else serialize.dumps(result._reduce()))


def entry_by_numba(key: str, kept: bytes, build_again: Callable[[], object]) -> Entry:
    if key not in _built_here and kept:
        with global_compiler_lock:
            rtsys.initialize(cpu_target.target_context)
            cpu_target.target_context.refresh()
            _built_here[key] = CompileResult._rebuild(cpu_target.target_context, *pickle.loads(kept))
    elif key not in _built_here:
        build_again()
    entry: Entry = _built_here[key].entry_point
    return entry


def _compile(function: Rule, kinds: Any, **options: bool) -> Any:
    inner = _renamed(_apart, "apart", globals() | {"kernel": function})
    _register(inner)
    scope = {"apart": inner, "arguments_in": arguments_at(kinds), "as_word": as_word, "__name__": __name__}
    dispatcher = numba.njit(**KERNEL_OPTIONS, **options)(_renamed(_entry, f"entry_{uuid.uuid4().hex}", scope))
    dispatcher.compile((numba.types.int64,))
    return dispatcher.overloads[numba.types.int64,]


def _entry(address: int) -> Any:
    """Numba cannot keep a closure, so each kernel is called through copies of these with their own globals."""
    return as_word(apart(arguments_in(address)))  # type: ignore[name-defined]  # noqa: F821


def _apart(arguments: tuple[Any, ...]) -> Any:
    arguments_never_overlap()
    return kernel(*arguments)  # type: ignore[name-defined]  # noqa: F821


def _stands_alone(library: Any) -> bool:
    """Whether it needs only what any process has, and our tables."""
    module = library._final_module
    needed = (each.name for each in (*module.functions, *module.global_variables) if each.is_declaration)
    return not library.has_dynamic_globals and all(
        name.startswith(("llvm.", TABLE)) or hasattr(math, name.removesuffix("f")) for name in needed
    )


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
