"""Writes the lowered functions out as Python rules.

A function that can reach a choice, the end or itself becomes numbered blocks of the one rule `run`, which can stop
after any block and go on later. A variable that is used in more than one block lies in the state. Other functions stay
functions.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from textwrap import indent
from typing import Any

from evenhand_kernels.lowering.code import (
    ALLOCATES,
    PAUSES,
    USES_LUCK,
    WRITES,
    Assign,
    Call,
    Function,
    If,
    Jump,
    Line,
    Loop,
    Pause,
    Return,
    walk,
)
from evenhand_kernels.lowering.truth import negated
from evenhand_kernels.lowering.types import INT, Type

VARIABLE = re.compile(r"\bv\d+_\d+\w*")
OPENING = "mem, table = memory_of(state), memory_of(rules)"


@dataclass(eq=False)
class Block:
    body: list[Any] = field(default_factory=list)


@dataclass
class Goto:
    target: Block | str  # or the variable that holds its number


@dataclass
class Point:
    """Keeps a block's number in a variable or a slot."""

    name: str
    block: Block


@dataclass
class Frame:
    """Around a call that may come back to the caller, whose variables must then be put aside."""

    function: Function
    saves: bool


@dataclass
class Frames:
    entry: Block
    back: str  # the variable that holds the block to return to
    result: str
    after: Block  # where its first call returns to


@dataclass(frozen=True)
class Stop:
    """A place at which a function waits, for a move or for a call that may ask for one."""

    function: Function
    statement: Pause | Call
    back: int | str | None  # the block that the function returns to, or the variable that holds it


def reached_from(*roots: Function) -> list[Function]:
    found = list(roots)
    for function in found:
        found += [each for each in dict.fromkeys(_callees(function)) if each not in found]
    return found


def _callees(function: Function) -> list[Function]:
    return [each.function for each in walk(function.body) if isinstance(each, Call)]


class Machine:
    def __init__(self, main: Function, for_search: bool) -> None:
        self.for_search = for_search
        self.types: dict[str, Type] = {}
        self.blocks = [Block()]
        self._frames: dict[Function, Frames] = {}
        self._stops: dict[Block, tuple[Function, Pause | Call]] = {}
        self._calls = [callee for function in reached_from(main) for callee in _callees(function)]
        self._flatten_function(main, Block())
        self.blocks[0].body.append(Goto(self._frames[main].entry))
        places = defaultdict(set)
        for block in self.blocks:
            for name in VARIABLE.findall("\n".join(self._lines(block.body, {}, None))):
                places[name].add(block)
        self.lasting = [name for name, blocks in places.items() if len(blocks) > 1 or self._is_a_frames(name)]

    def text(self, slots: dict[str, int]) -> str:
        lines = ["arguments_never_overlap()", "loops_are_short()", OPENING, "block = mem[RESUME]", "while True:"]
        lines += ["    if mem[USED] > mem[COLLECT_AT]:", "        collect(mem, table)"]
        for number, block in enumerate(self.blocks):
            body = VARIABLE.sub(
                lambda found: self._read(found[0], slots), "\n".join(self._lines(block.body, slots, number))
            )
            lines += [f"    if block == {number}:", indent(body or "return", " " * 8)]
        return _rule("run(state, rules, move, chance)", lines)

    def stops(self) -> dict[int, Stop]:
        """By the block at which play goes on."""
        numbers, found = {block: number for number, block in enumerate(self.blocks)}, {}
        for block, (function, statement) in self._stops.items():
            frames = self._frames[function]
            back = frames.back if self._calls.count(function) > 1 else numbers.get(frames.after)
            found[numbers[block]] = Stop(function, statement, back)
        return found

    def _is_a_frames(self, name: str) -> bool:
        return any(name in (each.back, each.result) for each in self._frames.values())

    def _read(self, name: str, slots: dict[str, int]) -> str:
        if name not in slots:
            return name
        return f"as_float(mem[{slots[name]}])" if self.types[name].kind == "float" else f"mem[{slots[name]}]"

    def _start(self, block: Block) -> None:
        self.blocks.append(block)

    def _add(self, *statements: Any) -> None:
        self.blocks[-1].body += statements

    def _flatten_function(self, function: Function, after: Block) -> None:
        number = function.name.rpartition("_")[2]
        frames = self._frames[function] = Frames(Block(), f"v{number}_0_back", f"v{number}_0_result", after)
        self.types |= function.variables | {frames.back: INT, frames.result: function.result.type}
        back = Goto(after if self._calls.count(function) <= 1 else frames.back)
        self._start(frames.entry)
        self._flatten(function.body, function, {"return": back})
        self._add(Line("return"))

    def _flatten(self, body: Sequence[Any], function: Function, exits: dict[str, Goto]) -> None:
        for statement in body:
            if not _splits(statement):
                self._add(*self._redirected([statement], function, exits))
            elif isinstance(statement, If):
                then, otherwise, after = Block(), Block(), Block()
                self._add(If(statement.condition, [Goto(then)], [Goto(otherwise if statement.otherwise else after)]))  # type: ignore[list-item]
                for block, branch in [
                    (then, statement.then),
                    *[(otherwise, statement.otherwise)] * bool(statement.otherwise),
                ]:
                    self._start(block)
                    self._flatten(branch, function, exits)
                    self._add(Goto(after))
                self._start(after)
            elif isinstance(statement, Loop):
                top, after = Block(), Block()
                self._add(Goto(top))
                self._start(top)
                self._flatten(statement.body, function, exits | {"break": Goto(after), "continue": Goto(top)})
                self._add(Goto(top))
                self._start(after)
            elif isinstance(statement, Pause):
                after = Block()
                self._add(Point("mem[RESUME]", after), Line("return"))
                self._start(after)
                self._stops[after] = function, statement
            else:
                self._call(statement, function)

    def _call(self, call: Call, caller: Function) -> None:
        callee, after, number = call.function, Block(), len(self.blocks)
        recurs = caller in reached_from(callee)
        passed = [f"v0_{number}_passed_{place}" for place in range(len(call.arguments))]
        self.types |= {name: callee.variables[each] for name, each in zip(passed, callee.parameters, strict=True)}
        self._add(*map(Assign, passed, call.arguments), *[Frame(caller, saves=True)] * recurs)
        self._add(*map(Assign, callee.parameters, passed))
        calling = self.blocks[-1]
        if callee not in self._frames:
            self._flatten_function(callee, after)
        frames = self._frames[callee]
        calling.body += [*[Point(frames.back, after)] * (self._calls.count(callee) > 1), Goto(frames.entry)]
        self._start(after)
        self._stops[after] = caller, call
        self._add(
            *[Frame(caller, saves=False)] * recurs, *[Assign(call.result, frames.result)] * _gives_a_value(callee)
        )

    def _redirected(self, body: Sequence[Any], function: Function, exits: dict[str, Goto]) -> Iterator[Any]:
        """Statements that stay as they are, but for their ways out."""
        for statement in body:
            match statement:
                case If(condition, then, otherwise):
                    yield If(condition, *(list(self._redirected(each, function, exits)) for each in (then, otherwise)))
                case Jump(word):
                    yield exits[word]
                case Return(text):
                    yield from [Assign(self._frames[function].result, text)] * _gives_a_value(function)
                    yield exits["return"]
                case _:
                    yield statement

    def _lines(self, body: Sequence[Any], slots: dict[str, int], number: int | None) -> list[str]:
        """`number` is the block's, while the last statement here is also the last of the block."""

        def assigned(name: str, text: str) -> str:
            if name not in slots:
                return f"{name} = {text}"
            return f"mem[{slots[name]}] = " + (f"as_bits({text})" if self.types[name].kind == "float" else text)

        def special(statement: Any, is_last: bool) -> list[str]:
            if isinstance(statement, Point):
                return [assigned(statement.name, str(self.blocks.index(statement.block)))]
            if isinstance(statement, Frame):
                return self._frame_lines(statement, slots)
            if isinstance(statement.target, str):
                return [f"block = {statement.target}", "continue"]
            target = self.blocks.index(statement.target) if statement.target in self.blocks else -1
            falls = is_last and number is not None and target > number
            return ["return"] if target < 0 else [f"block = {target}", *["continue"] * (not falls)]

        return _lines(body, assigned, special, self.for_search)

    def _frame_lines(self, frame: Frame, slots: dict[str, int]) -> list[str]:
        names = [name for name in (*frame.function.variables, self._frames[frame.function].back) if name in slots]
        kept = [(slots[name], "SAVED_LISTS" if self.types[name].in_heap else "SAVED_NUMBERS") for name in names]
        if frame.saves:
            return ["descend(mem)", *(f"append(mem, mem[{stack}], mem[{slot}])" for slot, stack in kept)]
        return ["mem[DEPTH] -= 1", *(f"mem[{slot}] = pop(mem, mem[{stack}], -1)" for slot, stack in reversed(kept))]


def function_text(function: Function, for_search: bool) -> str:
    """Of one that is not part of the machine. If it leaves nothing behind, its lists are given up as it returns."""
    tidies = ALLOCATES in function.effects and WRITES not in function.effects and not function.result.type.in_heap

    def special(statement: Return, is_last: bool) -> list[str]:
        result = [f"result = {statement.text}"] * _gives_a_value(function)
        return [*result, *["mem[USED] = used"] * tidies, "return result" if result else "return"]

    body = _lines(function.body, "{} = {}".format, special, for_search)
    last = ["return 0.0" if function.result.type.kind == "float" else "return 0"] * _gives_a_value(function)
    return _rule(call_text(function, function.parameters), [OPENING, *["used = mem[USED]"] * tidies, *body, *last])


def call_text(function: Function, arguments: Sequence[str]) -> str:
    return (
        f"{function.name}({', '.join(['state', 'rules', *['chance'] * (USES_LUCK in function.effects), *arguments])})"
    )


def _rule(heading: str, lines: Sequence[str]) -> str:
    return f"def {heading}:\n" + indent("\n".join(lines), "    ")


def _gives_a_value(function: Function) -> bool:
    return function.result.type.kind != "unknown"


def _splits(statement: Any) -> bool:
    """Whether it needs blocks of its own. A `return` within a loop does, as it must leave that loop too."""
    for each in walk([statement]):
        if (isinstance(each, Pause) and not each.for_ever) or (
            isinstance(each, Call) and PAUSES in each.function.effects
        ):
            return True
        if isinstance(each, Loop) and (each.collects or any(isinstance(inner, Return) for inner in walk(each.body))):
            return True
    return False


def _lines(
    body: Sequence[Any],
    assigned: Callable[[str, str], str],
    special: Callable[[Any, bool], list[str]],
    for_search: bool,
    is_last: bool = True,
) -> list[str]:
    def inner(statements: Sequence[Any], is_last: bool) -> list[str]:
        return [f"    {line}" for line in _lines(statements, assigned, special, for_search, is_last) or ["pass"]]

    lines = []
    for place, statement in enumerate(body, 1):
        last = is_last and place == len(body)
        match statement:
            case Assign(name, text):
                lines.append(assigned(name, text))
            case Line(text):
                lines += [text] * (for_search or not statement.for_search)
            case If(condition, then, otherwise):
                lines += [
                    f"if {condition}:",
                    *inner(then, last),
                    *(["else:", *inner(otherwise, last)] if otherwise else []),
                ]
            case Loop([If(condition, [Jump("break")], []), *rest]):
                lines += [f"while {negated(condition)}:", *inner(rest, False)]
            case Loop(statements):
                lines += ["while True:", *inner(statements, False)]
            case Jump(word):
                lines.append(word)
            case Pause():
                lines.append("return")
            case Call(result, function, arguments):
                text = call_text(function, arguments)
                lines.append(assigned(result, text) if _gives_a_value(function) else text)
            case _:
                lines += special(statement, last)
    return lines
