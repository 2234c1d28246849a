"""Python's built-in functions and methods, where they need more than the prelude can say."""

import ast
import collections
import dataclasses
import functools
import math
from collections.abc import Sequence
from dataclasses import replace
from types import FunctionType
from typing import Any

from evenhand_kernels.language.cards import Card, Pile
from evenhand_kernels.language.game import Counts, Player
from evenhand_kernels.lowering import prelude, sequences
from evenhand_kernels.lowering.attributes import PYTHON_TYPES, Functions, Parent, attribute, column, set_attribute
from evenhand_kernels.lowering.calls import HANDLERS, UNEVALUATED, call, run, stands_for
from evenhand_kernels.lowering.code import NOT_CONSTANT, WRITES, Assign, Line, Value
from evenhand_kernels.lowering.operators import arithmetic, by_word, index_of, ordered
from evenhand_kernels.lowering.runtime.slots import LISTS, NUMBERS
from evenhand_kernels.lowering.scope import NONE, STATIC, Scope, boolean, expression, from_word, retyped, unbuilt
from evenhand_kernels.lowering.sequences import (
    Generator,
    Items,
    Walk,
    each,
    items,
    listed,
    part_of,
    parts_of,
    walk_over,
)
from evenhand_kernels.lowering.truth import joined, negated, one_of, truth
from evenhand_kernels.lowering.types import FLOAT, INT, Fails, Type, Unsupported, shape_of

ZERO = Value("0", INT, constant=0)
UNEVALUATED |= {print, breakpoint}
HANDLERS[prelude.index_of] = index_of
HANDLERS[prelude.keys_of] = HANDLERS[dict.keys] = lambda scope, mapping: part_of(scope, mapping, 0)
HANDLERS[prelude.values_of] = HANDLERS[dict.values] = lambda scope, mapping: part_of(scope, mapping, 1)
HANDLERS[prelude.not_none] = lambda scope, value: scope.sure(value)
HANDLERS[prelude.word_of] = lambda scope, value: retyped(scope.built(value), INT)
HANDLERS[bool] = lambda scope, value: truth(scope, value)
HANDLERS[object.__init__] = lambda scope, made: NONE


@stands_for(prelude.unordered)
def _unordered(scope: Scope, value: Value) -> Value:
    return retyped(value, replace(value.type, kind="list")) if value.type.kind == "set" else value


@stands_for(len)
def _len(scope: Scope, value: Value) -> Value:
    if isinstance(value.unbuilt, Items):
        return scope.constant(len(value.unbuilt.values))
    if value.type.kind == "word":
        return by_word(scope, len, lambda word: len(str(word)), scope.sure(value))
    if not value.unbuilt and (value := scope.sure(value)).type.kind in ("list", "pile", "tuple", "set"):
        return Value(f"mem[{value.text} + LENGTH]", INT, value.safe)
    return Value(walk_over(scope, value).length, INT)


@stands_for(range)
def _range(scope: Scope, *ends: Value) -> Value:
    texts = [scope.out.fixed(scope.sure(each, "int")).text for each in ends]
    start, stop, step = ["0", *texts, "1"] if len(texts) == 1 else [*texts, "1"][:3]
    length = scope.out.keep(
        f"max({stop if start == '0' else f'{stop} - {start}'}, 0)"
        if step == "1"
        else f"range_length({start}, {stop}, {step})",
        INT,
    )
    return unbuilt(
        Walk(
            length.text,
            lambda index: Value(index if (start, step) == ("0", "1") else f"({start} + {index} * {step})", INT),
            is_distinct=True,
        )
    )


@stands_for(enumerate)
def _enumerate(scope: Scope, source: Value, start: Value = ZERO) -> Value:
    walk, first = walk_over(scope, source), scope.out.fixed(scope.sure(start, "int")).text
    return unbuilt(
        replace(walk, item=lambda index: items(scope, [Value(f"({first} + {index})", INT), walk.item(index)]))
    )


@stands_for(zip)
def _zip(scope: Scope, *sources: Value, strict: Value = ZERO) -> Value:
    walks = [walk_over(scope, each) for each in sources]
    lengths = [each.length for each in walks]
    if strict.constant is not False and strict is not ZERO:
        scope.out.when(" or ".join(f"{each} != {lengths[0]}" for each in lengths), scope.out.fail)
    shortest = functools.reduce("min({}, {})".format, lengths)
    return unbuilt(Walk(shortest, lambda index: items(scope, [each.item(index) for each in walks])))


@stands_for(dict.items)
def _items(scope: Scope, mapping: Value) -> Value:
    return _zip(scope, part_of(scope, mapping, 0), part_of(scope, mapping, 1))


@stands_for(reversed)
def _reversed(scope: Scope, source: Value) -> Value:
    walk = walk_over(scope, source)
    length = scope.out.keep(walk.length, INT).text

    def more(index: str) -> str:
        return f"(0 < {length} - {index} <= {walk.length})"

    return unbuilt(Walk(length, lambda index: walk.item(f"({length} - 1 - {index})"), more))


@stands_for(list, tuple, list.copy)
def _list(scope: Scope, source: Value | None = None) -> Value:
    return listed(scope, source, fresh=True) if source else sequences.new_list(scope, scope.cell("list"))


@stands_for(sorted)
def _sorted(scope: Scope, source: Value, key: Value = NONE, reverse: Value = ZERO) -> Value:
    made = scope.out.fixed(listed(scope, source, fresh=True, any_order=key is NONE))
    run(scope, prelude.sort, made, key, reverse)
    return made


@stands_for(sum)
def _sum(scope: Scope, source: Value, start: Value = ZERO) -> Value:
    cell = scope.cell("sum")
    text = scope.converted(scope.sure(start, "int", "float"), cell)
    total = scope.out.keep(text, cell.type)

    def add(item: Value) -> None:
        with scope.at(scope.here):
            scope.out.emit(Assign(total.text, scope.converted(arithmetic(scope, "+", total, item), cell)))

    each(scope, source, add, any_order=True)
    return total


def _found(scope: Scope, source: Value, wanted: bool) -> str:
    found = scope.out.keep("0", INT).text

    def note(item: Value) -> None:
        test = str(truth(scope, item).truth)
        scope.out.emit(Assign(found, boolean(test if wanted else negated(test)).text))

    each(scope, source, note, until=f"{found} != 0", any_order=True)
    return found


HANDLERS[any] = lambda scope, source: boolean(f"({_found(scope, source, True)} != 0)")
HANDLERS[all] = lambda scope, source: boolean(f"({_found(scope, source, False)} == 0)")


@stands_for(next)
def _next(scope: Scope, source: Value, default: Value | None = None) -> Value:
    if not isinstance(source.unbuilt, Generator):
        raise Unsupported("`next` takes only a generator that is written in the call. For a list, use `[0]`.")
    cell, found = scope.cell("next"), scope.out.keep("0", INT).text
    text = scope.converted(default, cell) if default else "0.0" if cell.type.kind == "float" else "0"
    result = scope.out.keep(text, cell.type)
    each(
        scope,
        source,
        lambda item: scope.out.emit(Assign(result.text, scope.converted(item, cell)), Assign(found, "1")),
        f"{found} != 0",
    )
    if default is None:
        scope.out.when(f"{found} == 0", scope.out.fail)
    return result


def _extreme(sign: str, scope: Scope, *given: Value, key: Value = NONE, default: Value | None = None) -> Value:
    out = scope.out
    if len(given) > 1 and key is NONE and all(each.type.kind in ("int", "float") for each in given):
        kind = FLOAT if any(each.type.kind == "float" for each in given) else INT
        texts = [f"{kind.kind}({scope.sure(each).text})" if kind is FLOAT else scope.sure(each).text for each in given]
        text = functools.reduce(f"{'max' if sign == '>' else 'min'}({{}}, {{}})".format, texts)
        return Value(text, kind, all(each.safe and not each.type.optional for each in given))
    cells = scope.cell("best"), scope.cell("top")
    best, top = (out.keep("0.0" if cell.type.kind == "float" else "0", cell.type) for cell in cells)
    found = out.keep("0", INT).text

    def consider(item: Value) -> None:
        with scope.at(scope.here):
            item = out.fixed(scope.built(item))
            value = item if key is NONE else out.fixed(scope.built(call(scope, key, [item])))
            texts = [scope.converted(each, cell) for each, cell in zip((item, value), cells, strict=True)]

            def beats() -> Value:
                test = ordered(scope, sign, value, top)
                # Before the first item there is no top, which in the heap must not be read.
                return replace(test, safe=test.safe and top.type.kind in ("int", "float"))

            better = joined(scope, [lambda: boolean(f"({found} == 0)"), beats], every=False)
            out.when(str(better.truth), lambda: out.emit(Assign(best.text, texts[0]), Assign(top.text, texts[1])))
            out.emit(Assign(found, "1"))

    each(scope, items(scope, given) if len(given) > 1 else given[0], consider, any_order=key is NONE)
    if default is None:
        out.when(f"{found} == 0", out.fail)
        return best
    return one_of(scope, boolean(f"({found} != 0)"), lambda: best, lambda: default, scope.cell("default"))


HANDLERS[max], HANDLERS[min] = functools.partial(_extreme, ">"), functools.partial(_extreme, "<")


def _on_a_number(name: str, gives: Type | None, scope: Scope, number: Value) -> Value:
    number = scope.sure(number, "float", "int")
    if gives is INT and number.type.kind == "int":
        return number
    return Value(f"{name}({number.text})", gives or number.type, number.safe)


for _function, _gives in {
    abs: None,
    int: INT,
    round: INT,
    float: FLOAT,
    math.floor: INT,
    math.ceil: INT,
    math.sqrt: FLOAT,
}.items():
    _name = f"math.{_function.__name__}" if _function.__module__ == "math" else _function.__name__  # type: ignore[attr-defined]
    HANDLERS[_function] = functools.partial(_on_a_number, _name, _gives)


@stands_for(float)
def _float(scope: Scope, value: Value) -> Value:
    return (
        scope.constant(float(value.constant))
        if isinstance(value.constant, str)
        else _on_a_number("float", FLOAT, scope, value)
    )


@stands_for(divmod)
def _divmod(scope: Scope, one: Value, other: Value) -> Value:
    one, other = scope.out.fixed(one), scope.out.fixed(other)
    return items(scope, [arithmetic(scope, sign, one, other) for sign in ("//", "%")])


def _word_test(method: Any, scope: Scope, word: Value, part: Value) -> Value:
    if not isinstance(part.constant, str):
        raise Unsupported(f"`{method.__name__}` takes only a word that is written out.")
    found = by_word(scope, (method, part.constant), lambda each: method(str(each), part.constant), word)
    return found if method is str.count else boolean(f"({found.text} != 0)", found.safe)


HANDLERS |= {method: functools.partial(_word_test, method) for method in (str.startswith, str.endswith, str.count)}


@stands_for(isinstance)
def _isinstance(scope: Scope, value: Value, classes: Value) -> Value:
    wanted = tuple(each.constant for each in classes.unbuilt.values) if classes.unbuilt else (classes.constant,)
    if not all(isinstance(each, type) for each in wanted) or bool in wanted:
        raise Unsupported("`isinstance` takes only classes that are named here, and not `bool`.")
    value = scope.out.fixed(scope.built(value))
    kind = value.type.kind

    def test() -> Value:
        if kind == "card":
            card = retyped(value, value.type.sure)
            return truth(scope, column(scope, card, wanted, lambda each: isinstance(each, wanted)))
        classes = {**PYTHON_TYPES, "player": scope.game.definition.player_class, "object": value.type.of}
        return boolean(str(issubclass(classes.get(kind, object), wanted)))

    present = boolean(f"({value.text} != NONE)" if value.type.optional else "True")
    return joined(scope, [lambda: present, lambda: replace(test(), safe=False)], every=True)


@stands_for(getattr)
def _getattr(scope: Scope, owner: Value, name: Value) -> Value:
    if not isinstance(name.constant, str):
        raise Unsupported("`getattr` needs a name that is written out. Keep such numbers in a `Counts()`, by word.")
    return attribute(scope, owner, name.constant)


@stands_for(super)
def _super(scope: Scope) -> Value:
    own = scope.named("__class__").constant
    receiver = scope.routine.variables.of(scope.routine.syntax.args.args[0])
    assert receiver
    return unbuilt(Parent(own.__mro__[1:], scope.read(receiver)))


# Lists.


@stands_for(list.append)
def _append(scope: Scope, target: Value, item: Value) -> Value:
    sequences.append(scope, target, item)
    return NONE


@stands_for(list.extend)
def _extend(scope: Scope, target: Value, source: Value) -> Value:
    scope.mark_site()
    sequences.extend(scope, target, source)
    scope.out.emit(effects=[WRITES])
    return NONE


@stands_for(list.insert)
def _insert(scope: Scope, target: Value, index: Value, item: Value) -> Value:
    word = scope.as_word(item, target.type.cells[0])
    scope.mark_site()
    scope.out.emit(Line(f"insert(mem, {target.text}, {scope.sure(index, 'int').text}, {word})"), effects=[WRITES])
    return NONE


@stands_for(list.pop)
def _pop(scope: Scope, target: Value, index: Value | None = None) -> Value:
    scope.out.emit(effects=[WRITES])
    taken = from_word(f"pop(mem, {target.text}, {scope.sure(index, 'int').text if index else -1})", target.type.item)
    return scope.out.keep(taken.text, taken.type)


@stands_for(list.clear, set.clear)
def _clear(scope: Scope, target: Value) -> Value:
    scope.out.emit(Line(f"mem[{target.text} + LENGTH] = 0"), effects=[WRITES])
    return NONE


# Sets and dicts.


@stands_for(set, frozenset, set.copy)
def _set(scope: Scope, source: Value | None = None) -> Value:
    made = sequences.new_list(scope, scope.cell("set"), "set")
    if source:
        each(scope, source, lambda item: run(scope, prelude.add, made, item), any_order=True)
    return made


@expression.register
def _(node: ast.Set, scope: Scope) -> Value:
    return _set(scope, sequences.display(scope, node.elts))


@expression.register
def _(node: ast.SetComp, scope: Scope) -> Value:
    return _set(scope, unbuilt(Generator(node, scope)))


def _new_dict(scope: Scope, of: type) -> Value:
    cells = scope.cell("keys"), scope.cell("values")
    cells[1].absorb(INT if of is not dict else cells[1].type)
    lists = [sequences.new_list(scope, cell).text for cell in cells]
    return sequences.made_of(scope, lists, LISTS, Type("dict", cells, of=of))


@stands_for(dict, dict.copy)
def _dict(scope: Scope, source: Value | None = None, /, **named: Value) -> Value:
    made = _new_dict(scope, dict)
    if source:
        pairs = _items(scope, source) if source.type.kind == "dict" else source
        each(scope, pairs, lambda pair: run(scope, prelude.set_value, made, *parts_of(scope, pair, 2)))
    for name, value in named.items():
        run(scope, prelude.set_value, made, scope.constant(name), value)
    return made


@stands_for(collections.Counter, Counts, collections.Counter.copy)
def _counts(scope: Scope, source: Value | None = None, /, **named: Value) -> Value:
    made = _new_dict(scope, collections.Counter)
    for given in filter(None, [source, named and _dict(scope, **named)]):
        _count_more(scope, made, given)
    return made


@stands_for(collections.Counter.update)
def _count_more(scope: Scope, counts: Value, source: Value) -> Value:
    return run(scope, prelude.add_counts if source.type.kind == "dict" else prelude.add_items, counts, source)


@stands_for(dict.pop)
def _take(scope: Scope, mapping: Value, *given: Value) -> Value:
    return run(scope, prelude.take_value_or if len(given) > 1 else prelude.take_value, mapping, *given)


@expression.register
def _(node: ast.Dict, scope: Scope) -> Value:
    if None in node.keys:
        raise Unsupported("`**` cannot be compiled. Copy the dict, and set each key.")
    values = scope.operands(
        [each for pair in zip(node.keys, node.values, strict=True) for each in pair if each], scope.lazy
    )
    pairs = [
        (scope.out.fixed(key), scope.out.fixed(value)) for key, value in zip(values[::2], values[1::2], strict=True)
    ]
    if any(value.type is STATIC and not hasattr(value.unbuilt, "build") for _, value in pairs):
        return unbuilt(Functions(pairs))
    made = _new_dict(scope, dict)
    for key, value in pairs:
        run(scope, prelude.set_value, made, key, value)
    return made


@expression.register
def _(node: ast.DictComp, scope: Scope) -> Value:
    return _dict(scope, unbuilt(Generator(node, scope)))


# The designer's own classes.


@stands_for(type)
def _new_object(scope: Scope, of: Value, /, *arguments: Value, **named: Value) -> Value:
    owner, layout = of.constant, scope.layout
    if issubclass(owner, Card):
        raise Unsupported("A kind of card is made during play. Declare it in the game's class, and `put` it in a pile.")
    if not layout.is_own_class(owner) or issubclass(owner, Player | Pile):
        raise Unsupported(
            f"`{owner.__name__}(...)` cannot be compiled. Use numbers, words, lists, tuples, sets or dicts."
        )
    if issubclass(owner, tuple):
        defaults = {name: scope.constant(value) for name, value in owner._field_defaults.items()}
        return items(scope, list(_by_name(owner._fields, arguments, defaults | named).values()), owner)
    fields = list(layout.object_fields[owner].items())
    start = [
        scope.as_word(scope.constant(value), each.cell)
        if _is_plain(value := vars(owner).get(name, NOT_CONSTANT))
        else "MISSING"
        for name, each in fields
    ]
    made = sequences.made_of(
        scope, start, shape_of(*(each.cell.type for _, each in fields)) if fields else NUMBERS, Type("object", of=owner)
    )
    if not dataclasses.is_dataclass(owner):
        call(scope, scope.constant(owner.__init__), [made, *arguments], named)
        return made
    declared = dataclasses.fields(owner)
    given = dict(zip((each.name for each in declared), arguments, strict=False)) | named
    for field in declared:
        with scope.at(vars(scope.here).setdefault(field.name, ast.copy_location(ast.Pass(), scope.here))):
            set_attribute(scope, made, field.name, given.get(field.name) or _default(scope, field))
    if hasattr(owner, "__post_init__"):
        call(scope, scope.constant(owner.__post_init__), [made])
    return made


def _default(scope: Scope, field: dataclasses.Field[Any]) -> Value:
    if field.default_factory is not dataclasses.MISSING:
        return call(scope, scope.constant(field.default_factory), [])
    if field.default is dataclasses.MISSING:
        raise Fails
    return scope.constant(field.default)


def _is_plain(value: object) -> bool:
    return (
        value is not NOT_CONSTANT and not isinstance(value, FunctionType | property) and not hasattr(value, "__get__")
    )


def _by_name(names: Sequence[str], arguments: Sequence[Value], named: dict[str, Value]) -> dict[str, Value]:
    given = named | dict(zip(names, arguments, strict=False))
    if given.keys() != set(names):
        raise Fails
    return {name: given[name] for name in names}
