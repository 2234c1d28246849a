"""Loops, and the lists, tuples and generators that they go over."""

import ast
import enum
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from evenhand_kernels.lowering.code import (
    ALLOCATES,
    FILLS,
    NOT_CONSTANT,
    PAUSES,
    USES_LUCK,
    WRITES,
    Assign,
    If,
    Jump,
    Line,
    Loop,
    Statement,
    Value,
)
from evenhand_kernels.lowering.mixed import other_in
from evenhand_kernels.lowering.scope import Scope, expression, from_word, is_code, statement, unbuilt
from evenhand_kernels.lowering.truth import condition, negated
from evenhand_kernels.lowering.types import INT, SEQUENCES, WORD, Cell, Fails, Type, Unsupported, list_shape, shape_of

UNORDERED = "A loop over a set has no fixed order. Go over `sorted(...)` of it, or keep a list."
BITS, FIRST_ROOM = 62, 8
Consume = Callable[[Value], object]


@dataclass(frozen=True)
class Walk:
    """Something whose items can be found by their index: a list, a range, or the like."""

    length: str
    item: Callable[[str], Value]
    more: Callable[[str], str] | None = None  # whether there is an item at an index, if not by `length`
    is_distinct: bool = False
    source: str = ""  # the list, if it is one
    is_iterator: bool = False  # in Python it is used up as it is read
    is_view: bool = False  # of a dict, and in Python it follows the dict's changes
    is_set: bool = False  # a dict's keys or items, which Python's operators take as a set
    is_unordered: bool = False
    has: Callable[[str], str] | None = None  # whether a whole number is among its items, if that needs no loop

    def build(self, scope: Scope) -> Value:
        return frozen(listed(scope, unbuilt(self), fresh=True), not self.is_iterator)


@dataclass(frozen=True)
class Stream:
    """An iterator whose items can only be had one after another. `run` takes what `each` takes after the source."""

    run: Callable[[Consume, str, bool], None]
    is_iterator = True

    def build(self, scope: Scope) -> Value:
        return listed(scope, unbuilt(self), fresh=True)


@dataclass(frozen=True)
class Generator:
    node: ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp
    scope: Scope
    outermost: Value | None = None  # Python works this out as the generator is made, and so before a later argument
    is_iterator = True

    def source_of(self, clause: ast.comprehension) -> Value:
        return self.outermost if self.outermost and clause is self.node.generators[0] else self.scope.lazy(clause.iter)

    def build(self, scope: Scope) -> Value:
        return listed(scope, unbuilt(self), fresh=True)

    @property
    def element(self) -> ast.expr:
        node = self.node
        return node.elt if not isinstance(node, ast.DictComp) else _pair(node)


@dataclass(frozen=True)
class Items:
    """A tuple that has not been put in the heap, and may never need to be."""

    values: Sequence[Value]
    key: object  # names its cells
    of: type | None = None

    def build(self, scope: Scope) -> Value:
        cells = tuple(scope.game.cell(self.key, place) for place in range(len(self.values)))
        words = [scope.as_word(value, cell) for value, cell in zip(self.values, cells, strict=True)]
        return made_of(scope, words, shape_of(*(cell.type for cell in cells)), Type("tuple", cells, of=self.of))


def _pair(node: ast.DictComp) -> ast.expr:
    if "pair" not in vars(node):  # the same node in every pass, since cells belong to nodes
        vars(node)["pair"] = ast.copy_location(ast.Tuple([node.key, node.value], ast.Load()), node)
    pair: ast.expr = vars(node)["pair"]
    return pair


def items(scope: Scope, values: Sequence[Value], of: type | None = None) -> Value:
    kept = [scope.out.fixed(each) for each in values]
    return unbuilt(Items(kept, (scope.path, scope.here, *(_outline(each) for each in kept)), of))


def _outline(value: Value) -> object:
    """One node can make tuples of several types, as when one `zip` is within another."""
    return tuple(map(_outline, value.unbuilt.values)) if isinstance(value.unbuilt, Items) else value.type.signature(1)


def frozen(value: Value, is_frozen: bool | None = True) -> Value:
    """A new list or set, as a tuple or a frozenset."""
    return replace(value, type=replace(value.type, frozen=is_frozen))


def arity(value: Value) -> int:
    """Of a tuple whose length is known, or else 0."""
    if isinstance(value.unbuilt, Items):
        return len(value.unbuilt.values)
    return len(value.type.cells) if value.type.kind == "tuple" and not value.type.optional else 0


def made_of(scope: Scope, words: Sequence[str], shape: int, kind: Type, room: int = 0) -> Value:
    made = scope.out.keep(f"new_list(mem, {shape}, {max(room, len(words))}, {len(words)})", kind)
    lines = (Line(f"mem[{made.text} + HEAD + {place}] = {word}") for place, word in enumerate(words))
    scope.out.emit(*lines, effects=[ALLOCATES])
    return made


def new_list(scope: Scope, cell: Cell, kind: str = "list") -> Value:
    return made_of(scope, [], list_shape(cell.type), Type(kind, (cell,)), FIRST_ROOM)


def as_list(scope: Scope, value: Value) -> Value:
    """A list, pile or tuple, as one whose items are all of one type."""
    value = scope.sure(value, *reversed(SEQUENCES))
    if value.type.kind != "tuple":
        return value
    for cell in value.type.cells[1:]:
        value.type.cells[0].unify(cell)
    return replace(value, type=Type("list", value.type.cells[:1], frozen=True))


def part_of(scope: Scope, mapping: Value, place: int) -> Value:
    """A dict's list of keys, or of values."""
    mapping = scope.sure(mapping, "dict")
    kind = Type("list", (mapping.type.cells[place],), shared=mapping.type.shared)
    keys = list(mapping.constant) if kind.shared and place == 0 and isinstance(mapping.constant, dict) else NOT_CONSTANT
    return Value(f"mem[{mapping.text} + HEAD + {place}]", kind, mapping.safe, keys)


def parts_of(scope: Scope, value: Value, count: int) -> Sequence[Value]:
    """The items of something that is unpacked."""
    if isinstance(value.unbuilt, Items):
        found = value.unbuilt.values
    elif (value := scope.out.fixed(scope.sure(other_in(value)))).type.kind == "tuple":
        found = [from_word(f"mem[{value.text} + HEAD + {n}]", cell.type) for n, cell in enumerate(value.type.cells)]
    else:
        walk = walk_over(scope, value)
        scope.out.when(f"{walk.length} != {count}", scope.out.fail)
        found = [scope.out.fixed(walk.item(str(place))) for place in range(count)]
    if len(found) != count:
        raise Fails
    return found


def walk_over(scope: Scope, value: Value, any_order: bool = False) -> Walk:
    if isinstance(value.unbuilt, Walk):
        return value.unbuilt
    if isinstance(value.constant, str | enum.EnumMeta):
        value = scope.constant(scope.layout.items_in(value.constant))
    value = scope.sure(value)
    if value.type.kind == "words":
        words = scope.out.fixed(value).text
        return Walk(f"set_size({words})", lambda index: Value(f"nth({words}, {index})", WORD))
    if value.type.kind == "set" and not any_order:
        raise Unsupported(UNORDERED)
    if value.type.kind == "dict":
        return view_of(scope, value, 0)
    if value.type.kind not in (*SEQUENCES, "set"):
        raise Unsupported(f"A loop cannot go over a {value.type}. Use a list.")
    value = scope.out.fixed(value if value.type.kind == "set" else as_list(scope, value))
    return Walk(
        f"mem[{value.text} + LENGTH]",
        lambda index: from_word(f"mem[mem[{value.text} + ITEMS] + {index}]", value.type.item),
        source=value.text,
        is_unordered=value.type.kind == "set",
    )


def view_of(scope: Scope, mapping: Value, place: int) -> Walk:
    """A dict's keys, or its values. As in Python, it must not grow or shrink in a loop over them."""
    walk = walk_over(scope, part_of(scope, mapping, place))
    length = scope.out.keep(walk.length, INT).text
    return replace(walk, source="", more=lambda index: f"({index} < unchanged({walk.length}, {length}))")


def has_item(walk: Walk, index: str) -> str:
    return walk.more(index) if walk.more else f"({index} < {walk.length})"


def loop(scope: Scope, walk: Walk, consume: Consume, until: str = "") -> None:
    out = scope.out
    index = out.new_name(INT, "index")
    scope.note_local(index, "place in loop")
    out.emit(Assign(index, "0"))
    with out.apart() as part:
        out.emit(If(negated(has_item(walk, index)), [Jump("break")]))
        item = out.fixed(walk.item(index))
        out.emit(Assign(index, f"{index} + 1"))
        out.attempt(lambda: consume(item))
        out.emit(*[If(until, [Jump("break")])] * bool(until))
    if walk.is_unordered and part.effects & {WRITES, USES_LUCK, PAUSES}:
        raise Unsupported(UNORDERED)
    out.emit(Loop(part.body, part.effects, scope.routine.is_designers))


def each(scope: Scope, source: Value, consume: Consume, until: str = "", any_order: bool = False) -> None:
    """Consume every item, with no list in between. `until` is a condition that ends the loop early."""
    if isinstance(generator := source.unbuilt, Generator):
        _nest(generator, generator.node.generators, consume, until, any_order)
    elif isinstance(source.unbuilt, Stream):
        source.unbuilt.run(consume, until, any_order)
    else:
        loop(scope, walk_over(scope, source, any_order), consume, until)


def _nest(
    generator: Generator, clauses: Sequence[ast.comprehension], consume: Consume, until: str, any_order: bool
) -> None:
    scope = generator.scope
    if not clauses:
        consume(scope.lazy(generator.element))
        return

    def body(item: Value) -> None:
        bind(scope, clauses[0].target, item)
        scope.out.when(_passes(scope, clauses[0]), lambda: _nest(generator, clauses[1:], consume, until, any_order))

    each(scope, generator.source_of(clauses[0]), body, until, any_order)


def _passes(scope: Scope, clause: ast.comprehension) -> str:
    return condition(scope, ast.BoolOp(ast.And(), clause.ifs)).truth or "" if clause.ifs else "True"


def bind(scope: Scope, target: ast.expr, value: Value) -> None:
    """Give the names in a loop's target their values."""
    statement(ast.copy_location(Store(target, value), target), scope)


@dataclass
class Store(ast.AST):
    """A statement that Python does not have: an assignment of what has been worked out already."""

    target: ast.expr
    value: Value
    _attributes = ("lineno", "col_offset")


def listed(scope: Scope, source: Value, fresh: bool = False, any_order: bool = False) -> Value:
    """The items as a list: the very list if it is one, unless it must be `fresh`."""
    generator, out = source.unbuilt, scope.out
    if isinstance(generator, Items) or source.type.kind in SEQUENCES:
        source = as_list(scope, source)
        if not fresh:
            return source
    known = source.type.item.signature(1) if source.type.kind in (*SEQUENCES, "set", "dict") else None
    cell = scope.cell(
        "listed", known, getattr(generator, "node", None), generator and out.count(scope.path, scope.here)
    )
    if source.type.kind in SEQUENCES:
        cell.absorb(source.type.item)
        if not cell.type.converts(source.type.item):
            out.emit(effects=[ALLOCATES])
            return out.keep(f"copied(mem, {list_shape(cell.type)}, {source.text})", Type("list", (cell,)))
    if isinstance(generator, Stream) or (isinstance(generator, Generator) and len(generator.node.generators) > 1):
        made = new_list(scope, cell)
        each(scope, source, lambda item: _add(scope, made, item), any_order=any_order)
        return made
    if not isinstance(generator, Generator):
        return _gathered(scope, walk_over(scope, source, any_order), cell, lambda item: "True", lambda item: item)
    inner, [clause] = generator.scope, generator.node.generators

    def passes(item: Value) -> str:
        bind(inner, clause.target, item)
        return _passes(inner, clause)

    def add_if_it_passes(item: Value) -> None:
        out.when(passes(item), lambda: _add(scope, made, inner.lazy(generator.element)))

    if isinstance((source := generator.source_of(clause)).unbuilt, Generator | Stream):
        made = new_list(scope, cell)
        each(inner, source, add_if_it_passes, any_order=any_order)
        return made
    walk = walk_over(inner, source, any_order)
    only_filters = isinstance(clause.target, ast.Name) and ast.unparse(generator.element) == clause.target.id
    if only_filters and clause.ifs and walk.source and (filtered := _filtered(scope, walk, cell, passes)):
        return filtered
    return _gathered(scope, walk, cell, passes, lambda item: inner.lazy(generator.element))


def _add(scope: Scope, made: Value, item: Value) -> None:
    """To a list that is still being made."""
    scope.out.emit(Line(f"append(mem, {made.text}, {scope.as_word(scope.lasting(item), made.type.cells[0])})"))


def _filtered(scope: Scope, walk: Walk, cell: Cell, passes: Callable[[Value], str]) -> Value | None:
    """The tests are gathered as the bits of a word. A store among them would hold up the reads of the next test."""
    out, kind = scope.out, Type("list", (cell,))
    made, first, kept, bit = out.new_name(kind), *(out.new_name(INT) for _ in range(3))

    def test(item: Value) -> None:
        cell.absorb(item.type)
        out.emit(Assign(kept, f"{kept} | either({passes(item)}, {bit}, 0)"), Assign(bit, f"{bit} + {bit}"))

    with out.apart() as tests:
        loop(scope, Walk(f"min({walk.length} - {first}, {BITS})", lambda index: walk.item(f"{first} + {index}")), test)
    if {WRITES, PAUSES} & tests.effects or cell.type.kind in ("float", "mixed"):
        return None
    out.emit(Assign(made, f"new_list(mem, {list_shape(cell.type)}, {walk.length}, 0)"), effects=[ALLOCATES])
    keeping: list[Statement] = [
        Line(f"keep(mem, {made}, mem[{walk.source} + ITEMS] + {first}, {kept})"),
        Assign(first, f"{first} + {BITS}"),
    ]
    is_done = If(f"{first} >= {walk.length}", [Jump("break")])
    out.emit(Assign(first, "0"), Loop([Assign(kept, "0"), Assign(bit, "1"), *tests.body, *keeping, is_done]))
    return Value(made, kind)


def _gathered(
    scope: Scope, walk: Walk, cell: Cell, passes: Callable[[Value], str], element: Callable[[Value], Value]
) -> Value:
    """If nothing can change meanwhile, the list has room from the start, and is filled without a branch."""
    out, kind = scope.out, Type("list", (cell,))
    made, end = out.new_name(kind), out.new_name(INT)
    undisturbed = True

    def add(item: Value) -> None:
        nonlocal undisturbed
        with out.apart() as test:
            passed = out.attempt(lambda: passes(item), "False")
        with out.apart() as work:
            value = out.attempt(lambda: scope.built(scope.lasting(element(item))))
            word = scope.as_word(value, cell)
        undisturbed = not {WRITES, PAUSES} & (test.effects | work.effects)
        out.emit(*test.body)
        if not undisturbed:
            out.emit(If(passed, [*work.body, Line(f"append(mem, {made}, {word})")]))
        elif work.body or not value.safe:
            out.emit(If(passed, [*work.body, Line(f"mem[{made} + {end}] = {word}"), Assign(end, f"{end} + 1")]))
        else:
            out.emit(Line(f"mem[{made} + {end}] = {word}"), Assign(end, f"{end} + ({passed})"))

    with out.apart() as filling:
        loop(scope, walk, add)
    out.emit(Assign(made, f"new_list(mem, {list_shape(cell.type)}, {walk.length}, 0)"), effects=[ALLOCATES])
    if undisturbed:
        out.emit(Assign(end, "HEAD"), *filling.body, Line(f"mem[{made} + LENGTH] = {end} - HEAD"))
    else:
        out.emit(*filling.body)
    return Value(made, kind)


def append(scope: Scope, target: Value, item: Value) -> None:
    word = scope.as_word(scope.lasting(item), scope.changeable(target).type.cells[0])
    effects = [WRITES, FILLS] if target.text in scope.own_lists else [WRITES]
    scope.mark_site()
    scope.out.emit(Line(f"append(mem, {target.text}, {word})"), effects=effects)


def extend(scope: Scope, target: Value, source: Value, times: str = "1") -> None:
    more, cell = listed(scope, source), target.type.cells[0]
    cell.absorb(more.type.item)
    if cell.type.converts(more.type.item):
        more = _gathered(scope, walk_over(scope, more), cell, lambda item: "True", lambda item: item)
    scope.out.emit(Line(f"extend(mem, {target.text}, {more.text}, {times})"))


@expression.register
def _(node: ast.GeneratorExp, scope: Scope) -> Value:
    return unbuilt(Generator(node, scope, scope.out.fixed(scope.lazy(node.generators[0].iter))))


@expression.register
def _(node: ast.ListComp, scope: Scope) -> Value:
    return listed(scope, unbuilt(Generator(node, scope)))


@expression.register
def _(node: ast.Tuple, scope: Scope) -> Value:
    if not node.elts or any(isinstance(each, ast.Starred) for each in node.elts):
        return frozen(display(scope, node.elts))

    def part(each: ast.expr) -> Value:
        value = scope.lazy(each)
        return value if is_code(value) else scope.built(scope.lasting(value))

    return items(scope, scope.operands(node.elts, part))


@expression.register
def _(node: ast.List, scope: Scope) -> Value:
    made = display(scope, node.elts)
    scope.out.displays.add(made.text)
    return made


def display(scope: Scope, nodes: Sequence[ast.expr]) -> Value:
    cell = scope.cell("display")
    if nodes and not any(isinstance(each, ast.Starred) for each in nodes):
        words = [scope.as_word(each, cell) for each in scope.operands(nodes)]
        return made_of(scope, words, list_shape(cell.type), Type("list", (cell,)), FIRST_ROOM)
    made = new_list(scope, cell)
    for node in nodes:
        with scope.at(node):
            if isinstance(node, ast.Starred):
                extend(scope, made, scope.lazy(node.value))
            else:
                _add(scope, made, scope.value(node))
    return made
