"""Making and changing lists, sets and dicts."""

import ast
import collections
import functools
from dataclasses import replace
from typing import Any

from evenhand_kernels.language.game import Counts
from evenhand_kernels.lowering import prelude, sequences
from evenhand_kernels.lowering.attributes import Functions
from evenhand_kernels.lowering.builtin.iterators import pairs_in
from evenhand_kernels.lowering.calls import HANDLERS, run, stands_for
from evenhand_kernels.lowering.code import NOT_CONSTANT, WRITES, Line, Value
from evenhand_kernels.lowering.operators import hashable, index_of, put_in
from evenhand_kernels.lowering.runtime.slots import LISTS
from evenhand_kernels.lowering.scope import NONE, Scope, expression, from_word, is_code, retyped, stored, unbuilt
from evenhand_kernels.lowering.sequences import Generator, each, frozen, listed, part_of, parts_of
from evenhand_kernels.lowering.types import INT, DefaultDict, Type, Unsupported

deque = collections.deque

HANDLERS[prelude.index_of] = index_of
HANDLERS[prelude.hashed] = hashable
HANDLERS[prelude.keys_of] = lambda scope, mapping: part_of(scope, mapping, 0)
HANDLERS[prelude.values_of] = lambda scope, mapping: part_of(scope, mapping, 1)
HANDLERS[prelude.not_none] = lambda scope, value: scope.sure(value)
HANDLERS[prelude.word_of] = lambda scope, value: retyped(scope.built(value), INT)


@stands_for(prelude.unordered)
def _unordered(scope: Scope, value: Value) -> Value:
    return retyped(value, replace(value.type, kind="list")) if value.type.kind == "set" else value


# Lists.


@stands_for(list, list.copy)
def _list(scope: Scope, source: Value | None = None, /) -> Value:
    return listed(scope, source, fresh=True) if source else sequences.new_list(scope, scope.cell("list"))


@stands_for(tuple)
def _tuple(scope: Scope, source: Value | None = None, /) -> Value:
    return frozen(_list(scope, source))


@stands_for(deque, deque.copy)
def _deque(scope: Scope, source: Value | None = None, /) -> Value:
    made = _list(scope, source)
    return retyped(made, replace(made.type, of=deque))


@stands_for(list.append, deque.append)
def _append(scope: Scope, target: Value, item: Value, /) -> Value:
    sequences.append(scope, target, item)
    return NONE


@stands_for(list.extend, deque.extend)
def _extend(scope: Scope, target: Value, source: Value, /) -> Value:
    if isinstance(source.unbuilt, sequences.Stream) or getattr(
        source.unbuilt, "is_iterator", False
    ):  # which may look at what has been added so far
        each(scope, source, functools.partial(sequences.append, scope, scope.out.fixed(target)))
        return NONE
    scope.mark_site()
    sequences.extend(scope, scope.changeable(target), source)
    scope.out.emit(effects=[WRITES])
    return NONE


@stands_for(list.insert, deque.insert)
def _insert(scope: Scope, target: Value, index: Value, item: Value, /) -> Value:
    word = scope.as_word(scope.lasting(item), scope.changeable(target).type.cells[0])
    scope.mark_site()
    scope.out.emit(Line(f"insert(mem, {target.text}, {scope.sure(index, 'int').text}, {word})"), effects=[WRITES])
    return NONE


@stands_for(list.pop, deque.pop)
def _pop(scope: Scope, target: Value, index: Value | None = None, /) -> Value:
    place = scope.sure(index, "int").text if index else -1
    taken = from_word(f"pop(mem, {scope.changeable(target).text}, {place})", target.type.item)
    scope.out.emit(effects=[WRITES])
    return scope.out.keep(taken.text, taken.type)


@stands_for(list.clear, set.clear, deque.clear)
def _clear(scope: Scope, target: Value, /) -> Value:
    scope.out.emit(Line(f"mem[{scope.changeable(target).text} + LENGTH] = 0"), effects=[WRITES])
    return NONE


# Sets.


@stands_for(set, set.copy)
def _set(scope: Scope, source: Value | None = None, /) -> Value:
    made = sequences.new_list(scope, scope.cell("set"), "set")
    if source:
        put_in(scope, made, scope.out.fixed(source))
    return made


@stands_for(frozenset, frozenset.copy)
def _frozenset(scope: Scope, source: Value | None = None, /) -> Value:
    return frozen(_set(scope, source))


@expression.register
def _(node: ast.Set, scope: Scope) -> Value:
    made = _set(scope)
    for part in node.elts:
        if isinstance(part, ast.Starred):
            put_in(scope, made, scope.lazy(part.value))
        else:
            member = scope.value(part)
            with scope.out.on_new_things():
                run(scope, prelude.add, made, member)
    return made


@expression.register
def _(node: ast.SetComp, scope: Scope) -> Value:
    return _set(scope, unbuilt(Generator(node, scope)))


# Dicts.


def _new_dict(scope: Scope, of: Any) -> Value:
    cells = scope.cell("keys", of), scope.cell("values", of)
    if of is collections.Counter:
        cells[1].absorb(INT)
    lists = [sequences.new_list(scope, cell).text for cell in cells]
    return sequences.made_of(scope, lists, LISTS, Type("dict", cells, of=of))


def _set_value(scope: Scope, made: Value, key: Value, value: Value) -> None:
    key, value = scope.built(key), scope.built(value)
    with scope.out.on_new_things():
        run(scope, prelude.set_value, made, key, value)


def _filled(scope: Scope, made: Value, source: Value) -> Value:
    pairs = pairs_in(scope, source) if source.type.kind == "dict" else source
    each(scope, pairs, lambda pair: _set_value(scope, made, *parts_of(scope, pair, 2)))
    return made


@stands_for(dict)
def _dict(scope: Scope, source: Value | None = None, /, **named: Value) -> Value:
    made, named = _new_dict(scope, dict), {name: scope.out.fixed(value) for name, value in named.items()}
    if source:
        _filled(scope, made, scope.built(source) if is_code(source) else source)
    for name, value in named.items():
        _set_value(scope, made, scope.constant(name), value)
    return made


@stands_for(dict.copy, collections.Counter.copy, collections.defaultdict.copy)
def _copy(scope: Scope, source: Value, /) -> Value:
    return _filled(scope, _new_dict(scope, source.type.of), source)


@stands_for(collections.defaultdict)
def _default_dict(scope: Scope, factory: Value, /) -> Value:
    if factory.constant in (NOT_CONSTANT, None):
        raise Unsupported("A `defaultdict` takes `int`, `list` or a function's name. Use that, or `setdefault`.")
    return _new_dict(scope, DefaultDict(factory.constant))


@stands_for(collections.Counter, Counts)
def _counts(scope: Scope, source: Value | None = None, /, **named: Value) -> Value:
    made = _new_dict(scope, collections.Counter)
    _counted(1, scope, made, source, **named)
    return made


def _counted(sign: int, scope: Scope, counts: Value, source: Value | None = None, /, **named: Value) -> Value:
    for given in filter(None, [source, _dict(scope, **named) if named else None]):
        run(
            scope,
            prelude.add_counts if given.type.kind == "dict" else prelude.add_items,
            counts,
            given,
            scope.constant(sign),
        )
    return NONE


HANDLERS[collections.Counter.update] = functools.partial(_counted, 1)
HANDLERS[collections.Counter.subtract] = functools.partial(_counted, -1)


@stands_for(dict.pop)
def _take(scope: Scope, mapping: Value, /, *given: Value) -> Value:
    return run(scope, prelude.take_value_or if len(given) > 1 else prelude.take_value, mapping, *given)


@expression.register
def _(node: ast.Dict, scope: Scope) -> Value:
    if None in node.keys:
        made = _new_dict(scope, dict)
        for key, value in zip(node.keys, node.values, strict=True):
            if key:
                _set_value(scope, made, *map(scope.out.fixed, scope.operands([key, value])))
            else:
                _filled(scope, made, scope.sure(scope.value(value), "dict"))
        return made
    nodes = [part for pair in zip(node.keys, node.values, strict=True) for part in pair if part]
    values = [scope.out.fixed(scope.lasting(value)) for value in scope.operands(nodes, scope.lazy)]
    written = Functions(list(zip(values[::2], values[1::2], strict=True)))
    return unbuilt(written) if any(map(is_code, values)) else _written_dict(written, scope)


@stored.register
def _written_dict(written: Functions, scope: Scope) -> Value:
    made = _new_dict(scope, dict)
    for key, value in written.pairs:
        _set_value(scope, made, key, value)
    return made


@expression.register
def _(node: ast.DictComp, scope: Scope) -> Value:
    return _dict(scope, unbuilt(Generator(node, scope)))
