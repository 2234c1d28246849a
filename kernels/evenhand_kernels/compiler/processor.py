"""The processor that machine code is made for, how LLVM is set for it, and the loading of that code."""

import functools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import llvmlite.binding as llvm

_setting_llvm = threading.RLock()  # its options are the whole process's


class Processor(NamedTuple):
    triple: str
    name: str
    features: str

    def target_machine(self) -> Any:
        target = llvm.Target.from_triple(self.triple)
        return target.create_target_machine(self.name, self.features, opt=2, jit=True)


@functools.cache
def this_processor() -> Processor:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return Processor(llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())


@contextmanager
def without_guessing() -> Iterator[None]:
    """Shuffled cards mispredict a branch half the time, so conditional moves are worth more than LLVM supposes."""
    settings = {"two-entry-phi-node-folding-threshold": ("12", "4"), "phi-node-folding-threshold": ("6", "2")}
    if llvm.get_process_triple().startswith("x86_64"):
        settings["x86-cmov-converter"] = "false", "true"
    with _setting_llvm:
        for name, (ours, _) in settings.items():
            llvm.set_option("", f"-{name}={ours}")
        try:
            yield
        finally:
            for name, (_, usual) in settings.items():
                llvm.set_option("", f"-{name}={usual}")


class Loaded:
    """An object file, linked in memory for as long as this lasts."""

    def __init__(self, code: bytes) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), this_processor().target_machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def address_of(self, function: str) -> int:
        address: int = self._engine.get_function_address(function)
        return address
