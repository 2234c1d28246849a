"""A lowered game at the boundary. All such games have the same entry points, which call its machine code by address."""

from collections.abc import Mapping
from typing import Any

from evenhand_kernels.bots.line_up import HEURISTIC
from evenhand_kernels.bots.simple import nothing
from evenhand_kernels.core.contract import MAX_SEATS, NOTHING, GameRules, GameState
from evenhand_kernels.core.memory import copy_into, word_at
from evenhand_kernels.core.options import Value, players_in
from evenhand_kernels.core.senses import Senses
from evenhand_kernels.errors import InputError
from evenhand_kernels.lowering.program import Program
from evenhand_kernels.lowering.runtime import boundary, dealer, decisions, slots
from evenhand_kernels.lowering.runtime.parts import parts_of
from evenhand_kernels.lowering.runtime.slots import DECK, SITE, WORK, LoweredRules, LoweredState
from evenhand_kernels.lowering.runtime.view import look
from evenhand_kernels.model.compiled import CompiledRules, EntryPoints
from evenhand_kernels.model.description import Description
from evenhand_kernels.model.layout import LONGEST_MOVE
from evenhand_kernels.model.source import Place

ENTRY_POINTS = EntryPoints(
    state_class=LoweredState,
    setup=boundary.setup,
    legal=decisions.legal,
    apply=boundary.apply,
    update_result=boundary.update_result,
    is_in_turn=decisions.is_in_turn,
    random_action=decisions.random_action,
    is_of_kind=decisions.is_of_kind,
    strategy=boundary.strategy,
    unnamed_bits=decisions.PLACE_BITS,
    heuristic=boundary.heuristic,
    resample=boundary.resample,
    seen_as=decisions.seen_as,
    may_be_open=True,
    look=look,
    parts_of=parts_of,
    advise=boundary.advise,
    writes_its_view=True,
    kind_of=nothing,
    pause_at=boundary.pause_at,
    cards_of=dealer.cards_of,
    verb_of=dealer.verb_of,
    dealers_notes=dealer.notes_of,
)


class Lowered(CompiledRules):
    entries, is_shared = ENTRY_POINTS, True

    def __init__(self, game: Description, program: Program) -> None:
        self.game, self.program, self.is_open = game, program, not program.layout.definition.hides_something
        self._loaded: dict[bool, Any] = {}  # it is unloaded once nothing holds it

    def rules_for(self, values: Mapping[str, Value]) -> GameRules:
        about, rules = self.game.about, LoweredRules()
        rules.players, rules.cards = players_in(values), len(self.game.cards)
        rules._score_sign = -1 if about.low_score_wins else 1
        rules._has_teams = about.cooperative or len(about.teams) > 0
        self.program.fill(rules, values)
        return rules

    def ready(self, rules: GameRules, keeps_knowledge: bool, redeals: bool) -> GameRules:
        copy, strategies = LoweredRules(), self.game.strategies
        copy_into(copy, rules)
        copy._entries[:] = list(map(self._code(False).address_of, boundary.ENTRIES))
        copy._hides = not self.is_open
        copy._keeps_knowledge = keeps_knowledge and not self.is_open
        if copy._keeps_knowledge:
            copy._tracking_entries[:] = list(map(self._code(True).address_of, boundary.TRACKING_ENTRIES))
        copy._remembers = redeals and self.program.holds_secrets
        copy._heuristic = strategies.index(HEURISTIC) if HEURISTIC in strategies else NOTHING
        copy._adviser = strategies.index(self.game.quick_bots[-1]) if strategies else NOTHING
        return copy

    def prepare(self, keeps_knowledge: bool = False) -> None:
        self._code(False)
        self._code(keeps_knowledge and not self.is_open)

    def _code(self, keeps_knowledge: bool) -> Any:
        from evenhand_kernels.compiler.machine_code import machine_code  # LLVM is slow to import

        if keeps_knowledge not in self._loaded:
            try:
                # Another thread may have loaded it meanwhile, and be running that copy.
                self._loaded.setdefault(keeps_knowledge, machine_code(self.program.text, keeps_knowledge))
            except (TypeError, LookupError, NotImplementedError, RuntimeError) as crash:
                raise InputError(
                    f"evenhand could not compile {self.game.about.title} ({crash!r}). The fault is evenhand's, and not "
                    "in your rules. Add --debug to play them as plain Python."
                ) from crash
        return self._loaded[keeps_knowledge]

    def counter_places(self) -> Mapping[str, int]:
        decks = {f"deck_{seat + 1}": DECK + seat for seat in range(MAX_SEATS)}
        fields = self.program.layout.player_fields
        own = {f"{name}_{n + 1}": fields[name].place + n for name in self.game.seat_counters for n in range(MAX_SEATS)}
        return decks | own | {LONGEST_MOVE: slots.LONGEST_MOVE} | self.program.layout.counters

    def tally_places(self, players: int) -> list[int]:
        start, cards = self.program.layout.state_size, len(self.game.cards)
        return [start + row * cards for row in range(len(self.game.tallies) * players)]

    def senses(self, values: Mapping[str, Value]) -> Senses:
        return self.program.senses(values)

    def statements_run(self, rules: GameRules) -> int:
        return word_at(rules, WORK)

    def site(self, state: GameState) -> Place | None:
        return Place(*self.program.sites[site - 1]) if (site := word_at(state, SITE)) else None
