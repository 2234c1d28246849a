"""The designer's own classes: making their objects, and asking about them."""

import ast
import dataclasses
import functools
import inspect
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any

from evenhand_kernels.core.annotations import signature_of
from evenhand_kernels.language.cards import Card, Pile
from evenhand_kernels.language.game import Player
from evenhand_kernels.lowering import prelude
from evenhand_kernels.lowering.attributes import (
    Parent,
    attribute,
    classes_of,
    column,
    set_attribute,
)
from evenhand_kernels.lowering.calls import HANDLERS, call, run, stands_for
from evenhand_kernels.lowering.code import Value
from evenhand_kernels.lowering.layout import ABSENT, CLASS, is_generated
from evenhand_kernels.lowering.mixed import holds_for
from evenhand_kernels.lowering.operators import by_word, is_of_class
from evenhand_kernels.lowering.runtime.slots import NUMBERS
from evenhand_kernels.lowering.scope import NONE, Scope, boolean, exact, retyped, unbuilt
from evenhand_kernels.lowering.sequences import Items, items, made_of, parts_of
from evenhand_kernels.lowering.targets import holds_for_target
from evenhand_kernels.lowering.truth import joined, truth
from evenhand_kernels.lowering.types import MAY_BE_A_PILE, Fails, Type, Unsupported, family_of, shape_of

HANDLERS[object.__init__] = lambda scope, made: NONE


@stands_for(type)
def _new(scope: Scope, of: Value, /, *arguments: Value, **named: Value) -> Value:
    owner = of.constant
    if issubclass(owner, Card):
        raise Unsupported("A kind of card is made during play. Declare it in the game's class, and `put` it in a pile.")
    if not scope.layout.is_own_class(owner) or issubclass(owner, Player | Pile):
        raise Unsupported(
            f"`{owner.__name__}(...)` cannot be compiled. Use numbers, words, lists, tuples, sets or dicts."
        )
    if issubclass(owner, Enum):
        return run(scope, prelude.member_for, scope.constant(scope.layout.items_in(owner)), *arguments)
    given = [scope.out.fixed(scope.lasting(each)) for each in arguments]
    named = {name: scope.out.fixed(scope.lasting(each)) for name, each in named.items()}
    if issubclass(owner, tuple):
        found = _bound(owner, given, named)
        return items(
            scope, [found.get(name) or scope.constant(owner._field_defaults[name]) for name in owner._fields], owner
        )
    made = _blank(scope, owner)
    if is_generated(owner.__init__):
        _fill_fields(scope, made, _bound(owner, given, named))
    else:
        call(scope, scope.constant(owner.__init__), [made, *given], named)
    return made


def _bound(owner: type, arguments: Sequence[Value], named: Mapping[str, Value]) -> dict[str, Value]:
    try:
        return dict(signature_of(owner).bind(*arguments, **named).arguments)
    except TypeError:
        raise Fails from None


def _blank(scope: Scope, owner: type) -> Value:
    """An object whose fields have the values that its class declares."""
    fields = list(scope.layout.object_fields[family_of(owner)].items())
    start = []
    for name, field in fields:
        value = scope.layout.class_number(owner) if name == CLASS else inspect.getattr_static(owner, name, ABSENT)
        is_plain = value is not ABSENT and not hasattr(value, "__get__")
        start.append(scope.as_word(scope.constant(value), field.cell) if is_plain else "MISSING")
    shape = shape_of(*(field.cell.type for _, field in fields)) if fields else NUMBERS
    return made_of(scope, start, shape, Type("object", of=(owner,)))


def _fill_fields(scope: Scope, made: Value, given: Mapping[str, Value]) -> None:
    """As a dataclass's `__init__` does."""
    [owner] = made.type.of
    fields = dataclasses.fields(next(each for each in owner.__mro__ if "__init__" in vars(each)))
    if given.keys() - {field.name for field in fields}:
        raise Unsupported("An `InitVar` cannot be compiled. Make it an ordinary field.")
    for field in fields:
        # Each field has a node of its own, since the lists that two factories make are of two types.
        with scope.at(vars(scope.here).setdefault(f"field {field.name}", ast.copy_location(ast.Pass(), scope.here))):
            if value := given.get(field.name) or _default(scope, field):
                set_attribute(scope, made, field.name, value)
    if hasattr(owner, "__post_init__"):
        call(scope, scope.constant(owner.__post_init__), [made])


def _default(scope: Scope, field: dataclasses.Field[Any]) -> Value | None:
    if field.default_factory is not dataclasses.MISSING:
        return call(scope, scope.constant(field.default_factory), [])
    return None if field.default is dataclasses.MISSING else scope.constant(field.default)


@stands_for(dataclasses.replace)
def _replace(scope: Scope, record: Value, /, **changes: Value) -> Value:
    record = scope.out.fixed(scope.sure(record, "object"))
    if len(record.type.of) > 1:
        raise Unsupported("`replace` needs objects of one class. Make the new one by its class's name.")
    [owner] = record.type.of
    kept = [each.name for each in dataclasses.fields(owner) if each.init and each.name not in changes]
    return _new(scope, scope.constant(owner), **{name: attribute(scope, record, name) for name in kept}, **changes)


@stands_for(prelude.with_fields)
def _with_fields(scope: Scope, record: Value, /, **changes: Value) -> Value:
    """A named tuple's `_replace`."""
    names = record.type.of._fields
    kept = dict(zip(names, parts_of(scope, record, len(names)), strict=True))
    return _new(scope, scope.constant(record.type.of), **(kept | changes))


@stands_for(isinstance)
def _isinstance(scope: Scope, value: Value, classes: Value, /) -> Value:
    wanted = tuple(
        each.constant for each in (classes.unbuilt.values if isinstance(classes.unbuilt, Items) else [classes])
    )
    if not all(isinstance(each, type) for each in wanted):
        raise Unsupported("`isinstance` takes only classes that are named here.")
    value = scope.out.fixed(exact(scope.built(value)))
    present = boolean(f"({value.text} != NONE)" if value.type.optional else "True")
    test = functools.partial(_is_instance, scope, retyped(value, value.type.sure), wanted)
    return joined(scope, [lambda: present, lambda: dataclasses.replace(test(), safe=False)], every=True)


def _is_instance(scope: Scope, value: Value, wanted: tuple[type, ...]) -> Value:
    kind = value.type
    if kind.is_mixed:
        return holds_for(scope, value, lambda each: _is_instance(scope, each, wanted))
    if kind.kind == "target":
        return holds_for_target(scope, value, lambda side: _is_instance(scope, side, wanted))
    if kind.kind == "card":
        return truth(scope, column(scope, value, wanted, lambda each: isinstance(each, wanted)))
    if kind.kind == "word":
        return truth(scope, by_word(scope, wanted, lambda each: isinstance(each, wanted), value))
    owners = list(classes_of(scope, kind))
    if kind.kind == "object":
        return is_of_class(scope, value, [each for each in owners if issubclass(each, wanted)])
    # Compiled play does not tell these apart.
    owners += [int] * (kind.kind == "float") + [Pile] * (kind.of == MAY_BE_A_PILE)
    owners += [frozenset if kind.kind == "set" else tuple] * (kind.frozen is None)
    owners += [bool, *(each for each in scope.layout.enums if issubclass(each, int))] * (int in owners)
    if len(answers := {issubclass(each, wanted) for each in owners}) > 1:
        raise Unsupported("`isinstance` cannot tell these kinds apart in compiled play. Keep a word that says which.")
    return boolean(str(True in answers))


@stands_for(super)
def _super(scope: Scope) -> Value:
    receiver = scope.routine.variables.of(scope.routine.syntax.args.args[0])
    assert receiver
    return unbuilt(Parent(scope.named("__class__").constant, scope.read(receiver)))
