"""A rule that is compiled when it is first needed, and then kept in the cache.

Numba takes half a second to start. So a kernel takes all its arguments as one row of words, and is loaded and called
without Numba, unless it needs Numba's own runtime, as one that makes arrays does.
"""

import ctypes
import functools
import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from evenhand_kernels.core.memory import as_bits
from evenhand_kernels.core.records import Ints, Record, dtype_of, words_in
from evenhand_kernels.core.rule import KERNELS, Rule, is_machinery
from evenhand_kernels.model.fingerprint import digest, fingerprint, reached_from
from evenhand_kernels.system.cache import digest_of_code, made_once

Entry = Callable[[int], int]  # takes the address of the arguments
NUMBA_CALL = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)

_entries: dict[str, Entry] = {}
_compiling = threading.Lock()


class Compiled(NamedTuple):
    object_code: bytes = b""
    symbol: str = ""
    bitcode: bytes = b""  # not yet optimised
    for_numba: bytes = b""  # in place of those, if only Numba can load it


class Kernel:
    def __init__(self, plain: Rule) -> None:
        self.plain = plain
        self._entries: dict[object, Entry] = {}

    def __call__(self, *arguments: Any) -> int:
        return self.ready_for(*arguments)()

    def ready_for(self, *arguments: Any) -> Callable[[], int]:
        """A call of the compiled rule, which runs without the GIL. It gives the rule's result if that is a number."""
        return _call_of(self._entry_for(arguments), *arguments)

    def specialised(self, rules: Record, *arguments: Any) -> Callable[..., int]:
        """The same for these rules alone, which are among the arguments. It takes a second or two to compile."""
        entry = self._entry_for(arguments)
        entry = entry.specialised(tuple(words_in(rules).tolist())) if isinstance(entry, _Entry) else entry
        return lambda *given: _call_of(entry, *given)()

    def _entry_for(self, arguments: tuple[Any, ...]) -> Entry:
        if (kinds := _kind_of(arguments)) not in self._entries:
            self._entries[kinds] = _entry_of(self.plain, kinds, arguments)
        return self._entries[kinds]


def _call_of(entry: Entry, *arguments: Any) -> Callable[[], int]:
    return functools.partial(_call, entry, np.array([*_words_of(arguments)], np.int64), arguments)


def _call(entry: Entry, words: Ints, kept_alive: object) -> int:
    return entry(words.ctypes.data)


def _kind_of(value: Any) -> object:
    if isinstance(value, tuple):
        return type(value), *map(_kind_of, value)
    if isinstance(value, np.ndarray):
        layout = "C" if value.flags.c_contiguous else "F" if value.flags.f_contiguous else "A"  # as Numba has it
        return value.dtype, value.ndim, layout, value.flags.writeable
    return dtype_of(type(value)) if isinstance(value, Record) else type(value)


def _words_of(value: Any) -> Iterator[int]:
    """In the order in which `entry.arguments_at` reads them."""
    if isinstance(value, tuple):
        for each in value:
            yield from _words_of(each)
    elif isinstance(value, np.ndarray):
        yield from (value.ctypes.data, *value.shape, *value.strides)
    elif isinstance(value, Record):
        yield words_in(value).ctypes.data
    elif value is not None:
        yield as_bits(value) if isinstance(value, float) else int(value)


def _entry_of(function: Rule, kinds: object, arguments: tuple[Any, ...]) -> Entry:
    from importlib.metadata import version

    from evenhand_kernels.compiler.processor import this_processor  # LLVM is slow to import
    from evenhand_kernels.compiler.tables import name_tables

    reached = reached_from(function)
    functions = (each.__code__ for each in reached if isinstance(each, FunctionType))
    bytecode = [each.co_code for each in functions if is_machinery(Path(each.co_filename))]  # a .pyc may be stale
    settings = sorted(each for each in os.environ.items() if each[0].startswith("NUMBA_"))
    compiler = digest_of_code(KERNELS / "compiler", KERNELS / "core"), version("numba"), sys.version, settings
    key = digest(fingerprint(function), bytecode, kinds, compiler, this_processor())

    def build() -> Compiled:
        from evenhand_kernels.compiler.build import build

        return build(function, arguments, key)

    with _compiling:
        if key not in _entries:
            name_tables(reached)
            compiled = made_once(("kernel", key), build)
            if compiled.object_code:
                _entries[key] = _Entry(compiled, key)
            else:
                from evenhand_kernels.compiler.build import entry_by_numba

                _entries[key] = entry_by_numba(key, compiled.for_numba, build)
        return _entries[key]


class _Raised(ctypes.Structure):
    """The start of what Numba's code leaves behind when it raises."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


class _Entry:
    """Calls a function by Numba's convention: it takes places for its result and its exception, and gives a status."""

    def __init__(self, compiled: Compiled, key: str) -> None:
        from evenhand_kernels.compiler.processor import Loaded

        self._compiled, self._key, self._loaded = compiled, key, Loaded(compiled.object_code)
        self._function = NUMBA_CALL(self._loaded.address_of(compiled.symbol))

    def specialised(self, words: tuple[int, ...]) -> "_Entry":
        from evenhand_kernels.compiler.specialising import specialised

        symbol, bitcode = self._compiled.symbol, self._compiled.bitcode
        code = made_once(("specialised", self._key, symbol, words), lambda: specialised(bitcode, symbol, words))
        return _Entry(Compiled(code, symbol), self._key) if code else self

    def __call__(self, arguments: int) -> int:
        result, raised = ctypes.c_int64(), ctypes.POINTER(_Raised)()
        if self._function(ctypes.byref(result), ctypes.byref(raised), arguments) > 0:
            kind, details, _ = pickle.loads(ctypes.string_at(raised.contents.pickled, raised.contents.size))
            raise kind(*details or ())
        return result.value
