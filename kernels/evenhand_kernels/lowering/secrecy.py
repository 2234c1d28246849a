"""Follows what is worked out from hidden things to the choices at which the rules still hold it.

This is taint tracking. Each variable or branch that may carry something hidden as far as a choice gets a word of the
state, its taint, and lines that keep it. Most games have few such, or none. `runtime/taints.py` says what a taint is.
"""

import ast
import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from evenhand_kernels.lowering.code import (
    Assign,
    Call,
    Function,
    If,
    Line,
    Loop,
    Pause,
    Return,
    Statement,
    jumps,
    walk,
)
from evenhand_kernels.lowering.layout import Layout
from evenhand_kernels.lowering.liveness import Liveness, names_in
from evenhand_kernels.lowering.machine import reached_from
from evenhand_kernels.lowering.runtime.slots import BRANCHED, HELD, PEEKED
from evenhand_kernels.lowering.types import INT, Type

Node = Hashable  # what may be tainted: a variable's name, or a tuple that stands for something else
A_SECRET = "secret_of("
# Each way of reading something that may be hidden, and the same where the reading is to be noted.
READS = {
    "face(": "peek(mem, table, ",
    "count_kind(mem, ": "peek_at_pile(mem, table, ",
    "role_of(": "peek_at_role(mem, table, ",
    A_SECRET: "peek_at_secret(mem, table, ",
}
COVERTLY = "covertly("
NO_VALUES = ("mem", "table", "chance")


class PublicField(NamedTuple):
    name: str


def follow_secrets(main: Function, strategies: Sequence[Function], layout: Layout, audit: bool) -> dict[Node, int]:
    """Adds the lines, and gives each taint's slot. An audit also follows hidden things into the public fields."""
    functions = reached_from(main)
    facts = _Facts(functions, _public_fields(layout) if audit else {})
    graph = _Tracer(facts, {})
    for function in functions:
        graph.traced(function)
    slots = {node: graph.fixed_slots.get(node) or layout.reserve() for node in graph.worth_following()}
    tracer = _Tracer(facts, slots)
    for function in functions if slots else ():
        function.body = tracer.traced(function)
    for function in reached_from(*strategies):
        for statement in walk(function.body):
            _note_reads(statement)
    return slots


def _public_fields(layout: Layout) -> dict[int, PublicField]:
    secrets = layout.definition.secrets(layout.definition.game_class, layout.definition.player_class)
    fields = [*layout.game_fields.items(), *layout.player_fields.items()]
    hidden = {"role", "_starter", *secrets}
    return {
        each.place: PublicField(name) for name, each in fields if name not in hidden and _has_contents(each.cell.type)
    }


def _has_contents(kind: Type) -> bool:
    """Of its own. What is known of a card or a pile is kept in `knowledge`."""
    return kind.other.kind not in ("card", "target", "pile")


def _noted(text: str) -> str:
    return functools.reduce(lambda text, read: text.replace(*read), READS.items(), text)


def _note_reads(statement: Statement) -> None:
    match statement:
        case Assign() | Line() | Return():
            statement.text = _noted(statement.text)
        case If():
            statement.condition = _noted(statement.condition)
        case Call():
            statement.arguments = list(map(_noted, statement.arguments))


@functools.lru_cache(maxsize=1 << 16)
def _parsed(text: str) -> ast.stmt:
    return ast.parse(text).body[0]


class _Facts:
    """What both passes need to know of the functions as they were written."""

    def __init__(self, functions: Sequence[Function], fields: Mapping[int, PublicField]) -> None:
        self.fields = fields
        self.types = {name: kind for each in functions for name, kind in each.variables.items()}
        self.reaches = {each: reached_from(each) for each in functions}
        self._statements = {each: list(walk(each.body)) for each in functions}
        self._choosing = {each for each in functions if any(map(_is_a_wait, self._statements[each]))}
        self.liveness = {each: Liveness(each, with_knowledge=False) for each in functions if self.waits(each)}
        self._holders: dict[str, set[Node]] = defaultdict(set)  # of the list that a variable names
        for statement in (each for function in functions for each in self._statements[function]):
            if isinstance(statement, Assign) and self.types[statement.name].in_heap:
                self._holders[statement.name] |= self._named_in(_parsed(statement.text))
        self._changed: dict[Function, set[Node]] = {}
        self._writes: dict[int, Counter[Node]] = {}
        self._all_writes = {each: self._written_in(each.body) + Counter(each.parameters) for each in functions}
        self._asked = Counter[Hashable]()  # by verb: the ways of coming to ask it, or 2 for more
        self._count_ways(functions[0], Counter())

    def waits(self, function: Function) -> bool:
        return not self._choosing.isdisjoint(self.reaches[function])

    def waits_in(self, body: list[Statement]) -> bool:
        return any(_is_a_wait(each) or (isinstance(each, Call) and self.waits(each.function)) for each in walk(body))

    def is_ambiguous(self, pause: Pause) -> bool:
        """Whether a seat that hears the verb may still not know where in the rules play is."""
        alike = self._asked if pause.verb is None else (pause.verb, None)
        return pause.verb != "" and sum(self._asked[verb] for verb in alike if verb != "") > 1

    def changed_by(self, statement: Statement) -> set[Node]:
        """The lists and fields that a statement changes, besides any variable that it sets."""
        match statement:
            case Line(text, for_search=False):
                return self.named_by(text)
            case Assign(_, text) if text.startswith("pop("):
                return self.named_by(text)
            case Call(_, function, arguments):
                given = zip(function.parameters, arguments, strict=True)
                return {
                    node for name, text in given if name in self.changed_in(function) for node in self.named_by(text)
                }
        return set()

    def changed_in(self, function: Function) -> set[Node]:
        if function not in self._changed:
            self._changed[function] = found = set()
            for statement in self._statements[function]:
                found |= self.changed_by(statement)
        return self._changed[function]

    def named_by(self, text: str) -> set[Node]:
        """The list or field that some text is about, and all that hold it."""
        found = list(self._named_in(_parsed(text)))
        for node in found:
            found += self._holders[node].difference(found) if isinstance(node, str) else ()
        return set(found)

    def escaping(self, body: list[Statement], function: Function) -> set[Node]:
        """What this part of a function writes, and some other part does too."""
        everywhere, inside = self._all_writes[function], self._written_in(body)
        return {each for each, times in inside.items() if times < everywhere[each] or isinstance(each, PublicField)}

    def _written_in(self, body: list[Statement]) -> Counter[Node]:
        found = Counter[Node]()
        for statement in body:
            if id(statement) not in self._writes:
                self._writes[id(statement)] = self._written_by(statement)
            found.update(self._writes[id(statement)])
        return found

    def _written_by(self, statement: Statement) -> Counter[Node]:
        match statement:
            case If(_, then, otherwise):
                return self._written_in(then + otherwise)
            case Loop(body):
                return self._written_in(body)
            case Assign(name) | Call(name):
                return Counter([name, *self.changed_by(statement)])
        return Counter(self.changed_by(statement))

    def _named_in(self, node: ast.AST) -> set[Node]:
        match node:
            case ast.Name(name) if name in self.types and self.types[name].in_heap and _has_contents(self.types[name]):
                return {name}
            case ast.Subscript(ast.Name("mem"), ast.Constant(int(slot)) | ast.BinOp(ast.Constant(int(slot)))):
                return {self.fields[slot]} if slot in self.fields else set()
            case ast.Expr(inner) | ast.Assign([inner]) | ast.AugAssign(inner) | ast.BinOp(inner):
                return self._named_in(inner)
            case ast.Subscript(ast.Name("mem"), inner):
                return self._named_in(inner)
            case ast.Call(ast.Name("either"), [_, one, other]) | ast.IfExp(_, one, other):
                return self._named_in(one) | self._named_in(other)
            case ast.Call(_, given):
                return next((self._named_in(each) for each in given if getattr(each, "id", "") not in NO_VALUES), set())
        return set()

    def _count_ways(self, function: Function, entered: Counter[Function]) -> None:
        entered[function] += 1
        for statement in self._statements[function] if entered[function] <= 2 else ():
            if isinstance(statement, Call):
                self._count_ways(statement.function, entered)
            elif isinstance(statement, Pause) and not statement.for_ever:
                self._asked[statement.verb] += 1


def _is_a_wait(statement: Statement) -> bool:
    return isinstance(statement, Pause) and not statement.for_ever


def _returns(body: list[Statement]) -> bool:
    return any(isinstance(each, Return) for each in walk(body))


class _Where(NamedTuple):
    """A statement's place in its function."""

    function: Function
    deciders: tuple[Node, ...]  # all that decided that play came here
    branches: tuple[tuple[Node, Set[Node]], ...]  # each test that it lies under, and what escapes from that branch
    exits: Mapping[str, Node]  # for `break`, `continue` and `return`: what gathers the tests that may lead to one

    def deciding(self, written: Node) -> list[Node]:
        callers = [("path", self.function)] if isinstance(written, PublicField) else []
        return [*callers, *(test for test, escaping in self.branches if written in escaping)]

    @property
    def path(self) -> list[Node]:
        return [*self.deciders, ("path", self.function)]


class _Tracer:
    """Without slots it only finds the flows. With them it writes the lines for those that have one."""

    def __init__(self, facts: _Facts, slots: Mapping[Node, int]) -> None:
        self.facts, self.slots = facts, slots
        self.fixed_slots: dict[Node, int] = {}
        self._sources: dict[Node, set[Node]] = defaultdict(set)
        self._reads: dict[Node, bool] = {}  # whether it is of a secret field
        self._ends: dict[Node, bool] = dict.fromkeys(facts.fields.values(), False)  # whether only those matter to it

    def worth_following(self) -> list[Node]:
        """All that lies between a reading and an end, in an order that is the same in every process."""
        targets: dict[Node, set[Node]] = defaultdict(set)
        for target, sources in self._sources.items():
            for source in sources:
                targets[source].add(target)
        found = set()
        for only_secrets in (False, True):
            reads = (read for read, is_secret in self._reads.items() if is_secret or not only_secrets)
            ends = (end for end, for_secrets in self._ends.items() if for_secrets == only_secrets)
            found |= _reached(reads, targets.__getitem__) & _reached(ends, lambda node: self._sources.get(node, ()))
        return [node for node in (*self._reads, *self._sources) if node in found]

    def traced(self, function: Function) -> list[Statement]:
        left = "return", function
        return [*self._set(left, []), *self._block(function.body, _Where(function, (left,), (), {"return": left}))]

    def _set(self, target: Node, sources: Iterable[Node]) -> list[Statement]:
        sources = list(sources)
        self._sources[target].update(sources)
        if target not in self.slots or [each for each in sources if each in self.slots] == [target]:
            return []
        taints = [f"mem[{slot}]" for slot in sorted({self.slots[each] for each in sources if each in self.slots})]
        joined = functools.reduce("both({}, {})".format, taints or ["0"])
        return [Line(f"mem[{self.slots[target]}] = {joined}", for_search=True)]

    def _add(self, targets: Iterable[Node], sources: Callable[[Node], Iterable[Node]]) -> list[Statement]:
        return [line for each in sorted(targets, key=repr) for line in self._set(each, [each, *sources(each)])]

    def _read(self, key: Hashable, text: str) -> tuple[list[Node], bool]:
        """What some text depends on, and whether its readings are to be noted."""
        names: list[Node] = list(names_in(text) & self.facts.types.keys())
        if not any(read in text for read in READS):
            return names, False
        node = "read", key
        self._reads[node], self.fixed_slots[node] = A_SECRET in text, PEEKED
        return [*names, node], node in self.slots

    def _ahead(self, key: Hashable, text: str, kind: Type, at: _Where) -> tuple[list[Statement], str, list[Node]]:
        """For text whose taint is needed before its statement is done. Gives the lines, the text and its sources."""
        sources, is_noted = self._read(key, text)
        if not is_noted:
            return [], text, sources
        name = f"{at.function.name}_{len(at.function.variables)}"
        at.function.variables[name] = kind
        return [Line("mem[PEEKED] = 0", for_search=True), Assign(name, _noted(text))], name, sources

    def _block(self, body: list[Statement], at: _Where) -> list[Statement]:
        return [traced for statement in body for traced in self._statement(statement, at)]

    def _statement(self, statement: Statement, at: _Where) -> list[Statement]:
        match statement:
            case Line(text, for_search=True):
                return self._covert_move(statement, at) if text.startswith(COVERTLY) else [statement]
            case Assign() | Line():
                return self._simple(statement, at)
            case If():
                return self._if(statement, at)
            case Loop():
                return self._loop(statement, at)
            case Call():
                return self._call(statement, at)
            case Return(text):
                lines, text, sources = self._ahead(id(statement), text, at.function.result.type, at)
                return [*lines, *self._set(("result", at.function), [*sources, *at.deciders]), Return(text)]
            case Pause(for_ever=False):
                return self._wait(statement, at)
        return [statement]

    def _simple(self, statement: Assign | Line, at: _Where) -> list[Statement]:
        sources, is_noted = self._read(id(statement), statement.text)
        after = self._add(self.facts.changed_by(statement), lambda each: [*sources, *at.deciding(each)])
        if isinstance(statement, Assign):
            after += self._set(statement.name, [*sources, *at.deciding(statement.name)])
        if not is_noted:
            return [statement, *after]
        noted = replace(statement, text=_noted(statement.text))
        return [Line("mem[PEEKED] = 0", for_search=True), noted, *after]

    def _if(self, statement: If, at: _Where) -> list[Statement]:
        """What a branch would have written is tainted even if the other is taken."""
        test, both = ("test", id(statement)), statement.then + statement.otherwise
        lines, text, sources = self._ahead(id(statement), f"int(bool({statement.condition}))", INT, at)
        condition = f"{text} != 0" if lines else statement.condition
        lines += self._set(test, sources)
        leads_to = [word for word in at.exits if (_returns(both) if word == "return" else jumps(both, word))]
        for word in leads_to:
            lines += self._set(at.exits[word], [at.exits[word], test])
        bodies = []
        for body in (statement.then, statement.otherwise):
            escaping = self.facts.escaping(body, at.function)
            lines += self._add(escaping, lambda each: [test])
            inside = at._replace(deciders=(*at.deciders, test), branches=(*at.branches, (test, escaping)))
            bodies.append(self._block(body, inside))
        return [*lines, If(condition, *bodies)]

    def _loop(self, loop: Loop, at: _Where) -> list[Statement]:
        """If a loop asks for choices, all can count its turns. So only the latest turn's tests can tell anything."""
        breaks, skips, waits = ("break", id(loop)), ("continue", id(loop)), self.facts.waits_in(loop.body)
        exits = {"break": breaks, "continue": skips, "return": breaks if waits else at.exits["return"]}
        first_skip = next((n for n, each in enumerate(loop.body) if jumps([each], "continue")), len(loop.body))
        afresh = [*self._set(breaks, []), *self._set(skips, [])]
        skipped = self._add(self.facts.escaping(loop.body[first_skip:], at.function), lambda each: [skips])
        body = self._block(loop.body, at._replace(deciders=(*at.deciders, breaks, skips), exits=exits))
        after = self._add(self.facts.escaping(loop.body, at.function), lambda each: [breaks, skips])
        if _returns(loop.body):
            after += self._set(at.exits["return"], [at.exits["return"], breaks, skips])
        return [*afresh, replace(loop, body=[*skipped, *afresh, *body] if waits else body), *after]

    def _call(self, call: Call, at: _Where) -> list[Statement]:
        callee, before, arguments = call.function, list[Statement](), []
        is_recursive = at.function in self.facts.reaches[callee]
        for place, (name, text) in enumerate(zip(callee.parameters, call.arguments, strict=True)):
            lines, text, sources = self._ahead((id(call), place), text, callee.variables[name], at)
            before += [*lines, *self._set(name, [*sources, *[name] * is_recursive])]
            arguments.append(text)
        live = sorted(self.facts.liveness[at.function].at(call)) if self.facts.waits(callee) else []
        held, path = ("held", callee), ("path", callee)
        before = [*self._set(held, [*live, ("held", at.function), *[held] * is_recursive]), *before]
        before += self._set(path, [*at.path, *[path] * is_recursive])
        after = self._add(live if is_recursive else (), lambda each: [held])  # the inner call has overwritten theirs
        after += self._add(self.facts.changed_by(call), lambda each: [*callee.parameters, *at.deciding(each)])
        after += self._set(call.result, [("result", callee), *at.deciding(call.result)])
        return [*before, replace(call, arguments=arguments), *after]

    def _wait(self, pause: Pause, at: _Where) -> list[Statement]:
        held, branched = ("held at", id(pause)), ("branched at", id(pause))
        self.fixed_slots |= {held: HELD, branched: BRANCHED}
        self._ends |= {held: False}
        live = self.facts.liveness[at.function].at(pause)
        lines = self._set(branched, at.path if self.facts.is_ambiguous(pause) else [])
        return [*lines, *self._set(held, [*live, ("held", at.function), branched]), pause]

    def _covert_move(self, line: Line, at: _Where) -> list[Statement]:
        """A card's place in a pile follows from something hidden, or the whole move from a secret field."""
        call = _parsed(line.text)
        assert isinstance(call, ast.Expr) and isinstance(call.value, ast.Call)
        card, place = map(ast.unparse, call.value.args[2:])
        lines: list[Statement] = []
        for only_secrets, sources in ((False, names_in(place)), (True, [*names_in(card), *at.path])):
            node = "move", id(line), only_secrets
            self._ends[node], self.fixed_slots[node] = only_secrets, PEEKED
            if taint := self._set(node, sources):
                lines += [*taint, Line(f"{COVERTLY}mem, table, {card}, mem[PEEKED])", for_search=True)]
        return lines


def _reached(starts: Iterable[Node], onward: Callable[[Node], Iterable[Node]]) -> set[Node]:
    found = set(waiting := list(starts))
    for node in waiting:
        waiting += (new := set(onward(node)) - found)
        found |= new
    return found
