"""Cuts the time to compile to a third, by linking and optimising a kernel once and as a whole.

Numba links into every function all that it calls, optimises that and makes machine code of it, and then does it all
again for each caller. A rule only ever runs inlined, so for rules this pipeline stops at LLVM's own language.
"""

from types import CodeType
from typing import Any

import llvmlite.binding as llvm
from numba.core import config, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from evenhand_kernels.compiler.lowering import CarefulLowering

# Each of these works out afresh how long every variable lives, which is slow in a long function.
FOR_NEW_ARRAYS = (typed_passes.NopythonRewrites, typed_passes.IRLegalization, untyped_passes.WithLifting)
FOR_INNER_FUNCTIONS = (untyped_passes.InlineClosureLikes,)


class RuleLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Holds one rule's own code, until a kernel asks for it with all that it calls."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        # Numba writes to each function's environment variable, so that much must exist in machine code.
        variables = [each for each in self._final_module.global_variables if "NumbaEnv" in each.name]
        self._codegen._engine.add_module(llvm.parse_assembly("\n".join(map(str, variables))))
        self._finalize_dynamic_globals()
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        whole = self._final_module.clone()
        for library in self._called_libraries():
            is_rule = isinstance(library, RuleLibrary)
            whole.link_in(library._final_module if is_rule else library._get_module_for_linking(), preserve=True)
        for function in whole.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"  # so that it is dropped once it has been inlined
        return whole

    def _called_libraries(self) -> list[Any]:
        """Numba's own come last, since the linker passes over those of their functions that nothing calls yet."""
        found = [self]
        for library in found:
            if isinstance(library, RuleLibrary):
                found += [each for each in dict.fromkeys(library._linking_libraries) if each not in found]
        return sorted(found[1:], key=lambda each: not isinstance(each, RuleLibrary))


class KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """One round at level 2 gives code as fast as Numba's two rounds, at levels 0 and 3, in half the time."""
        self.unoptimised = self._final_module.as_bitcode()  # for `specialising`
        passes, builder = self._codegen._module_pass_manager(opt=min(2, config.OPT))
        passes.run(self._final_module, builder)


class WholeKernel(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = KernelLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class InlinedRule(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = RuleLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        needless: tuple[type, ...] = ()
        if not self.state.flags.nrt:
            has_inner = any(isinstance(each, CodeType) for each in self.state.func_id.code.co_consts)
            needless = FOR_NEW_ARRAYS if has_inner else FOR_NEW_ARRAYS + FOR_INNER_FUNCTIONS
        pipeline.passes = [
            (CarefulLowering if step is typed_passes.NativeLowering else step, why)
            for step, why in pipeline.passes
            if step not in needless
        ]
        return [pipeline]
