"""A value that is either a card or a player, as the target of an effect often is.

Each is kept as it always is. A seat is a smaller number than any card's place in the heap.
"""

from collections.abc import Callable
from functools import partial

from evenhand_kernels.lowering.code import Value
from evenhand_kernels.lowering.scope import Scope, boolean
from evenhand_kernels.lowering.truth import joined
from evenhand_kernels.lowering.types import CARD, PLAYER


def sides_of(scope: Scope, target: Value) -> list[tuple[Callable[[], Value], Value]]:
    """As a player and as a card, each with the test of whether it is one. It must not be None."""
    text = scope.out.fixed(target).text
    return [
        (lambda: boolean(f"({text} < MAX_SEATS)"), Value(text, PLAYER)),
        (lambda: boolean(f"({text} >= MAX_SEATS)"), Value(text, CARD, safe=False)),
    ]


def holds_for_target(scope: Scope, target: Value, test: Callable[[Value], Value]) -> Value:
    """A condition, which is translated once for each side."""
    tests = [partial(joined, scope, [is_it, partial(test, side)], True) for is_it, side in sides_of(scope, target)]
    return joined(scope, tests, every=False)


def only_a_card(value: Value) -> Value:
    """With None in place of a player."""
    return Value(f"card_or_none({value.text})", CARD.or_none, value.safe) if value.type.kind == "target" else value
