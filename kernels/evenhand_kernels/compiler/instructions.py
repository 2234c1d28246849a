"""Writes the instructions of one function in LLVM's own language, as text. llvmlite's builder takes far longer."""

from collections.abc import Callable
from typing import NamedTuple

from evenhand_kernels.core.memory import as_bits
from evenhand_kernels.core.records import Record

FLAG, WORD, FRACTION, ADDRESS = "i1", "i64", "double", "ptr"
NUMBERS = (FLAG, WORD, FRACTION)  # each can stand for those before it


class Operand(NamedTuple):
    text: str
    kind: str
    record: type[Record] | None = None  # that it is the address of

    def __str__(self) -> str:
        return f"{self.kind} {self.text}"


def constant(value: float) -> Operand:
    if isinstance(value, float):
        return Operand(f"0x{as_bits(value) % (1 << 64):016X}", FRACTION)
    if isinstance(value, bool):
        return Operand(str(value).lower(), FLAG)
    return Operand(str((value + (1 << 63)) % (1 << 64) - (1 << 63)), WORD)


class Builder:
    def __init__(self, declarations: dict[str, None], features: str) -> None:
        self.declarations, self.features = declarations, features
        self.opening: list[str] = []
        self.lines: list[str] = []
        self.can_fail = False
        self._names = 0

    def label(self) -> str:
        self._names += 1
        return f"t{self._names}"

    def local(self, kind: str) -> str:
        """The address of a new variable."""
        self.opening.append(f"%{(name := self.label())} = alloca {kind}")
        return f"%{name}"

    def instruction(self, text: str, kind: str) -> Operand:
        self.lines.append(f"%{(name := self.label())} = {text}")
        return Operand(f"%{name}", kind)

    def binary(self, operation: str, left: Operand, right: Operand) -> Operand:
        return self.instruction(f"{operation} {left}, {right.text}", left.kind)

    def cast(self, operation: str, value: Operand, kind: str) -> Operand:
        return self.instruction(f"{operation} {value} to {kind}", kind)

    def intrinsic(self, name: str, kind: str, *given: Operand) -> Operand:
        self.declarations[f"declare {kind} @{name}({', '.join(each.kind for each in given)})"] = None
        return self.instruction(f"call {kind} @{name}({', '.join(map(str, given))})", kind)

    def word_at(self, start: Operand, place: Operand) -> Operand:
        return self.instruction(f"getelementptr inbounds i64, {start}, {self.widened(place, WORD)}", ADDRESS)

    def widened(self, value: Operand, kind: str) -> Operand:
        if value.kind == kind:
            return value
        if NUMBERS.index(value.kind) > NUMBERS.index(kind):
            raise TypeError(f"A {value.kind} is put in a {kind}.")
        return self.cast("zext" if kind == WORD else "uitofp" if value.kind == FLAG else "sitofp", value, kind)

    def alike(self, one: Operand, other: Operand, least: str = FLAG) -> tuple[Operand, Operand]:
        kind = max(one.kind, other.kind, least, key=NUMBERS.index)
        return self.widened(one, kind), self.widened(other, kind)

    def truth(self, value: Operand) -> Operand:
        if value.kind == FLAG:
            return value
        return self.instruction(f"fcmp une {value}, 0.0" if value.kind == FRACTION else f"icmp ne {value}, 0", FLAG)

    def select(self, test: Operand, one: Operand, other: Operand) -> Operand:
        one, other = self.alike(one, other)
        return self.instruction(f"select {self.truth(test)}, {one}, {other}", one.kind)

    def jump(self, target: str, then: str = "") -> None:
        self.lines += [f"br label %{target}", f"{then or self.label()}:"]

    def branch(self, test: Operand, yes: str, no: str, then: str, is_rare: bool = False) -> None:
        self.lines += [f"br {test}, label %{yes}, label %{no}{', !prof !0' if is_rare else ''}", f"{then}:"]

    def either(self, test: Operand, then: Callable[[], object], otherwise: Callable[[], object], is_rare: bool) -> None:
        yes, no, after = self.label(), self.label(), self.label()
        self.branch(test, yes, no, then=yes, is_rare=is_rare)
        then()
        self.jump(after, then=no)
        otherwise()
        self.jump(after, then=after)

    def chosen(self, test: Operand, then: Callable[[], Operand], otherwise: Callable[[], Operand]) -> Operand:
        """Only one of the two is worked out."""
        yes, no, after_yes, after_no, after = (self.label() for _ in range(5))
        self.branch(test, yes, no, then=yes)
        one = then()
        self.jump(after_yes, then=no)
        other = otherwise()
        kind = max(one.kind, other.kind, key=NUMBERS.index)
        self.jump(after_no, then=after_no)
        other = self.widened(other, kind)
        self.jump(after, then=after_yes)
        one = self.widened(one, kind)
        self.jump(after, then=after)
        return self.instruction(f"phi {kind} [{one.text}, %{after_yes}], [{other.text}, %{after_no}]", kind)

    def fail(self, failure: Operand, then: str = "") -> None:
        self.can_fail = True
        self.lines.append(f"store {failure}, ptr %failure")
        self.jump("failed", then)

    def fail_if(self, test: Operand, failure: Operand) -> None:
        failing, after = self.label(), self.label()
        self.branch(test, failing, after, then=failing, is_rare=True)
        self.fail(failure, then=after)
