"""The functions of one number or one word."""

import functools
import logging
import math
from typing import Any

from evenhand_kernels.lowering.attributes import worked_out
from evenhand_kernels.lowering.calls import HANDLERS, UNEVALUATED, stands_for
from evenhand_kernels.lowering.code import Value
from evenhand_kernels.lowering.operators import arithmetic
from evenhand_kernels.lowering.scope import ZERO, Scope
from evenhand_kernels.lowering.sequences import items
from evenhand_kernels.lowering.truth import truth
from evenhand_kernels.lowering.types import FLOAT, INT, WORD, Type, Unsupported

GIVE_WORDS = [str.upper, str.lower, str.title, str.capitalize, str.strip, str.removeprefix, str.removesuffix]
GIVE_NUMBERS = [
    str.startswith,
    str.endswith,
    str.count,
    str.find,
    str.index,
    str.isdigit,
    str.isalpha,
    str.isupper,
    ord,
]

LOGGING = ("debug", "info", "warning", "error", "critical", "exception", "log")

UNEVALUATED |= {print, breakpoint, *(getattr(owner, name) for owner in (logging, logging.Logger) for name in LOGGING)}
HANDLERS[logging.getLogger] = lambda scope, name=ZERO: scope.constant(logging.root)
HANDLERS[bool] = lambda scope, value=ZERO: truth(scope, value)
HANDLERS[pow] = lambda scope, base, exp: arithmetic(scope, "**", base, exp)


def _number(scope: Scope, value: Value) -> Value:
    return scope.sure(value, "float", "int")


@stands_for(abs)
def _abs(scope: Scope, value: Value, /) -> Value:
    number = _number(scope, value)
    return Value(f"abs({number.text})", number.type, number.safe)


def _rounded(name: str, scope: Scope, value: Value, /) -> Value:
    if (number := _number(scope, value)).type.kind == "int":
        return number
    return Value(f"{name}(roundable(mem, {scope.site}, {number.text}))", INT, safe=False)


HANDLERS[round] = functools.partial(_rounded, "round")
HANDLERS |= {each: functools.partial(_rounded, f"math.{each.__name__}") for each in (math.floor, math.ceil)}


@stands_for(int, math.trunc)
def _int(scope: Scope, value: Value = ZERO, /) -> Value:
    return worked_out(scope, int, int, value, INT) if value.type.kind == "word" else _rounded("int", scope, value)


@stands_for(float)
def _float(scope: Scope, value: Value = ZERO, /) -> Value:
    if isinstance(value.constant, str):
        return scope.constant(float(value.constant))
    number = _number(scope, value)
    return Value(f"float({number.text})", FLOAT, number.safe)


def _of_a_positive(name: str, refused: str, scope: Scope, value: Value, /) -> Value:
    number = scope.out.fixed(_number(scope, value))
    scope.out.when(f"{number.text} {refused}", scope.out.fail)
    return Value(f"math.{name}(float({number.text}))", FLOAT, safe=False)


HANDLERS[math.sqrt] = functools.partial(_of_a_positive, "sqrt", "< 0")
HANDLERS[math.log] = functools.partial(_of_a_positive, "log", "<= 0")


@stands_for(divmod)
def _divmod(scope: Scope, one: Value, other: Value, /) -> Value:
    one, other = scope.out.fixed(one), scope.out.fixed(other)
    return items(scope, [arithmetic(scope, sign, one, other) for sign in ("//", "%")])


def _on_a_word(method: Any, gives: Type, scope: Scope, *arguments: Value) -> Value:
    """All the arguments but one are written out, so that the result can be worked out beforehand for every word."""
    unknown = [place for place, each in enumerate(arguments) if not each.is_constant] or [0]
    if len(unknown) > 1:
        raise Unsupported(f"`{method.__name__}` takes only a word that is written out. Compare whole words with `==`.")
    known = tuple(None if place in unknown else each.constant for place, each in enumerate(arguments))

    def read(word: Any) -> Any:
        return method(*(word if place in unknown else each for place, each in enumerate(known)))

    return worked_out(scope, (method, known), read, arguments[unknown[0]], gives)


HANDLERS |= {method: functools.partial(_on_a_word, method, WORD) for method in GIVE_WORDS}
HANDLERS |= {method: functools.partial(_on_a_word, method, INT) for method in GIVE_NUMBERS}
