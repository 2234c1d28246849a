"""Where the text of a game uses one of its sheets."""

import ast
from collections.abc import Sequence
from types import ModuleType

from evenhand_kernels.language.source import Source
from evenhand_kernels.language.words import name_of

REFLECTION = {"vars", "globals", "locals", "eval", "exec", "__dict__"}


class SheetUses:
    """Uses are found by name alone, which may find too many."""

    def __init__(self, sources: Sequence[Source], game_class: type, player_class: type, sheet: object) -> None:
        self.nodes = [node for source in sources for node in ast.walk(source.syntax)]
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self._game, self._owners = game_class, (*game_class.__mro__, *player_class.__mro__)
        values = [each for source in sources for each in source.names.items()]
        self._globals = {name for name, value in values if value is sheet}
        self._shared = {"cls", "__class__", *(name for name, value in values if isinstance(value, type | ModuleType))}
        fields = (each for owner in self._owners for each in vars(owner).items())
        self._names = self._globals | {name for name, value in fields if value is sheet}

    def is_only_a_field(self) -> bool:
        """Whether it is only named as the file loads, and is then read from a game or a player, as `self.cards`."""
        is_declared = any(isinstance(node, ast.Call) and self._is_naming(self.parents[node]) for node in self.nodes)
        return is_declared and not any(map(self._is_another_use, self.nodes))

    def as_a_field(self) -> list[ast.AST]:
        return [node for node in self.nodes if self._holder_of(node) and self.function_round(node)]

    def function_round(self, node: ast.AST) -> ast.AST | None:
        """None for what runs as the file loads, which a function's defaults and decorators do."""
        while (parent := self.parents.get(node)) and not isinstance(parent, ast.ClassDef):
            if isinstance(parent, ast.FunctionDef) and node in parent.body:
                return parent
            if isinstance(parent, ast.Lambda) and node is parent.body:
                return parent
            node = parent
        return None

    def _is_naming(self, statement: ast.AST) -> bool:
        """`cards = sheet(...)` or `cards = CARDS`, at the top of a file or in the game's class or the player's."""
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                scope = self.parents[statement]
                is_an_owner = isinstance(scope, ast.ClassDef) and any(
                    scope.name == each.__name__ for each in self._owners
                )
                is_it = name_of(value.func) == "sheet" if isinstance(value, ast.Call) else self._is_its_name(value)
                return name in self._names and is_it and (is_an_owner or isinstance(scope, ast.Module))
        return False

    def _is_another_use(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.expr) or self._is_naming(parent := self.parents[node]):
            return False
        if name_of(node) in REFLECTION:
            return True
        if not self.function_round(node):
            if isinstance(parent, ast.Call) and name_of(parent.func) == "deck_lists":
                return False
            if isinstance(parent, ast.Assign) and node in parent.targets:
                return False
            return self._is_its_name(node) or (name_of(node) == self._game.__name__ and isinstance(parent, ast.Call))
        if holder := self._holder_of(node):
            return isinstance(holder, ast.Call) or name_of(holder) in self._shared
        return isinstance(node, ast.Name) and node.id in self._globals

    def _is_its_name(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Name | ast.Attribute) and name_of(node) in self._names

    def _holder_of(self, node: ast.AST) -> ast.expr | None:
        """The `self` of `self.cards`, or of a `getattr` that may come to the same."""
        match node:
            case ast.Attribute(holder, name) if name in self._names:
                return holder
            case ast.Call(ast.Name("getattr"), [holder, *_]):
                return holder
        return None
