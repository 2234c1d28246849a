"""Constant arrays that Numba does not copy into the code: large ones, and views such as `TABLE[:, 0]`.

Numba would write their addresses there, and such code cannot be cached. Ours names each by its contents.
"""

import hashlib
from collections.abc import Iterable
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from llvmlite.ir import ArrayType
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from evenhand_kernels.model.fingerprint import digest

MOST_BYTES_IN_CODE = 10**6  # Numba's limit

_tables: dict[str, NDArray[Any]] = {}


def name_tables(values: Iterable[object]) -> None:
    """Call this before code that uses these values is compiled or loaded."""
    for array in values:
        if isinstance(array, np.ndarray) and (name := _name_of(array)) and name not in _tables:
            _tables[name] = np.array(array, order="A")
            llvm.add_symbol(name, _tables[name].ctypes.data)


def constant_array(context: Any, builder: Any, kind: Any, array: NDArray[Any]) -> Any:
    """Stands in for the context's `make_constant_array`."""
    if (name := _name_of(array)) not in _tables:
        return type(context).make_constant_array(context, builder, kind, array)
    table, made = _tables[name], context.make_array(kind)(context, builder)
    start = builder.module.globals.get(name)
    if start is None:
        start = cgutils.add_global_variable(builder.module, ArrayType(cgutils.int8_t, table.nbytes), name)
        start.global_constant = True
    context.populate_array(
        made,
        data=builder.bitcast(start, made.data.type),
        shape=[context.get_constant(types.intp, each) for each in table.shape],
        strides=[context.get_constant(types.intp, each) for each in table.strides],
        itemsize=table.itemsize,
        meminfo=None,
    )
    return made._getvalue()


def _name_of(array: NDArray[Any]) -> str:
    """Empty for an array that goes into the code."""
    if array.flags.forc and array.nbytes <= MOST_BYTES_IN_CODE:
        return ""
    contents = hashlib.sha256(array.tobytes()).hexdigest()
    return f"evenhand_table_{digest(array.dtype.descr, array.shape, array.flags.fnc, contents)}"
