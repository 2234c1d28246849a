"""The same experiment on a game that plays as plain Python. It gives the same trials as compiled play."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from evenhand_kernels.core.contract import NOBODY, NOTHING
from evenhand_kernels.engine.loop import Job
from evenhand_kernels.engine.stopping import Stop
from evenhand_kernels.experiments.playouts import (
    OWN_GAME,
    awaits_offer,
    begin_game,
    begin_playout,
    end_playout,
    is_full,
    next_playout,
    note_draws,
)
from evenhand_kernels.experiments.sampling import add_entry, consider_offer, settle, steer
from evenhand_kernels.experiments.workspace import GOT, USED, Playout, Workspace
from evenhand_kernels.language.cards import Card, Pile, piles_in
from evenhand_kernels.language.referee import Decision, Referee
from evenhand_kernels.lowering.runtime import dealer
from evenhand_kernels.python_games.playing import PlainGame, PlainGames, card_taken, taken_by


def experiment(job: Job, games: PlainGames, stop: Stop, workspace: Workspace) -> None:
    while job.played < job.games and not is_full(workspace):
        index = job.first_game + job.played
        begin_game(workspace, job.seed, index)
        while workspace.playing < workspace.playout_count:
            stop.check()
            _Playout(games, index, workspace).play_out()
            next_playout(workspace)
        settle(workspace, index)
        job.played += 1


class _Dealing(Referee):
    before_a_draw: Callable[[Pile, Pile, int], None] | None = None

    def drawing(self, pile: Pile, source: Pile, count: int) -> None:
        if self.before_a_draw and self.chance:  # compiled play starts from what `__init__` has laid out
            self.before_a_draw(pile, source, count)


class _Playout(PlainGame):
    """Up to where it parts from the bots' own game, they are simply asked again."""

    def __init__(self, games: PlainGames, index: int, workspace: Workspace) -> None:
        super().__init__(games, index, _Dealing, None)
        self.workspace, self.notes, self.playout = (
            workspace,
            workspace.spare_notes,
            workspace.playouts[workspace.playing],
        )
        self.is_own = workspace.playing == OWN_GAME
        self.scripted, self.is_of_a_pair = int(self.playout[Playout.scripted]), self.playout[Playout.pair] != NOTHING
        assert isinstance(self.referee, _Dealing)
        self.referee.before_a_draw = self._drawing

    def play_out(self) -> None:
        begin_playout(self.workspace, self.playout, self.notes)
        self.play()
        self.workspace.made_count = len(self.moves)
        note_draws(self.workspace, self.notes)
        end_playout(self.workspace, self.playout, self.notes, self.referee.standing, self.referee.standing)

    def _choice(self, bot: Any, decision: Decision, luck: Any) -> int:
        workspace, made, seat = self.workspace, len(self.moves), decision.player.seat if decision.player else 0
        move = super()._choice(bot, decision, luck)
        if made == self.scripted - 1 and self.playout[Playout.action] != NOTHING:
            move = int(self.playout[Playout.action])
        elif self.is_own:
            workspace.made_count = made
            note_draws(workspace, self.notes)
            self._list_offer(decision)
            verbs = self.games.game.definition.kinds_of_move
            consider_offer(workspace, seat, verbs.index(decision.verb) if decision.verb in verbs else NOTHING, move)
        elif self.is_of_a_pair and made >= self.scripted and awaits_offer(workspace, self.playout, self.notes, seat):
            self._list_offer(decision)
            if (place := steer(workspace, self.playout)) != NOTHING:
                self.notes[dealer.DONE] += 1
                move = place
        workspace.made[made], workspace.made_count = move, made + 1
        return move

    def _list_offer(self, decision: Decision) -> None:
        self.workspace.move_count, self.workspace.entry_count = decision.moves, 0
        self.workspace.actions[: decision.moves] = range(decision.moves)
        for place in range(len(decision.options)):
            for card, kind in self._known(list(map(card_taken, taken_by(decision, place)))):
                add_entry(self.workspace, place, kind, USED if self._owner(card.pile) == decision.player.seat else GOT)

    def _drawing(self, pile: Pile, source: Pile, count: int) -> None:
        left = max(len(source) - count, 0)
        if not self.notes[dealer.IS_WATCHING] or source.seen_by != "nobody" or pile is source:
            return
        for place in reversed(range(left, len(source))) if (seat := self._owner(pile)) != NOBODY else ():
            kind, others = self._kind(source[place]), [self._kind(card) for card in source[:left]]
            if kind in self._pool:
                if dealer.note_draw(self.notes, seat, kind):
                    self._replace(source[place], kind)
            elif kind != NOTHING and set(others) - {kind} and dealer.note_draw(self.notes, seat, kind):
                places = [each for each in range(left) if dealer.may_stand_in(self.notes, kind, others[each])]
                if places:
                    other = places[dealer.pick_stand_in(self.notes, len(places))]
                    source[place], source[other] = source[other], source[place]

    @cached_property
    def _pool(self) -> list[int]:
        return self.referee.pairings.pool

    def _replace(self, card: Card, kind: int) -> None:
        if others := [each for each in self._pool if dealer.may_stand_in(self.notes, kind, each)]:
            card._become(self.games.kinds[others[dealer.pick_stand_in(self.notes, len(others))]])

    def _known(self, options: Sequence[Any]) -> Iterator[tuple[Card, int]]:
        return ((each, kind) for each in options if isinstance(each, Card) and (kind := self._kind(each)) != NOTHING)

    def _kind(self, card: Card) -> int:
        return self.games.numbers.get(id(card.kind), NOTHING)

    def _owner(self, pile: Pile | None) -> int:
        """As compiled play tells it: a hand anywhere in a player, or any pile that is one of its fields."""
        for player in self.referee.seats if pile is not None else ():
            fields = list(vars(player).values())
            if any(each is pile for each in (piles_in(fields) if pile.seen_by == "owner" else fields)):  # type: ignore[union-attr]
                return int(player.seat)
        return NOBODY
