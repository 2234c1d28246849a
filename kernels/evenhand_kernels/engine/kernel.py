"""A rule that is compiled when it is first needed."""

from collections.abc import Callable
from functools import partial
from typing import Any

from evenhand_kernels.core.records import for_compiled_code
from evenhand_kernels.core.rule import Rule


class Kernel:
    def __init__(self, plain: Rule) -> None:
        self.plain = plain
        self._compiled: Rule | None = None

    def ready_for(self, *arguments: Any) -> Callable[[], Any]:
        """A call of the compiled rule with these arguments, whose types must be the same every time."""
        arguments = for_compiled_code(arguments)
        if self._compiled is None:
            from evenhand_kernels.compiler.build import compiled  # Numba is slow to import

            self._compiled = compiled(self.plain, arguments)
        return partial(self._compiled, *arguments)
