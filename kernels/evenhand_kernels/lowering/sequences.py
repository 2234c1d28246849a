"""Loops, and the lists, tuples and generators that they go over."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from evenhand_kernels.lowering.code import ALLOCATES, PAUSES, WRITES, Assign, If, Jump, Line, Loop, Statement, Value
from evenhand_kernels.lowering.scope import Scope, expression, from_word, statement, unbuilt
from evenhand_kernels.lowering.truth import condition, negated
from evenhand_kernels.lowering.types import INT, SEQUENCES, WORD, Cell, Fails, Type, Unsupported, list_shape, shape_of

UNORDERED = "A loop over a set has no fixed order. Go over `sorted(...)` of it, or keep a list."
BITS = 62
Consume = Callable[[Value], object]


@dataclass(frozen=True)
class Walk:
    """Something whose items can be found by their index: a list, a range, or the like."""

    length: str
    item: Callable[[str], Value]
    more: Callable[[str], str] | None = None  # whether there is an item at an index, if not by `length`
    is_distinct: bool = False
    source: str = ""  # the list, if it is one

    def build(self, scope: Scope) -> Value:
        return listed(scope, unbuilt(self), fresh=True)


@dataclass(frozen=True)
class Generator:
    node: ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp
    scope: Scope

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
    return unbuilt(Items(kept, (scope.path, scope.here, len(values), tuple(each.type.kind for each in kept)), of))


def made_of(scope: Scope, words: Sequence[str], shape: int, kind: Type, room: int = 0) -> Value:
    made = scope.out.keep(f"new_list(mem, {shape}, {max(room, len(words))}, {len(words)})", kind)
    lines = (Line(f"mem[{made.text} + HEAD + {place}] = {word}") for place, word in enumerate(words))
    scope.out.emit(*lines, effects=[ALLOCATES])
    return made


def new_list(scope: Scope, cell: Cell, kind: str = "list") -> Value:
    return made_of(scope, [], list_shape(cell.type), Type(kind, (cell,)), room=8)


def as_list(scope: Scope, value: Value) -> Value:
    """A list, pile or tuple, as one whose items are all of one type."""
    value = scope.sure(value, *reversed(SEQUENCES))
    if value.type.kind != "tuple":
        return value
    for cell in value.type.cells[1:]:
        value.type.cells[0].unify(cell)
    return replace(value, type=Type("list", value.type.cells[:1]))


def part_of(scope: Scope, mapping: Value, place: int) -> Value:
    """A dict's list of keys, or of values."""
    mapping = scope.sure(mapping, "dict")
    return Value(f"mem[{mapping.text} + HEAD + {place}]", Type("list", (mapping.type.cells[place],)), mapping.safe)


def parts_of(scope: Scope, value: Value, count: int) -> Sequence[Value]:
    """The items of something that is unpacked."""
    if isinstance(value.unbuilt, Items):
        found = value.unbuilt.values
    elif (value := scope.out.fixed(scope.sure(value))).type.kind == "tuple":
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
    if isinstance(value.constant, str) or (isinstance(value.constant, type) and hasattr(value.constant, "__members__")):
        value = scope.constant(vars(scope.here).setdefault(f"items of {value.constant}", list(value.constant)))  # type: ignore[arg-type]
    value = scope.sure(value)
    if value.type.kind == "words":
        words = scope.out.fixed(value).text
        return Walk(f"set_size({words})", lambda index: Value(f"nth({words}, {index})", WORD))
    if value.type.kind == "set" and not any_order:
        raise Unsupported(UNORDERED)
    if value.type.kind == "dict":
        value = part_of(scope, value, 0)
    elif value.type.kind not in (*SEQUENCES, "set"):
        raise Unsupported(f"A loop cannot go over a {value.type}. Use a list.")
    value = scope.out.fixed(value if value.type.kind == "set" else as_list(scope, value))
    return Walk(
        f"mem[{value.text} + LENGTH]",
        lambda index: from_word(f"mem[mem[{value.text} + ITEMS] + {index}]", value.type.item),
        source=value.text,
    )


def loop(scope: Scope, walk: Walk, consume: Consume, until: str = "") -> None:
    out = scope.out
    index = out.new_name(INT, "index")
    out.emit(Assign(index, "0"))
    with out.apart() as part:
        more = walk.more(index) if walk.more else f"({index} < {walk.length})"
        out.emit(If(negated(more), [Jump("break")]))
        item = out.fixed(walk.item(index))
        out.emit(Assign(index, f"{index} + 1"))
        consume(item)
        out.emit(*[If(until, [Jump("break")])] * bool(until))
    out.emit(Loop(part.body))


def each(scope: Scope, source: Value, consume: Consume, until: str = "", any_order: bool = False) -> None:
    """Consume every item, with no list in between. `until` is a condition that ends the loop early."""
    if isinstance(generator := source.unbuilt, Generator):
        _nest(generator, generator.node.generators, consume, until, any_order)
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

    each(scope, scope.lazy(clauses[0].iter), body, until, any_order)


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
    out, cell = scope.out, scope.cell("listed", id(getattr(source.unbuilt, "node", None)))
    if isinstance(source.unbuilt, Items) or source.type.kind in SEQUENCES:
        source = as_list(scope, source)
        if not fresh:
            return source
        cell.absorb(source.type.item)
        if cell.type.kind != "float" or source.type.item.kind == "float":
            out.emit(effects=[ALLOCATES])
            return out.keep(f"copied(mem, {list_shape(cell.type)}, {source.text})", Type("list", (cell,)))
    if not isinstance(generator := source.unbuilt, Generator):
        return _gathered(scope, walk_over(scope, source, any_order), cell, lambda item: "True", lambda item: item)
    if len(generator.node.generators) > 1:
        made = new_list(scope, cell)
        each(
            scope,
            source,
            lambda item: out.emit(Line(f"append(mem, {made.text}, {scope.as_word(item, cell)})")),
            any_order=any_order,
        )
        return made
    inner, [clause] = generator.scope, generator.node.generators

    def passes(item: Value) -> str:
        bind(inner, clause.target, item)
        return _passes(inner, clause)

    walk = walk_over(inner, inner.lazy(clause.iter), any_order)
    only_filters = isinstance(clause.target, ast.Name) and ast.unparse(generator.element) == clause.target.id
    if only_filters and clause.ifs and walk.source and (filtered := _filtered(scope, walk, cell, passes)):
        return filtered
    return _gathered(scope, walk, cell, passes, lambda item: inner.lazy(generator.element))


def _filtered(scope: Scope, walk: Walk, cell: Cell, passes: Callable[[Value], str]) -> Value | None:
    """The tests are gathered as the bits of a word. A store among them would hold up the reads of the next test."""
    out, kind = scope.out, Type("list", (cell,))
    made, first, kept, bit = out.new_name(kind), *(out.new_name(INT) for _ in range(3))

    def test(item: Value) -> None:
        cell.absorb(item.type)
        out.emit(Assign(kept, f"{kept} | either({passes(item)}, {bit}, 0)"), Assign(bit, f"{bit} + {bit}"))

    with out.apart() as tests:
        loop(scope, Walk(f"min({walk.length} - {first}, {BITS})", lambda index: walk.item(f"{first} + {index}")), test)
    if {WRITES, PAUSES} & tests.effects or cell.type.kind == "float":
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
            passed = passes(item)
        with out.apart() as work:
            value = scope.built(element(item))
            word = scope.as_word(value, cell)
        undisturbed = not {WRITES, PAUSES} & (test.effects | work.effects)
        out.emit(*test.body)
        if not undisturbed:
            out.emit(If(passed, [*work.body, Line(f"append(mem, {made}, {word})")]))
        elif work.body or not value.safe:
            out.emit(If(passed, [*work.body, Line(f"mem[{end}] = {word}"), Assign(end, f"{end} + 1")]))
        else:
            out.emit(Line(f"mem[{end}] = {word}"), Assign(end, f"{end} + ({passed})"))

    with out.apart() as filling:
        loop(scope, walk, add)
    out.emit(Assign(made, f"new_list(mem, {list_shape(cell.type)}, {walk.length}, 0)"), effects=[ALLOCATES])
    if undisturbed:
        out.emit(Assign(end, f"{made} + HEAD"), *filling.body, Line(f"mem[{made} + LENGTH] = {end} - {made} - HEAD"))
    else:
        out.emit(*filling.body)
    return Value(made, kind)


def append(scope: Scope, target: Value, item: Value) -> None:
    word = scope.as_word(item, target.type.cells[0])
    scope.mark_site()
    scope.out.emit(Line(f"append(mem, {target.text}, {word})"), effects=[WRITES])


def extend(scope: Scope, target: Value, source: Value, times: str = "1") -> None:
    more, cell = listed(scope, source), target.type.cells[0]
    cell.absorb(more.type.item)
    if cell.type.kind == "float" and more.type.cells:
        more.type.cells[0].absorb(cell.type)
    scope.out.emit(Line(f"extend(mem, {target.text}, {more.text}, {times})"))


@expression.register
def _(node: ast.GeneratorExp, scope: Scope) -> Value:
    return unbuilt(Generator(node, scope))


@expression.register
def _(node: ast.ListComp, scope: Scope) -> Value:
    return listed(scope, unbuilt(Generator(node, scope)))


@expression.register
def _(node: ast.Tuple, scope: Scope) -> Value:
    if not node.elts or any(isinstance(each, ast.Starred) for each in node.elts):
        return display(scope, node.elts)
    return items(scope, scope.operands(node.elts))


@expression.register
def _(node: ast.List, scope: Scope) -> Value:
    return display(scope, node.elts)


def display(scope: Scope, nodes: Sequence[ast.expr]) -> Value:
    cell = scope.cell("display")
    if nodes and not any(isinstance(each, ast.Starred) for each in nodes):
        words = [scope.as_word(each, cell) for each in scope.operands(nodes)]
        return made_of(scope, words, list_shape(cell.type), Type("list", (cell,)))
    made = new_list(scope, cell)
    for node in nodes:
        with scope.at(node):
            if isinstance(node, ast.Starred):
                extend(scope, made, scope.lazy(node.value))
            else:
                scope.out.emit(Line(f"append(mem, {made.text}, {scope.as_word(scope.value(node), cell)})"))
    return made
