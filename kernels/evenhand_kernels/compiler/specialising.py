"""Compiles a kernel again with a game's options as constants. It starts from LLVM's code, and so needs no Numba."""

from collections.abc import Sequence
from typing import Any

import llvmlite.binding as llvm

from evenhand_kernels.compiler.processor import this_processor, without_guessing

RULES_AT = "evenhand_rules_at"  # a kernel finds its rules through this function, which usually gives its argument
OPTIONS = "evenhand_options"
CONSTANTS = """
@{options} = internal global [{count} x i64] [{words}], align 64
define ptr @{rules_at}(ptr %given) alwaysinline {{
  ret ptr @{options}
}}
"""


def specialised(bitcode: bytes, entry: str, words: Sequence[int]) -> bytes:
    """Object code; or nothing, if the rules may write to their options, which the general kernel then reports."""
    module, target = llvm.parse_bitcode(bitcode), this_processor().target_machine()
    listed = ", ".join(f"i64 {word}" for word in words)
    constants = llvm.parse_assembly(
        CONSTANTS.format(options=OPTIONS, rules_at=RULES_AT, count=len(words), words=listed)
    )
    constants.triple, constants.data_layout = module.triple, module.data_layout
    module.link_in(constants)
    for function in module.functions:
        if not function.is_declaration and function.name != entry:
            function.linkage = "internal"
    with without_guessing():
        _optimise(module, target)
        if any(each.name.startswith(OPTIONS) and " constant " not in str(each) for each in module.global_variables):
            return b""
        _optimise(module, target)  # only now is it plain to LLVM that the options never change
        code: bytes = target.emit_object(module)
    return code


def _optimise(module: Any, target: Any) -> None:
    builder = llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(speed_level=2))
    builder.getModulePassManager().run(module, builder)
