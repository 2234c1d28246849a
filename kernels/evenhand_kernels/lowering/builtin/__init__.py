"""Python's built-in functions and methods, where they need more than the prelude can say."""

from evenhand_kernels.lowering.builtin import classes, containers, iterators, reflection, scalars, summaries
