"""Writes the lowered functions out, in the part of Python that the compiler takes.

Those that can reach a choice, the end or themselves become one machine, `run`, which can stop at a choice and go on
from there later. Within it, a call and a return are jumps, and a variable that outlasts a choice lies in the state.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeGuard

from evenhand_kernels.lowering.code import (
    ALLOCATES,
    OUTLASTS,
    PAUSES,
    USES_LUCK,
    Assign,
    Call,
    Function,
    If,
    Jump,
    Line,
    Loop,
    Pause,
    Return,
    Statement,
    walk,
)
from evenhand_kernels.lowering.liveness import Liveness
from evenhand_kernels.lowering.runtime.slots import WAITS
from evenhand_kernels.lowering.types import INT, Type

STATEMENTS_A_PART = 1500  # LLVM's time grows faster than a function's length, so a large machine is cut into parts
COLLECT = "if mem[USED] > mem[COLLECT_AT]: collect(mem, table)"
PLACES = "mem: Memory, table: Memory"


def label(block: int) -> None:
    """Marks the start of a block, in written code."""


def count_work(statements: int) -> None:
    """Adds to the work that the rules have done, in written code."""


def goto(block: int) -> None:
    """Goes on at a block's label, in written code."""


@dataclass(frozen=True)
class Stop:
    """A place at which a function waits, for a move or for a call that may ask for one."""

    function: Function
    statement: Pause | Call
    back: int | str | None  # the block that the function returns to, or the variable that holds it


def reached_from(*roots: Function) -> list[Function]:
    found = dict.fromkeys(roots)
    waiting = list(roots)
    for function in waiting:
        for callee in (each.function for each in walk(function.body) if isinstance(each, Call)):
            if callee not in found:
                found[callee] = None
                waiting.append(callee)
    return waiting


class Machine:
    """Each function's entry is a block, the first being `main`'s, and so is whatever follows a stop."""

    def __init__(self, main: Function) -> None:
        self.functions = [each for each in reached_from(main) if PAUSES in each.effects]
        self.types: dict[str, Type] = {}
        self._liveness = {each: Liveness(each) for each in self.functions}
        self._reaches = {each: set(reached_from(each)) for each in self.functions}
        self._parts = _in_parts(self.functions)
        self._owners = dict(enumerate(self.functions))  # by block
        self._entries = {each: block for block, each in self._owners.items()}
        self._stops: dict[int, Pause | Call] = {}  # by block
        self._returns: dict[Function, list[int]] = defaultdict(list)
        self._recursive: set[Function] = set()
        for function in self.functions:
            self.types |= function.variables | {_back(function): INT, _result(function): function.result.type}
            for statement in filter(_stops, walk(function.body)):
                self._add_stop(function, statement)
        self._blocks = {id(statement): block for block, statement in self._stops.items()}
        self.lasting = list(dict.fromkeys(name for each in self.functions for name in self._lasting_in(each)))

    def stops(self) -> dict[int, Stop]:
        """By the block at which play goes on."""
        found = {}
        for block, statement in self._stops.items():
            function = self._owners[block]
            returns = self._returns[function]
            found[block] = Stop(function, statement, _back(function) if returns[1:] else next(iter(returns), None))
        return found

    def text(self, slots: Mapping[str, int]) -> str:
        """`slots` say where in the state each lasting variable lies."""
        run = ["block = mem[RESUME]", COLLECT, f"while block != {WAITS}:", "    match block:"]
        parts = []
        for number, functions in enumerate(self._parts):
            blocks = [block for block in self._entered_from_outside() if self._owners[block] in functions]
            run += [f"        case {' | '.join(map(str, blocks))}:"]
            run += [f"            block = part_{number}(mem, table, chance, move, block)"]
            heading = f"part_{number}({PLACES}, chance: Chance, move: int, block: int) -> int"
            parts.append(_definition(heading, self._part(functions, blocks, slots)))
        return "\n".join([*parts, _definition(f"run({PLACES}, chance: Chance, move: int) -> None", run)])

    def _add_stop(self, function: Function, statement: Pause | Call) -> None:
        block = len(self._owners)
        self._owners[block], self._stops[block] = function, statement
        if isinstance(statement, Call):
            self._returns[statement.function].append(block)
            if function in self._reaches[statement.function]:
                self._recursive.add(statement.function)

    def _lasting_in(self, function: Function) -> Iterator[str]:
        """The collector moves lists, and finds only those in the state. Parts share nothing else."""
        live, movable = self._liveness[function], set[str]()
        for statement in walk(function.body):
            if _stops(statement):
                yield from sorted(live.at(statement))
            elif isinstance(statement, Loop) and _collects(statement):
                movable |= live.at(statement)
        if function in self._recursive:
            movable |= live.at_entry
        yield from (name for name in sorted(movable) if self.types[name].in_heap)
        if self._returns[function][1:]:
            yield _back(function)
        if self._parts[1:]:
            yield from (*function.parameters, _result(function))

    def _entered_from_outside(self) -> list[int]:
        if self._parts[1:]:
            return list(self._owners)
        return [0, *(block for block, statement in self._stops.items() if isinstance(statement, Pause))]

    def _part(self, functions: Sequence[Function], blocks: Sequence[int], slots: Mapping[str, int]) -> list[str]:
        lines = ["arguments_never_overlap()"]
        callees = [each.function for each in self._stops.values() if isinstance(each, Call)]
        names = [name for each in functions for name in (*each.variables, _back(each), _result(each))]
        names += [name for each in callees for name in (*each.parameters, _back(each), _result(each))]
        for name in dict.fromkeys(names):
            hint = _hint(self.types[name])
            lines.append(f"{name}: Annotated[{hint}, {slots[name]}]" if name in slots else f"{name}: {hint}")
        lines += ["match block:", *(f"    case {block}: goto({block})" for block in blocks)]
        for function in functions:
            writer = _MachineWriter(self, function, functions)
            lines += [f"label({self._entries[function]})", *([COLLECT] if function in self._recursive else [])]
            lines += [*writer.lines(function.body), f"return {WAITS}"]
        return lines


class _Writer:
    """Of a function that is no part of the machine. If it leaves nothing behind, it gives up its lists."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.tidies = (
            ALLOCATES in function.effects and OUTLASTS not in function.effects and not function.result.type.in_heap
        )

    def lines(self, body: Sequence[Statement]) -> list[str]:
        return [line for statement in body for line in self._lines_of(statement)]

    def _lines_of(self, statement: Statement) -> list[str]:
        match statement:
            case Assign(name, text):
                return [f"{name} = {text}"]
            case Line(text, for_search=True):
                return [f"if KEEPS_KNOWLEDGE: {text}"]
            case Line(text) | Jump(text):
                return [text]
            case If(condition, then, []):
                return [f"if {condition}:", *_indented(self.lines(then))]
            case If(condition, then, otherwise):
                return [f"if {condition}:", *_indented(self.lines(then)), "else:", *_indented(self.lines(otherwise))]
            case Loop(body):
                return ["while True:", *_indented([_counted(body), *self.lines(body)])]
            case Call(result, function, arguments):
                given = ["mem", "table", *(["chance"] if USES_LUCK in function.effects else []), *arguments]
                return [f"{result} = {function.name}({', '.join(given)})"]
            case Return(text) if self.tidies:
                return [f"result = {text}", "mem[USED] = used", "return result"]
            case Return(text):
                return [f"return {text}"]
        raise NotImplementedError(statement)


class _MachineWriter(_Writer):
    def __init__(self, machine: Machine, function: Function, part: Sequence[Function]) -> None:
        super().__init__(function)
        self.machine, self.part = machine, part

    def _lines_of(self, statement: Statement) -> list[str]:
        match statement:
            case Pause(for_ever=True):
                return [f"return {WAITS}"]
            case Pause():
                block = self.machine._blocks[id(statement)]
                return [f"mem[RESUME] = {block}", f"return {WAITS}", f"label({block})"]
            case Call() if PAUSES in statement.function.effects:
                return self._call(statement)
            case Loop(body) if _collects(statement):
                return ["while True:", *_indented([COLLECT, _counted(body), *self.lines(body)])]
            case Return(text):
                *others, last = self.machine._returns[self.function] or [WAITS]
                cases = [f"    case {block}: {self._goto(block)}" for block in others]
                choice = [f"match {_back(self.function)}:", *cases] if others else []
                return [f"{_result(self.function)} = {text}", *choice, self._goto(last)]
        return super()._lines_of(statement)

    def _goto(self, block: int) -> str:
        return f"goto({block})" if self.machine._owners.get(block) in self.part else f"return {block}"

    def _call(self, call: Call) -> list[str]:
        machine, callee, block = self.machine, call.function, self.machine._blocks[id(call)]
        before, after = self._putting_aside(call) if self.function in machine._reaches[callee] else ([], [])
        if call.arguments:
            before.append(f"{', '.join(callee.parameters)}, = {', '.join(call.arguments)},")
        jump = [f"{_back(callee)} = {block}", self._goto(machine._entries[callee]), f"label({block})"]
        return [*before, *jump, *after, f"{call.result} = {_result(callee)}"]

    def _putting_aside(self, call: Call) -> tuple[list[str], list[str]]:
        """The lines before and after a call that may come back to this function."""
        before, after = ["descend(mem)"], ["mem[DEPTH] -= 1"]
        for name in [*sorted(self.machine._liveness[self.function].at(call)), _back(self.function)]:
            kind = self.machine.types[name]
            stack = "mem[SAVED_LISTS]" if kind.in_heap else "mem[SAVED_NUMBERS]"
            save, restore = ("as_bits", "as_float") if kind.kind == "float" else ("", "")
            before.append(f"append(mem, {stack}, {save}({name}))")
            after.insert(0, f"{name} = {restore}(pop(mem, {stack}, -1))")
        return before, after


def function_text(function: Function) -> str:
    """Of one that is no part of the machine."""
    writer = _Writer(function)
    parameters = [PLACES, *(["chance: Chance"] if USES_LUCK in function.effects else [])]
    parameters += [f"{name}: {_hint(function.variables[name])}" for name in function.parameters]
    lines = [f"{name}: {_hint(kind)}" for name, kind in function.variables.items() if name not in function.parameters]
    lines += [*(["used = mem[USED]"] if writer.tidies else []), *writer.lines(function.body)]
    return _definition(f"{function.name}({', '.join(parameters)}) -> {_hint(function.result.type)}", lines)


def _in_parts(functions: Sequence[Function]) -> list[list[Function]]:
    parts: list[list[Function]] = []
    room = 0
    for function in functions:
        if room <= 0:
            parts.append([])
            room = STATEMENTS_A_PART
        parts[-1].append(function)
        room -= sum(1 for _ in walk(function.body))
    return parts


def _stops(statement: Statement) -> TypeGuard[Pause | Call]:
    if isinstance(statement, Call):
        return PAUSES in statement.function.effects
    return isinstance(statement, Pause) and not statement.for_ever


def _counted(body: Sequence[Statement]) -> str:
    """A turn of a loop is taken to run each of its own statements."""
    return f"count_work({len(body)})"


def _collects(loop: Loop) -> bool:
    return loop.collects or any(map(_stops, walk(loop.body)))


def _back(function: Function) -> str:
    """The variable that holds the block to return to."""
    return f"{function.name}_back"


def _result(function: Function) -> str:
    return f"{function.name}_result"


def _hint(kind: Type) -> str:
    return "float" if kind.kind == "float" else "int"


def _definition(heading: str, lines: Sequence[str]) -> str:
    return "\n".join([f"def {heading}:", *_indented(lines)])


def _indented(lines: Sequence[str]) -> list[str]:
    return [f" {line}" for line in lines or ["pass"]]
