"""Halves the time to compile, by optimising a kernel once and as a whole.

Numba optimises every function and makes machine code of it, and then does both again in each caller that it is
inlined into. A rule only ever runs inlined, so for rules this pipeline stops at linking.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typed_passes import NativeLowering

from evenhand_kernels.compiler.lowering import CarefulLowering


class LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        # Numba writes to each function's environment variable, so that much must exist in machine code.
        variables = [each for each in self._final_module.global_variables if "NumbaEnv" in each.name]
        self._codegen._engine.add_module(llvm.parse_assembly("\n".join(map(str, variables))))
        self._finalize_dynamic_globals()
        self._finalized = True


class InlinedRule(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = LinkOnlyLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [(CarefulLowering if step is NativeLowering else step, why) for step, why in pipeline.passes]
        return [pipeline]
