"""Names, attributes and subscripts: reading them, and writing to them."""

import ast
import collections
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from types import FunctionType
from typing import Any

from evenhand_kernels.language.cards import Pile
from evenhand_kernels.lowering import prelude
from evenhand_kernels.lowering.calls import HANDLERS, Bound, Dispatch, call, run
from evenhand_kernels.lowering.code import ALLOCATES, NOT_CONSTANT, WRITES, Line, Value
from evenhand_kernels.lowering.layout import ABSENT, Field
from evenhand_kernels.lowering.operators import by_word, equal
from evenhand_kernels.lowering.scope import STATIC, Scope, expression, from_word, unbuilt
from evenhand_kernels.lowering.sequences import Items, as_list, listed, parts_of
from evenhand_kernels.lowering.types import CARD, INT, MAY_BE_A_PILE, PILE, WORD, Fails, Type, Unsupported, list_shape

PYTHON_TYPES: dict[str, Any] = {
    "list": list,
    "tuple": tuple,
    "set": set,
    "words": frozenset,
    "dict": collections.Counter,
}
PYTHON_TYPES |= {"pile": Pile, "word": str, "int": int, "float": float, "function": FunctionType}
MAY_BE_EITHER = "This may be a pile or a list, which differ here. Make a list of the pile first, with `list(...)`."


@dataclass(frozen=True)
class Functions:
    """A dict that is written out, and whose values are functions."""

    pairs: Sequence[tuple[Value, Value]]


@dataclass(frozen=True)
class Parent:
    """What `super()` gives."""

    classes: Sequence[type]
    receiver: Value


def attribute(scope: Scope, owner: Value, name: str) -> Value:
    if isinstance(owner.unbuilt, Parent):
        found = next((vars(each)[name] for each in owner.unbuilt.classes if name in vars(each)), ABSENT)
        return _of_class(scope, owner.unbuilt.receiver, found)
    if (owner.type is STATIC and not owner.unbuilt) or isinstance(owner.constant, Enum):
        if not hasattr(owner.constant, name):
            raise Fails
        return scope.constant(getattr(owner.constant, name))
    owner = scope.sure(owner)
    kind = owner.type.kind
    if kind == "card":
        return _of_card(scope, owner, name)
    if kind == "player" and name == "seat":
        return Value(owner.text, INT, owner.safe)
    if kind == "tuple" and name in getattr(owner.type.of, "_fields", ()):
        part: int = owner.type.of._fields.index(name)
        return parts_of(scope, owner, len(owner.type.cells))[part]
    if kind in ("game", "player", "object") or (kind == "tuple" and owner.type.of):
        found = inspect.getattr_static(_class_of(scope, owner), name, ABSENT)
        if _is_code(found):
            return _of_class(scope, owner, found)
        field, place = _field(scope, owner, name)
        return _loaded(field, f"mem[{place}]", owner.safe)
    if kind == "word" and name in ("name", "value") and any(isinstance(each, Enum) for each in scope.layout.words):
        return _of_enum(scope, owner, name)
    if kind == "pile" and name == "seen_by":
        return run(scope, prelude.seen_by, owner)
    if kind == "pile" and not hasattr(Pile, name):
        raise Unsupported(f"A pile's `{name}` cannot be compiled. Keep that in a field or a method of the game.")
    if not hasattr(PYTHON_TYPES[kind], name):
        raise Fails
    if owner.type.of == MAY_BE_A_PILE and name in vars(Pile):
        raise Unsupported(MAY_BE_EITHER)
    method = getattr(
        dict if kind == "dict" and name in ("copy", "update") and owner.type.of is dict else PYTHON_TYPES[kind], name
    )
    if method not in HANDLERS and method not in prelude.SUBSTITUTES:
        raise Unsupported(f"A {owner.type}'s `{name}` cannot be compiled. Write its work with a loop or with `if`.")
    return unbuilt(Bound(scope.constant(method), scope.out.fixed(owner)))


def set_attribute(scope: Scope, owner: Value, name: str, value: Value) -> None:
    owner = scope.sure(owner, "game", "player", "card", "object")
    owners = {type(each) for each in scope.layout.kinds} if owner.type.kind == "card" else {_class_of(scope, owner)}
    if any(_is_code(inspect.getattr_static(each, name, None)) for each in owners) or name in ("seat", "pile"):
        raise Unsupported(f"`{name}` cannot be given a value in compiled play. Use a plain field of another name.")
    if owner.type.kind == "card":
        owner = scope.out.fixed(owner)
        scope.out.when(f"kind_of(mem, table, {owner.text}) == {owner.text}", scope.out.fail)
    field, place = _field(scope, owner, name)
    word = scope.as_word(value, field.cell)
    if owner.type.kind == "card" and field.cell.type.in_heap and field.cell.type.kind not in ("card", "pile"):
        raise Unsupported(
            f"A card's `{name}` is given a {field.cell.type}. Keep numbers, words, players or cards on a card."
        )
    scope.out.emit(Line(f"mem[{place}] = {word}"), effects=[WRITES])
    if owner.type.kind == "player" and getattr(field.read(scope.layout.sample.players[0]), "seen_by", "") == "owner":
        scope.out.emit(Line(f"if mem[TRACKING]: handed_over(mem, table, mem[{place}], {owner.text})", for_search=True))


def _class_of(scope: Scope, owner: Value) -> Any:
    definition = scope.game.definition
    return {"game": definition.game_class, "player": definition.player_class}.get(owner.type.kind, owner.type.of)


def _is_code(found: object) -> bool:
    return isinstance(found, FunctionType | property | staticmethod | classmethod)


def _of_class(scope: Scope, owner: Value, found: Any) -> Value:
    if isinstance(found, property):
        return call(scope, scope.constant(found.fget), [owner])
    if isinstance(found, staticmethod):
        return scope.constant(found.__func__)
    if isinstance(found, classmethod):
        raise Unsupported("A class method cannot be compiled. Make it an ordinary method.")
    return unbuilt(Bound(scope.constant(found), scope.out.fixed(owner)))


def _field(scope: Scope, owner: Value, name: str) -> tuple[Field, str]:
    """With its address."""
    layout, kind = scope.layout, owner.type.kind
    if kind == "game":
        return (field := layout.game_field(name)), str(field.place)
    if kind == "object":
        return (field := layout.object_field(owner.type.of, name)), f"{owner.text} + HEAD + {field.place}"
    field = layout.player_field(name) if kind == "player" else layout.card_field(name)
    return field, f"{field.place} + {owner.text}"


def _loaded(field: Field, text: str, safe: bool) -> Value:
    if field.may_be_absent and field.cell.type.kind == "unknown" and not field.cell.type.optional:
        raise Fails
    return from_word(
        f"existing({text})" if field.may_be_absent else text, field.cell.type, safe and not field.may_be_absent
    )


def column(scope: Scope, card: Value, key: Any, read: Callable[[Any], Any]) -> Value:
    field = scope.layout.column(key, read)
    return _loaded(field, f"table[mem[{card.text} + ROW] + {field.place}]", card.safe)


def _of_card(scope: Scope, card: Value, name: str) -> Value:
    layout = scope.layout
    if name in ("kind", "pile"):
        text = f"kind_of(mem, table, {card.text})" if name == "kind" else f"mem[{card.text} + PILE]"
        return Value(text, CARD if name == "kind" else PILE.or_none, card.safe)

    def declared(kind: Any) -> Any:
        return inspect.getattr_static(type(kind), name, ABSENT) if name not in vars(kind) else None

    found = list(
        dict.fromkeys(
            each if _is_code(each) else ABSENT if each is ABSENT else None for each in map(declared, layout.kinds)
        )
    )
    if len(found) == 1 and _is_code(found[0]):
        return _of_class(scope, card, found[0])
    if code := [each for each in found if _is_code(each)]:
        if None in found or len({type(each) for each in code}) > 1 or not isinstance(code[0], FunctionType | property):
            raise Unsupported(
                f"`{name}` is a method of some cards, and something else in others. Make it the same in all."
            )
        card = scope.out.fixed(card)
        function = column(scope, card, (name, "code"), lambda kind: getattr(declared(kind), "fget", declared(kind)))
        return (
            call(scope, function, [card])
            if isinstance(code[0], property)
            else unbuilt(Bound(scope.out.fixed(function), card))
        )
    values = (getattr(kind, name, None) for kind in layout.kinds)
    if name in layout.card_fields or any(layout.type_of(each).in_heap for each in values):
        field, place = _field(scope, card, name)
        return _loaded(field, f"mem[{place}]", card.safe)
    return column(scope, card, name, lambda kind: getattr(kind, name, ABSENT))


def _of_enum(scope: Scope, member: Value, name: str) -> Value:
    """`name` or `value`. The table's reader puts a word's number in place of a word."""
    values = [getattr(each, name) for word in scope.layout.words if isinstance(word, Enum) for each in type(word)]
    kinds = {scope.layout.type_of(each) for each in values}
    if kinds not in ({INT}, {WORD}):
        raise Unsupported("The values of an Enum must be all whole numbers, or all words.")
    for each in values if kinds == {WORD} else ():
        scope.layout.word(each)
    return replace(by_word(scope, name, lambda word: getattr(word, name, 0), member), type=kinds.pop())


def item(scope: Scope, container: Value, index: Value) -> Value:
    if container.constant in prelude.PLACES if container.type is STATIC else False:
        return Value(f"{prelude.PLACES[container.constant]}[{scope.sure(index, 'int').text}]", INT, index.safe)
    if isinstance(container.unbuilt, Functions):
        index = scope.out.fixed(index)
        return unbuilt(
            Dispatch([(lambda key=key: equal(scope, index, key), each) for key, each in container.unbuilt.pairs])
        )
    parts = container.unbuilt.values if isinstance(container.unbuilt, Items) else None
    if isinstance(index.constant, int) and (parts or container.type.kind == "tuple"):
        parts = parts or parts_of(scope, container, len(container.type.cells))
        if not -len(parts) <= index.constant < len(parts):
            raise Fails
        return parts[index.constant]
    container = scope.sure(container)
    if container.type.kind == "dict":
        return run(scope, prelude.value_for if container.type.of is dict else prelude.count_for, container, index)
    if container.type.kind == "word":
        raise Unsupported("The letters of a word cannot be read one by one. Use a list of words.")
    container = as_list(scope, container)
    return from_word(
        f"mem[address(mem, {container.text}, {scope.sure(index, 'int').text})]", container.type.item, False
    )


def set_item(scope: Scope, container: Value, index: Value, value: Value) -> None:
    if container.type is STATIC and container.constant is prelude.MEM:
        scope.out.emit(Line(f"mem[{index.text}] = {scope.sure(value, 'int').text}"), effects=[WRITES])
        return
    container = scope.sure(container, "list", "pile", "dict")
    if container.type.kind == "dict":
        run(scope, prelude.set_value, container, index, value)
        return
    if container.type.kind == "pile" or container.type.of == MAY_BE_A_PILE:
        word = scope.sure(value, "card").text
    else:
        word = scope.as_word(value, container.type.cells[0])
    place = f"address(mem, {container.text}, {scope.sure(index, 'int').text})"
    scope.out.emit(Line(f"mem[{place}] = {word}"), effects=[WRITES])


def _slice(scope: Scope, node: ast.Subscript, ends: ast.Slice) -> Value:
    written = [each or ast.Constant(None) for each in (ends.lower, ends.upper, ends.step)]
    source, *given = scope.operands([node.value, *written])
    if source.type.kind == "word":
        raise Unsupported("A part of a word cannot be taken. Give the card a column with `find=`.")
    start, stop, step = (
        each.text if each.type.kind in ("int", "unknown") else scope.sure(each, "int").text for each in given
    )
    return sliced(scope, source, start, stop, "1" if given[2].constant is None else step)


def sliced(scope: Scope, source: Value, start: str, stop: str, step: str) -> Value:
    source, cell = listed(scope, scope.sure(source, "list", "pile", "tuple")), scope.cell("slice")
    cell.absorb(source.type.item)
    for own in source.type.cells if cell.type.kind == "float" else ():
        own.absorb(cell.type)
    scope.out.emit(effects=[ALLOCATES])
    return scope.out.keep(
        f"sliced(mem, {list_shape(cell.type)}, {source.text}, {start}, {stop}, {step})", Type("list", (cell,))
    )


@expression.register
def _(node: ast.Constant, scope: Scope) -> Value:
    return scope.constant(node.value)


@expression.register
def _(node: ast.Name, scope: Scope) -> Value:
    variable = scope.routine.variables.of(node)
    return scope.read(variable) if variable else scope.named(node.id)


@expression.register
def _(node: ast.Attribute, scope: Scope) -> Value:
    return attribute(scope, scope.lazy(node.value), node.attr)


@expression.register
def _(node: ast.Subscript, scope: Scope) -> Value:
    if isinstance(node.slice, ast.Slice):
        return _slice(scope, node, node.slice)
    container, index = scope.operands([node.value, node.slice], scope.lazy)
    return item(scope, container, index if index.constant is not NOT_CONSTANT else scope.built(index))
