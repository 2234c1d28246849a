"""Names, attributes and subscripts: reading them, and writing to them."""

import ast
import collections
import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from logging import Logger
from types import FunctionType
from typing import Any

from evenhand_kernels.language.cards import Pile
from evenhand_kernels.language.decks import DeckList
from evenhand_kernels.lowering import prelude
from evenhand_kernels.lowering.calls import HANDLERS, Bound, Dispatch, call, run, whichever
from evenhand_kernels.lowering.code import ALLOCATES, NOT_CONSTANT, WRITES, Line, Value
from evenhand_kernels.lowering.layout import ABSENT, Field
from evenhand_kernels.lowering.mixed import from_either, holds_for, other_in, word_in
from evenhand_kernels.lowering.operators import by_word, equal, is_of_class
from evenhand_kernels.lowering.scope import MOST_SMALL, STATIC, Scope, boolean, expression, from_word, retyped, unbuilt
from evenhand_kernels.lowering.sequences import Items, arity, as_list, frozen, items, listed, parts_of
from evenhand_kernels.lowering.targets import holds_for_target, sides_of
from evenhand_kernels.lowering.truth import first_of, joined
from evenhand_kernels.lowering.types import (
    CARD,
    INT,
    MAY_BE_A_PILE,
    PILE,
    WORD,
    DefaultDict,
    Fails,
    Type,
    Unsupported,
    family_of,
    list_shape,
)

PYTHON_TYPES: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "words": frozenset, "dict": dict}
PYTHON_TYPES |= {"pile": Pile, "word": str, "int": int, "float": float, "function": FunctionType}
FIXED_FUNCTIONS = "A dict of methods or lambdas cannot be changed. Write it out in full."
LETTERS = "A part of a word can be taken only at a place that is written out. Use a list of words."
MAY_BE_EITHER = "This may be a pile or a list, which differ here. Make a list of the pile first, with `list(...)`."


@dataclass(frozen=True)
class Functions:
    """A dict that is written out, and whose values are functions."""

    pairs: Sequence[tuple[Value, Value]]


@dataclass(frozen=True)
class Parent:
    """What `super()` gives."""

    after: type
    receiver: Value


def python_type(kind: Type) -> Any:
    """Of a value that is not of one of the designer's classes."""
    if kind.frozen:
        return frozenset if kind.kind == "set" else tuple
    if isinstance(kind.of, DefaultDict):
        return collections.defaultdict
    return kind.of if isinstance(kind.of, type) else PYTHON_TYPES[kind.kind]


def classes_of(scope: Scope, kind: Type) -> Sequence[type]:
    """Those that a value may be of."""
    definition = scope.game.definition
    own = {"game": [definition.game_class], "player": [definition.player_class], "object": kind.of, "unknown": ()}
    if kind.kind in ("card", "target"):
        return [*dict.fromkeys(map(type, scope.layout.kinds)), *own["player"] * (kind.kind == "target")]
    return own[kind.kind] if kind.kind in own else [python_type(kind)]


def attribute(scope: Scope, owner: Value, name: str) -> Value:
    if isinstance(owner.unbuilt, Parent):
        return _of_parent(scope, owner.unbuilt, name)
    if isinstance(owner.unbuilt, Functions) and name not in ("get", "keys", "values", "items", "copy"):
        raise Unsupported(FIXED_FUNCTIONS)
    if (owner.type is STATIC and not owner.unbuilt) or isinstance(owner.constant, Enum):
        if not hasattr(owner.constant, name):
            raise Fails
        if inspect.ismethod(found := getattr(owner.constant, name)) and isinstance(found.__self__, type | Enum):
            return unbuilt(Bound(scope.constant(found.__func__), scope.constant(found.__self__)))
        return scope.constant(found)
    if owner.type.is_mixed and not hasattr(str, name):
        owner = other_in(owner)
    elif owner.type.beside in ("int", "tuple") and not (owner.type.of or hasattr(tuple, name)):
        owner = word_in(owner)
    owner = scope.sure(owner)
    kind = owner.type.kind
    if kind == "card":
        return _of_card(scope, owner, name)
    if kind == "target":
        return _of_target(scope, owner, name)
    if owner.type.of is DeckList and name == "name":
        return Value(f"mem[{owner.text} + WATCHERS]", WORD, owner.safe)
    if kind == "player" and name == "seat":
        return Value(owner.text, INT, owner.safe, small=True)
    if kind in ("game", "player", "object"):
        return _of_object(scope, owner, name)
    if kind == "tuple" and name in getattr(owner.type.of, "_fields", ()):
        part: int = owner.type.of._fields.index(name)
        return parts_of(scope, owner, len(owner.type.cells))[part]
    if kind == "tuple" and owner.type.of and not hasattr(tuple, name):
        return _of_class(scope, owner, prelude.with_fields if name == "_replace" else _declared(owner.type.of, name))
    enums = [each for each in scope.layout.enums if issubclass(each, int)] if kind == "int" else owner.type.of
    if kind in ("int", "word") and enums and not hasattr(python_type(owner.type), name):
        return _of_enum(scope, owner, name, enums)
    if kind == "pile" and name == "seen_by":
        return run(scope, prelude.seen_by, owner)
    return _method(scope, owner, name)


def _of_target(scope: Scope, target: Value, name: str) -> Value:
    sides = [(test, side) for test, side in sides_of(scope, target) if _may_have(scope, side, name)]
    if any(isinstance(_declared(each, name), FunctionType) for each in classes_of(scope, target.type)):
        return unbuilt(Dispatch([(test, attribute(scope, side, name)) for test, side in sides]))
    return whichever(scope, [(test, functools.partial(attribute, scope, side, name)) for test, side in sides])


def _may_have(scope: Scope, owner: Value, name: str) -> bool:
    """Of a card or a player. A field that the rules add in play counts once they are seen to."""
    layout = scope.layout
    is_card = owner.type.kind == "card"
    fields, samples = (layout.card_fields, layout.kinds) if is_card else (layout.player_fields, layout.sample.players)
    return name in fields or any(name in dir(each) for each in samples)


def _method(scope: Scope, owner: Value, name: str) -> Value:
    """Of a list, a pile, a word or the like."""
    if owner.type.of == MAY_BE_A_PILE and name in vars(Pile):
        raise Unsupported(MAY_BE_EITHER)
    method = getattr(python_type(owner.type), name, None)
    if method is None and owner.type.kind not in ("pile", "function") and not hasattr(range, name):
        raise Fails
    if method not in HANDLERS and method not in prelude.SUBSTITUTES:
        raise Unsupported(f"A {owner.type}'s `{name}` cannot be compiled. Write its work with a loop or with `if`.")
    constant = owner if owner.is_constant else scope.out.fixed(owner)
    return unbuilt(Bound(scope.constant(method), constant))


def _declared(owner: type, name: str) -> Any:
    return inspect.getattr_static(owner, name, ABSENT)


def _of_parent(scope: Scope, parent: Parent, name: str) -> Value:
    lines = [each.__mro__ for each in classes_of(scope, parent.receiver.type) if issubclass(each, parent.after)]
    found = [
        next((vars(each)[name] for each in line[line.index(parent.after) + 1 :] if name in vars(each)), ABSENT)
        for line in lines or [parent.after.__mro__]
    ]
    if any(each is not found[0] for each in found):
        raise Unsupported("`super()` means different classes for different cards or objects here. Name the class.")
    return _of_class(scope, parent.receiver, found[0])


def _of_object(scope: Scope, owner: Value, name: str) -> Value:
    """Classes that have the same method, or that all have a field, are taken together."""
    groups: dict[Any, list[type]] = {}
    for each in classes_of(scope, owner.type):
        found = _declared(each, name)
        if isinstance(found, Logger) or (isinstance(found, type) and owner.type.kind != "object"):
            return scope.constant(found)
        if isinstance(found, functools.cached_property):
            raise Unsupported(f"`{name}` is a cached property. Make it a plain `@property`.")
        groups.setdefault((found, isinstance(found, classmethod) and each) if _is_code(found) else None, []).append(
            each
        )

    def of_group(key: Any) -> Value:
        narrowed = retyped(owner, replace(owner.type, of=tuple(groups[key]))) if len(groups) > 1 else owner
        if key:
            return _of_class(scope, narrowed, key[0])
        field, place = _field(scope, narrowed, name)
        return _loaded(field, _marked(scope, owner, name, field, f"mem[{place}]"), owner.safe)

    if len(groups) == 1:
        return of_group(*groups)
    owner = scope.out.fixed(owner)
    tests = {key: functools.partial(is_of_class, scope, owner, owners) for key, owners in groups.items()}
    if all(key is None or isinstance(key[0], property) for key in groups):
        return whichever(scope, [(test, functools.partial(of_group, key)) for key, test in tests.items()])
    if any(name in scope.layout.object_fields[family_of(each)] for each in groups.get(None, ())):
        raise Unsupported(f"`{name}` is a method of some objects, and a field of others. Make it the same in all.")
    return unbuilt(Dispatch([(test, of_group(key)) for key, test in tests.items() if key]))


def _is_secret(scope: Scope, owner: Value, name: str) -> bool:
    return owner.type.kind in ("game", "player") and name in scope.game.definition.secrets(
        *classes_of(scope, owner.type)
    )


def _marked(scope: Scope, owner: Value, name: str, field: Field, text: str) -> str:
    """The reading of a field, with a mark for `secrecy` if it may be hidden."""
    if _is_secret(scope, owner, name):
        return f"secret_of({text}, {field.place}, {owner.text}, {scope.site})"
    if (owner.type.kind, name) == ("player", "role") and scope.game.definition.hides_roles:
        return f"role_of({text}, {owner.text}, {int(field.cell.type.in_heap)}, {scope.site})"
    return text


def _face(scope: Scope, card: Value) -> str:
    return f"face({card.text}, {scope.site})" if scope.game.definition.hides_something else card.text


def has_attribute(scope: Scope, owner: Value, name: str) -> Value:
    if owner.type.is_mixed:
        return holds_for(scope, owner, lambda each: has_attribute(scope, each, name))
    if owner.type.optional and not hasattr(None, name):
        text, kind = scope.out.fixed(owner).text, owner.type.sure
        has = functools.partial(has_attribute, scope, Value(f"present({text})", kind, safe=False), name)
        return joined(scope, [lambda: boolean(f"({text} != NONE)" if kind.kind != "unknown" else "False"), has], True)
    if owner.type.kind == "word" and not owner.type.of:
        return boolean(str(hasattr(str, name)))
    if owner.type.kind == "target":
        return holds_for_target(scope, owner, lambda side: has_attribute(scope, side, name))
    owner = scope.out.fixed(scope.sure(owner, "card", "player", "game", "object"))
    with_code = [each for each in classes_of(scope, owner.type) if _is_code(_declared(each, name))]
    if name in ("seat", "pile") or (owner.type.kind == "card" and name not in scope.layout.card_fields):
        if owner.type.kind != "card":
            return boolean(str(name == "seat" and owner.type.kind == "player"))
        found = column(scope, owner, (hasattr, name), lambda kind: type(kind) in with_code or hasattr(kind, name))
        return boolean(f"({found.text} != 0)")
    if with_code:
        return is_of_class(scope, owner, with_code) if owner.type.kind == "object" else boolean("True")
    return boolean(f"(mem[{_field(scope, owner, name)[1]}] != MISSING)")


def assign_attribute(scope: Scope, owner: Value, name: str, value: Value, was_read: bool = False) -> None:
    """As the designer's own code does, which a frozen dataclass refuses."""
    if owner.type.kind == "object" and all(each.__setattr__ is not object.__setattr__ for each in owner.type.of):
        raise Fails
    if owner.type.other.kind != "target":
        set_attribute(scope, owner, name, value)
        return
    value, sides = scope.out.fixed(scope.built(value)), sides_of(scope, scope.sure(other_in(owner)))
    sides = [(test, side) for test, side in sides if not was_read or _may_have(scope, side, name)]
    first_of(scope, [(test, functools.partial(set_attribute, scope, side, name, value)) for test, side in sides])


def set_attribute(scope: Scope, owner: Value, name: str, value: Value) -> None:
    if owner.type is STATIC and not owner.unbuilt:
        raise Unsupported("A class's own field would stay changed for the next game. Keep it in a field of the game.")
    owner = scope.changeable(scope.sure(owner, "game", "player", "card", "object"))
    is_fixed = name == {"player": "seat", "card": "pile"}.get(owner.type.kind)
    if is_fixed or any(_is_code(_declared(each, name)) for each in classes_of(scope, owner.type)):
        raise Unsupported(f"`{name}` cannot be given a value in compiled play. Use a plain field of another name.")
    if owner.type.kind == "card":
        owner = scope.out.fixed(owner)
        scope.out.when(f"kind_of(mem, table, {owner.text}) == {owner.text}", scope.out.fail)
    field, place = _field(scope, owner, name)
    word, field.is_written = scope.as_word(value, field.cell), True
    scope.out.emit(Line(f"mem[{place}] = {word}"), effects=[WRITES])
    if owner.type.kind == "card" and "face(" not in word:  # what is read from a card had better stay with its kind
        scope.out.track(f"written_on(mem, table, {owner.text}, {field.place})")
    if _is_secret(scope, owner, name) and field.cell.type.kind not in ("list", "unknown"):
        none = "as_bits(float(NONE))" if field.cell.type.kind == "float" else "NONE"
        may_be_none = value.type.optional and value.constant is not None  # all can see that it is set to None outright
        scope.out.track(f"mem[{scope.layout.secret_none(field)} + {owner.text}] = {none if may_be_none else 0}")
    if owner.type.kind == "player" and getattr(field.read(scope.layout.sample.players[0]), "seen_by", "") == "owner":
        scope.out.track(f"handed_over(mem, table, mem[{place}], {owner.text})")


def _is_code(found: object) -> bool:
    return isinstance(found, FunctionType | property | staticmethod | classmethod)


def _of_class(scope: Scope, owner: Value, found: Any) -> Value:
    if isinstance(found, property):
        return call(scope, scope.constant(found.fget), [owner])
    if isinstance(found, staticmethod):
        return scope.constant(found.__func__)
    if isinstance(found, classmethod):
        if len(owners := classes_of(scope, owner.type)) > 1:
            raise Unsupported("A class method cannot be compiled here. Make it an ordinary method.")
        return unbuilt(Bound(scope.constant(found.__func__), scope.constant(owners[0])))
    if found is ABSENT:
        raise Fails
    if not callable(found):
        return scope.constant(found)
    return unbuilt(Bound(scope.constant(found), scope.out.fixed(owner)))


def _field(scope: Scope, owner: Value, name: str) -> tuple[Field, str]:
    """With its address."""
    layout, kind = scope.layout, owner.type.kind
    if kind == "game":
        return (field := layout.game_field(name)), str(field.place)
    if kind == "object":
        return (field := layout.object_field(owner.type.of[0], name)), f"{owner.text} + HEAD + {field.place}"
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
    is_small = field.cell.type.kind == "int" and all(
        isinstance(each, int) and abs(each) <= MOST_SMALL for each in map(field.read, scope.layout.kinds)
    )
    return replace(_loaded(field, f"table[mem[{_face(scope, card)} + ROW] + {field.place}]", card.safe), small=is_small)


def _of_card(scope: Scope, card: Value, name: str) -> Value:
    layout = scope.layout
    if name in ("kind", "pile"):
        text = f"kind_of(mem, table, {_face(scope, card)})" if name == "kind" else f"mem[{card.text} + PILE]"
        return Value(text, CARD if name == "kind" else PILE.or_none, card.safe)

    def declared(kind: Any) -> Any:
        return inspect.getattr_static(type(kind), name, ABSENT) if name not in vars(kind) else None

    if name not in layout.card_attributes:
        forms = (each if _is_code(each) else ABSENT if each is ABSENT else None for each in map(declared, layout.kinds))
        layout.card_attributes[name] = list(dict.fromkeys(forms))
    found = layout.card_attributes[name]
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
    if name in layout.card_fields or (
        name not in layout.columns and any(layout.type_of(each).in_heap for each in values)
    ):
        field = layout.card_field(name)
        if layout.may_change(field.cell.type):  # what is read from a hidden card may then be changed
            card = scope.out.fixed(card)
            scope.out.track(f"written_on(mem, table, {card.text}, {field.place})")
        return _loaded(field, f"mem[{field.place} + {_face(scope, card)}]", card.safe)
    return column(scope, card, name, lambda kind: getattr(kind, name, ABSENT))


def _of_enum(scope: Scope, member: Value, name: str, enums: Sequence[type[Enum]]) -> Value:
    if code := {found for each in enums if _is_code(found := _declared(each, name)) and name not in ("name", "value")}:
        if len(code) > 1:
            raise Unsupported(f"Two Enums have a method `{name}`. Give each its own name.")
        return _of_class(scope, member, code.pop())
    if not (values := [getattr(each, name) for enum in enums for each in enum if hasattr(each, name)]):
        raise Fails
    if member.type.kind == "int":
        if name != "value":
            raise Unsupported(f"The `{name}` of an IntEnum cannot be compiled. Use a plain Enum.")
        return member
    kinds = {scope.layout.type_of(each).kind for each in values}
    if kinds not in ({"int"}, {"word"}):
        member = scope.out.fixed(member)
        members = [scope.constant(each) for enum in enums for each in enum]
        return whichever(
            scope,
            [
                (functools.partial(equal, scope, member, own), functools.partial(attribute, scope, own, name))
                for own in members
            ],
        )
    return worked_out(scope, ("enum", name), lambda word: getattr(word, name), member, INT if "int" in kinds else WORD)


def worked_out(scope: Scope, key: Any, read: Callable[[Any], Any], word: Value, gives: Type) -> Value:
    """As `by_word`, for something that may fail, or may give another word."""
    return Value(f"existing({by_word(scope, key, read, scope.sure(word, 'word')).text})", gives, safe=False)


def item(scope: Scope, container: Value, index: Value) -> Value:
    if container.type is STATIC and container.constant in prelude.PLACES:
        return Value(f"{prelude.PLACES[container.constant]}[{scope.sure(index, 'int').text}]", INT, index.safe)
    if container.type.beside == "tuple":
        return from_either(scope, container, functools.partial(item, scope, index=scope.out.fixed(index)))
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
    if isinstance(container.constant, str):
        container = scope.constant(scope.layout.items_in(container.constant))
    if getattr(container.unbuilt, "is_iterator", False):
        raise Fails
    container = scope.sure(container)
    if isinstance(container.type.of, DefaultDict):
        return run(scope, prelude.value_or_new, container, index, scope.constant(container.type.of.factory))
    if container.type.kind == "dict":
        return run(scope, prelude.value_for if container.type.of is dict else prelude.count_for, container, index)
    if container.type.kind == "word":
        if not isinstance(place := index.constant, int):
            raise Unsupported(LETTERS)
        return worked_out(scope, ("letter", place), lambda word: word[place], container, WORD)
    container = as_list(scope, container)
    return from_word(
        f"mem[address(mem, {container.text}, {scope.sure(index, 'int').text})]", container.type.item, False
    )


def set_item(scope: Scope, container: Value, index: Value, value: Value) -> None:
    if container.type is STATIC and container.constant is prelude.MEM:
        value = scope.sure(value, "int", "float")  # a score may be 3.0, though not 3.5
        word = f"exactly_whole({value.text})" if value.type.kind == "float" else value.text
        scope.out.emit(Line(f"mem[{index.text}] = {word}"), effects=[WRITES])
        return
    if isinstance(container.unbuilt, Functions):
        raise Unsupported(FIXED_FUNCTIONS)
    container = scope.changeable(scope.sure(container, "list", "pile", "dict", "tuple"))
    if container.type.kind == "dict":
        run(scope, prelude.set_value, container, index, value)
        return
    if container.type.kind != "pile" and container.type.of != MAY_BE_A_PILE:
        word = scope.as_word(value, container.type.cells[0])
    elif not scope.routine.is_designers:  # the prelude only puts a pile's own cards in another order
        word = scope.sure(value, "card").text
    elif container.type.kind == "pile":
        run(scope, prelude.replace_card, container, index, value)
        return
    else:
        raise Unsupported(MAY_BE_EITHER)
    place = f"address(mem, {container.text}, {scope.sure(index, 'int').text})"
    scope.out.emit(Line(f"mem[{place}] = {word}"), effects=[WRITES])


def ends_of(ends: ast.Slice) -> list[ast.expr]:
    return [each or ast.Constant(None) for each in (ends.lower, ends.upper, ends.step)]


def _slice(scope: Scope, node: ast.Subscript, ends: ast.Slice) -> Value:
    source, *given = scope.operands([node.value, *ends_of(ends)])
    if source.type.of is collections.deque:
        raise Fails
    known = slice(*(each.constant for each in given)) if all(each.is_constant for each in given) else None
    if source.type.kind == "word":
        if known is None:
            raise Unsupported(LETTERS)
        return worked_out(scope, str(known), lambda word: word[known], source, WORD)
    if known and known.step != 0 and range(arity(source))[known]:
        return items(scope, parts_of(scope, source, arity(source))[known])
    start, stop, step = (
        each.text if each.type.kind in ("int", "unknown") else scope.sure(each, "int").text
        for each in map(other_in, given)
    )
    return frozen(sliced(scope, source, start, stop, "1" if given[2].constant is None else step), source.type.is_frozen)


def sliced(scope: Scope, source: Value, start: str, stop: str, step: str) -> Value:
    source, cell = listed(scope, scope.sure(source, "list", "pile", "tuple")), scope.cell("slice")
    cell.absorb(source.type.item)
    for own in source.type.cells if cell.type.converts(source.type.item) else ():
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
