"""Finds the designer's variables that are live wherever play waits. A dead one may still hold an old secret."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evenhand_kernels.lowering.code import Assign, Call, If, Jump, Line, Loop, Pause, Return, Statement
from evenhand_kernels.lowering.machine import VARIABLE, Machine
from evenhand_kernels.lowering.types import Type


@dataclass(frozen=True, eq=False)
class Local:
    name: str
    slot: int
    type: Type


@dataclass(frozen=True)
class Wait:
    """A place at which a function waits, and how to find its caller's."""

    function: str
    live: Sequence[Local]
    caller: int | None  # the caller's block, if it is always the same
    caller_slot: int | None  # or else where its number is kept


def waits_in(machine: Machine, slots: Mapping[str, int]) -> dict[int, Wait]:
    """By the block at which play goes on."""
    stops = machine.stops()
    live_at: dict[int, set[str]] = {}
    found: dict[str, Local] = {}
    uses = Counter[str]()
    for function in dict.fromkeys(stop.function for stop in stops.values()):
        _live_before(function.body, set(), {}, live_at)
        ever_live = set().union(*live_at.values())
        for variable, name in function.locals.items():
            if variable in ever_live and variable in machine.lasting:
                uses[name] += 1
                distinct = f"{name} ({uses[name]})" if uses[name] > 1 else name
                found[variable] = Local(distinct, slots[variable], function.variables[variable])
    return {
        block: Wait(
            stop.function.name,
            [local for variable, local in found.items() if variable in live_at[id(stop.statement)]],
            stop.back if isinstance(stop.back, int) else None,
            slots.get(stop.back) if isinstance(stop.back, str) else None,
        )
        for block, stop in stops.items()
    }


def _live_before(
    body: Sequence[Statement], live: set[str], jumps: Mapping[str, set[str]], live_at: dict[int, set[str]]
) -> set[str]:
    """The variables that may be read before they are written. `live_at` gets those that outlast each pause or call."""
    for statement in reversed(body):
        match statement:
            case Assign(name, text):
                live = live - {name} | _read_in(text)
            case Line(text, for_search, leaves) if not for_search:
                live = _read_in(text) | (set() if leaves else live)
            case If(condition, then, otherwise):
                branches = (_live_before(each, live, jumps, live_at) for each in (then, otherwise))
                live = _read_in(condition).union(*branches)
            case Loop(inner):
                top = set[str]()
                while (wider := _live_before(inner, top, {"break": live, "continue": top}, live_at)) != top:
                    top = wider
                live = top
            case Jump(word):
                live = jumps[word]
            case Return(text):
                live = _read_in(text)
            case Call(result, _, arguments):
                live_at[id(statement)] = live - {result}
                live = live - {result} | _read_in(" ".join(arguments))
            case Pause(for_ever):
                live = live_at[id(statement)] = set() if for_ever else live
    return live


def _read_in(text: str) -> set[str]:
    return set(VARIABLE.findall(text))
