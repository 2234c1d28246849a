"""A value that is either a word or one other kind of thing, as in a choice among squares and "pass".

The other thing is kept as it always is. A word is `flipped`, which puts it below every number and address.
"""

from collections.abc import Callable

from evenhand_kernels.lowering.code import ALLOCATES, Value
from evenhand_kernels.lowering.scope import Scope, boolean
from evenhand_kernels.lowering.truth import joined, one_of
from evenhand_kernels.lowering.types import TARGETS, WORD, Type


def word_in(value: Value) -> Value:
    return Value(f"the_word({value.text})", WORD, safe=False)


def other_in(value: Value) -> Value:
    """It fails if it is a word. A value that is not mixed is left alone."""
    return Value(f"no_word({value.text})", value.type.other, safe=False) if value.type.is_mixed else value


def holds_for(scope: Scope, value: Value, test: Callable[[Value], Value]) -> Value:
    """A condition, which is translated once for each kind."""
    value = scope.out.fixed(value)
    as_word = [lambda: boolean(f"({value.text} < NONE)"), lambda: test(word_in(value))]
    as_other = [lambda: boolean(f"({value.text} >= NONE)"), lambda: test(other_in(value))]
    return joined(scope, [lambda: joined(scope, as_word, True), lambda: joined(scope, as_other, True)], every=False)


def from_either(scope: Scope, value: Value, work: Callable[[Value], Value]) -> Value:
    value = scope.out.fixed(value)
    is_word, cell = boolean(f"({value.text} < NONE)"), scope.cell("either")
    return one_of(scope, is_word, lambda: work(word_in(value)), lambda: work(other_in(value)), cell)


def wordless(value: Value) -> Value:
    """With None in place of a word."""
    return Value(f"max({value.text}, NONE)", value.type.other.or_none, value.safe) if value.type.is_mixed else value


def wordless_list(scope: Scope, items: Value) -> Value:
    """With None in place of each word, if the rest are cards or players, which search must follow."""
    if items.type.item.beside not in TARGETS:
        return items
    cell = scope.cell("wordless", items.type.item.beside)
    cell.absorb(items.type.item.other.or_none)
    scope.out.emit(effects=[ALLOCATES])
    return scope.out.keep(f"without_words(mem, {items.text})", Type("list", (cell,)))
