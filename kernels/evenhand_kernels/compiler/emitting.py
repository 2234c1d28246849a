"""Writes lowered code, and the rules of the runtime that it calls, in LLVM's own language.

Every value is a word, a fraction or an address, and every parameter has a hint, so nothing has to be inferred. A
function that can fail gives a pair: its value, and the number of the failure or 0. No index is checked.
"""

import ast
import builtins
import functools
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import Any, NamedTuple

from evenhand_kernels.compiler.instructions import ADDRESS, FLAG, FRACTION, WORD, Builder, Operand, constant
from evenhand_kernels.compiler.primitives import PRIMITIVES, arithmetic, compared
from evenhand_kernels.core import memory
from evenhand_kernels.core.records import Record, fields_of
from evenhand_kernels.core.rule import source_of
from evenhand_kernels.core.toolkit.sets import members
from evenhand_kernels.lowering import machine
from evenhand_kernels.lowering.runtime.slots import WORK

ENTRY = "i64 @{name}(ptr noalias %mem, ptr noalias %table, ptr %chance, i64 %one, i64 %other)"
SELDOM_CALLED = ("fail", "grow", "collect", "_watch")  # so LLVM keeps these out of the way


class Source(NamedTuple):
    syntax: ast.FunctionDef
    scope: Mapping[str, Any]


class Signature(NamedTuple):
    name: str
    parameters: Sequence[str]
    result: str
    can_fail: bool

    @property
    def returned(self) -> str:
        return f"{{{self.result}, i64}}" if self.can_fail else self.result


class Module:
    def __init__(self, text: str, scope: Mapping[str, Any], failures: Sequence[str], features: str) -> None:
        """`scope` holds the names that the text uses. A failure's number is its place in `failures`, from 1."""
        self.failures, self.features = failures, features
        self.declarations: dict[str, None] = {}
        self.definitions: list[str] = []
        self._signatures: dict[ast.FunctionDef, Signature] = {}
        self._scope = dict(scope)
        for node in ast.parse(text).body:
            match node:
                case ast.FunctionDef(name):
                    self._scope[name] = Source(node, self._scope)
                case ast.Assign([ast.Name(name)], ast.Constant(value)):
                    self._scope[name] = value

    def with_entries(self, names: Sequence[str]) -> str:
        """The whole module. These functions can be called from outside, each as ENTRY, which gives the failure."""
        for name in names:
            callee = self.signature_of(self._scope[name])
            given = zip(callee.parameters, ("mem", "table", "chance", "one", "other"), strict=False)
            call = (
                f"%both = call {callee.returned} @{callee.name}({', '.join(f'{kind} %{each}' for kind, each in given)})"
            )
            failure = f"extractvalue {callee.returned} %both, 1" if callee.can_fail else "add i64 0, 0"
            body = f"{call}\n%failure = {failure}\nret i64 %failure"
            self.definitions.append(f"define {ENTRY.format(name=name)} nounwind {{\n{body}\n}}")
        return "\n".join([*self.declarations, *self.definitions, '!0 = !{!"branch_weights", i32 1, i32 2000}'])

    def signature_of(self, function: Source | FunctionType) -> Signature:
        """It is written when it is first called."""
        source = function if isinstance(function, Source) else _source_of(function)
        if source.syntax not in self._signatures:
            body = _Function(self, source, is_lowered=isinstance(function, Source))
            name = f"{source.syntax.name}.{len(self._signatures)}"
            self._signatures[source.syntax] = Signature(name, body.parameters, body.result, body.can_fail)
            self.definitions.append(body.text(self._signatures[source.syntax]))
        return self._signatures[source.syntax]


def _source_of(function: FunctionType) -> Source:
    return Source(_functions_in(source_of(function))[function.__name__], function.__globals__)


@functools.cache
def _functions_in(source: bytes) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}


def _called_in(statement: ast.stmt) -> str:
    match statement:
        case ast.Expr(ast.Call(ast.Name(name))):
            return name
    return ""


class _Variable(NamedTuple):
    address: str
    kind: str
    record: type[Record] | None = None


class _Function(Builder):
    def __init__(self, module: Module, source: Source, is_lowered: bool) -> None:
        super().__init__(module.declarations, module.features)
        self.module, self.scope = module, source.scope
        self.attributes = set() if is_lowered else {"alwaysinline"}
        self.variables: dict[str, _Variable] = {}
        self.loops: list[tuple[str, str]] = []  # where `continue` and `break` go
        self.counts_work = False
        self.result = self._kind_of(source.syntax.returns)
        self.parameters = [self._kind_of(each.annotation) for each in source.syntax.args.args]
        for place, (each, kind) in enumerate(zip(source.syntax.args.args, self.parameters, strict=True)):
            hint = self._named(each.annotation)
            record = hint if isinstance(hint, type) and issubclass(hint, Record) else None
            self._assign(ast.Name(each.arg), Operand(f"%given{place}", kind, record))
        self._block(source.syntax.body)
        self._return(constant(0))

    def text(self, signature: Signature) -> str:
        promise = " noalias" if "noinline" in self.attributes else ""
        parameters = (
            f"{kind}{promise if kind == ADDRESS else ''} %given{place}" for place, kind in enumerate(self.parameters)
        )
        heading = f"define internal {signature.returned} @{signature.name}({', '.join(parameters)})"
        opening = [f"%result = alloca {self.result}", "%failure = alloca i64", *self.opening]
        ending = ["br label %done", "done:", f"%value = load {self.result}, ptr %result"]
        if self.counts_work:  # in a register, and so at next to no cost, until the function returns
            opening += ["%work = alloca i64", "store i64 0, ptr %work"]
            ending += [
                f"%work.place = getelementptr inbounds i64, ptr %given1, i64 {WORK}",
                "%work.own = load i64, ptr %work",
                "%work.before = load i64, ptr %work.place",
                "%work.after = add i64 %work.before, %work.own",
                "store i64 %work.after, ptr %work.place",
            ]
        if self.can_fail:  # with two returns, LLVM would merge the pairs, and then test each inlined call's again
            pair = signature.returned
            ending += [
                "br label %return",
                "failed:",
                "%number = load i64, ptr %failure",
                "br label %return",
                "return:",
                f"%first = phi {self.result} [%value, %done], [zeroinitializer, %failed]",
                "%second = phi i64 [0, %done], [%number, %failed]",
                f"%half = insertvalue {pair} poison, {self.result} %first, 0",
                f"%pair = insertvalue {pair} %half, i64 %second, 1",
                f"ret {pair} %pair",
            ]
        else:
            ending.append(f"ret {self.result} %value")
        return "\n".join(
            [f"{heading} nounwind {' '.join(sorted(self.attributes))} {{", *opening, *self.lines, *ending, "}"]
        )

    def _kind_of(self, hint: ast.expr | None) -> str:
        named = self._named(hint)
        return FRACTION if named is float else WORD if named in (int, bool, None) else ADDRESS

    def _named(self, node: ast.expr | None) -> Any:
        match node:
            case ast.Name(name):
                return self.scope[name] if name in self.scope else getattr(builtins, name)
            case ast.Attribute(owner, name):
                return getattr(self._named(owner), name)
        return None

    # Statements.

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for each in statements:
            self._statement(each)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(parts)):
                for target, value in zip(targets, list(map(self._value, parts)), strict=True):
                    self._assign(target, value)
            case ast.Assign(targets, given):
                value = self._value(given)
                for target in targets:
                    self._assign(target, value)
            case ast.If(ast.Name(switch), then, []) if switch not in self.variables:
                self._block(then if self.scope[switch] else [])
            case ast.If(test, then, otherwise):
                is_rare = isinstance(then[0], ast.Raise) or _called_in(then[0]) in SELDOM_CALLED
                self.either(self._test(test), lambda: self._block(then), lambda: self._block(otherwise), is_rare)
            case ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case ast.Expr(given):
                self._value(given)
            case ast.AnnAssign(ast.Name(name), ast.Subscript(_, ast.Tuple([hint, ast.Constant(slot)]))):
                self.opening.append(f"%{name} = getelementptr inbounds i64, ptr %given0, i64 {slot!r}")
                self.variables[name] = _Variable(f"%{name}", self._kind_of(hint))
            case ast.AnnAssign(ast.Name(name) as target, hint, initial):
                self.variables[name] = _Variable(self.local(self._kind_of(hint)), self._kind_of(hint))
                if initial:
                    self._assign(target, self._value(initial))
            case ast.AugAssign(target, operator, change):
                place = self._place(target)
                self._store(place, arithmetic(self, operator, self._load(place), self._value(change), self._call))
            case ast.While(test, body):
                self._loop(lambda: self._test(test), lambda: self._block(body))
            case ast.For(target, ast.Call(over, arguments), body):
                self._for(target, self._named(over), list(map(self._value, arguments)), body)
            case ast.Match(subject, cases):
                self._match(self._value(subject), cases)
            case ast.Continue():
                self.jump(self.loops[-1][0])
            case ast.Break():
                self.jump(self.loops[-1][1])
            case ast.Return(result):
                self._return(self._value(result) if result else constant(0))
            case ast.Raise(ast.Call(_, [message])):
                self.fail(constant(self.module.failures.index(self._named(message)) + 1))
            case _:
                raise NotImplementedError(ast.unparse(node))

    def _return(self, value: Operand) -> None:
        self._store(_Variable("%result", self.result), value)
        self.jump("done")

    def _loop(self, test: Callable[[], Operand], body: Callable[[], None]) -> None:
        top, inside, after = self.label(), self.label(), self.label()
        self.jump(top, then=top)
        self.branch(test(), inside, after, then=inside)
        self.loops.append((top, after))
        body()
        self.loops.pop()
        self.jump(top, then=after)

    def _for(self, target: ast.expr, over: Any, given: list[Operand], body: Sequence[ast.stmt]) -> None:
        """Over the members of a set, or over a range whose step is written out."""
        rest = _Variable(self.local(WORD), WORD)
        if over is members:
            start, stop, step = given[0], constant(0), constant(0)
        else:
            start, stop, step = [constant(0), *given, constant(1)] if len(given) == 1 else [*given, constant(1)][:3]
        goes_on = ast.NotEq() if over is members else ast.Lt() if int(step.text) > 0 else ast.Gt()

        def turn() -> None:
            now = self._load(rest)
            if over is members:
                self._assign(target, self.intrinsic("llvm.cttz.i64", WORD, now, constant(True)))
                self._store(rest, self.binary("and", now, self.binary("sub", now, constant(1))))
            else:
                self._assign(target, now)
                self._store(rest, self.binary("add nsw", now, step))
            self._block(body)

        self._store(rest, start)
        self._loop(lambda: compared(self, goes_on, self._load(rest), stop), turn)

    def _match(self, subject: Operand, cases: Sequence[ast.match_case]) -> None:
        """Among whole numbers that are written out."""
        labels, after = [self.label() for _ in cases], self.label()
        arms = [
            f"i64 {node.value!r}, label %{label}"
            for case, label in zip(cases, labels, strict=True)
            for node in ast.walk(case.pattern)
            if isinstance(node, ast.Constant)
        ]
        self.lines += [f"switch i64 {subject.text}, label %{after} [{' '.join(arms)}]", f"{[*labels, after][0]}:"]
        for case, following in zip(cases, [*labels[1:], after], strict=False):
            self._block(case.body)
            self.jump(after, then=following)

    # Places.

    def _place(self, node: ast.expr) -> _Variable:
        match node:
            case ast.Name(name):
                return self.variables[name]
            case ast.Subscript(base, index):
                return _Variable(self.word_at(self._value(base), self._value(index)).text, WORD)
            case ast.Attribute(owner, name) if (record := self._value(owner)).record:
                field = fields_of(record.record)[name]
                return _Variable(self.word_at(record, constant(field.start)).text, ADDRESS if field.shape else WORD)
        raise NotImplementedError(ast.unparse(node))

    def _assign(self, target: ast.expr, value: Operand) -> None:
        if isinstance(target, ast.Name) and target.id not in self.variables:
            kind = WORD if value.kind == FLAG else value.kind
            self.variables[target.id] = _Variable(self.local(kind), kind, value.record)
        self._store(self._place(target), value)

    def _store(self, place: _Variable, value: Operand) -> None:
        self.lines.append(f"store {place.kind} {self.widened(value, place.kind).text}, ptr {place.address}")

    def _load(self, place: _Variable) -> Operand:
        return self.instruction(f"load {place.kind}, ptr {place.address}", place.kind)._replace(record=place.record)

    # Expressions.

    def _test(self, node: ast.expr) -> Operand:
        return self.truth(self._value(node))

    def _value(self, node: ast.expr) -> Operand:
        match node:
            case ast.Name(name):
                return self._load(self.variables[name]) if name in self.variables else constant(self._named(node))
            case ast.Constant(int() | float() as number):
                return constant(number)
            case ast.Subscript():
                return self._load(self._place(node))
            case ast.BinOp(left, operator, right):
                return arithmetic(self, operator, self._value(left), self._value(right), self._call)
            case ast.Call(callee, arguments):
                return self._call(self._named(callee), *map(self._value, arguments))
            case ast.Compare(left, operators, rights):
                return self._chain(self._value(left), operators, rights)
            case ast.Attribute(ast.Name(owner)) if owner not in self.variables:
                return constant(self._named(node))
            case ast.Attribute():
                place = self._place(node)
                return Operand(place.address, ADDRESS) if place.kind == ADDRESS else self._load(place)
            case ast.UnaryOp(operator, operand):
                return self._unary(operator, self._value(operand))
            case ast.BoolOp(operator, [first, *others]):
                value, rest = self._value(first), ast.BoolOp(operator, others) if others[1:] else others[0]
                if isinstance(operator, ast.And):
                    return self.chosen(self.truth(value), lambda: self._value(rest), lambda: value)
                return self.chosen(self.truth(value), lambda: value, lambda: self._value(rest))
            case ast.IfExp(test, then, otherwise):
                return self.chosen(self._test(test), lambda: self._value(then), lambda: self._value(otherwise))
        raise NotImplementedError(ast.unparse(node))

    def _chain(self, left: Operand, operators: Sequence[ast.cmpop], rights: Sequence[ast.expr]) -> Operand:
        right = self._value(rights[0])
        holds = compared(self, operators[0], left, right)
        if len(rights) == 1:
            return holds
        return self.chosen(holds, lambda: self._chain(right, operators[1:], rights[1:]), lambda: holds)

    def _unary(self, operator: ast.unaryop, value: Operand) -> Operand:
        match operator:
            case ast.Not():
                return self.binary("xor", self.truth(value), constant(True))
            case ast.Invert():
                return self.binary("xor", self.widened(value, WORD), constant(-1))
            case ast.USub() if value.kind == FRACTION:
                return self.instruction(f"fneg double {value.text}", FRACTION)
            case ast.USub() if value.text.isdigit():
                return constant(-int(value.text))
            case ast.USub():
                return self.binary("sub", constant(0), self.widened(value, WORD))
        return value

    def _call(self, function: Any, *given: Operand) -> Operand:
        if function is machine.goto:
            self.jump(f"block{given[0].text}")
        elif function is machine.label:
            self.jump(f"block{given[0].text}", then=f"block{given[0].text}")
        elif function is machine.count_work:
            self.counts_work, work = True, _Variable("%work", WORD)
            self._store(work, self.binary("add", self._load(work), given[0]))
        elif function is memory.arguments_never_overlap:
            self.attributes = self.attributes - {"alwaysinline"} | {"noinline"}
        elif not isinstance(function, Source) and function in PRIMITIVES:
            return PRIMITIVES[function](self, *given)
        else:
            return self._call_rule(self.module.signature_of(function), given)
        return constant(0)

    def _call_rule(self, callee: Signature, given: Sequence[Operand]) -> Operand:
        arguments = (self.widened(each, kind) for each, kind in zip(given, callee.parameters, strict=True))
        both = self.instruction(
            f"call {callee.returned} @{callee.name}({', '.join(map(str, arguments))})", callee.result
        )
        if not callee.can_fail:
            return both
        failure = self.instruction(f"extractvalue {callee.returned} {both.text}, 1", WORD)
        self.fail_if(self.truth(failure), failure)
        return self.instruction(f"extractvalue {callee.returned} {both.text}, 0", callee.result)
