"""Awimbawé on the table."""

from collections.abc import Iterator
from typing import Any

from evenhand_kernels import has, lowest, members, only
from evenhand_kernels.engine.scene import counted
from evenhand_kernels.games.awimbawe.cards import EAGLES, NO_CARD, Suit, rank_of, suit_of
from evenhand_kernels.games.awimbawe.table import SEATS, CrownTie, Decision, crowns_of, hand_of, other, top_of
from evenhand_kernels.games.awimbawe.words import name_of
from evenhand_kernels.zones import Piece, Zone, value

HAS_SECRET_SCORES = False


def zones(state: Any, rules: Any) -> Iterator[Zone]:
    def piece(card: int) -> Piece:
        rank = [] if has(EAGLES, card) else [f"rank {rank_of(card)}"]
        blocked = ["blocked"] if has(state.blocked[0] | state.blocked[1], card) else []
        stats = (*rank, counted(crowns_of(rules, only(card)), "crown"), *blocked)
        return Piece(name_of(card), stats, name_of(card), bool(has(state.face_down, card)), suit=Suit[suit_of(card)])

    trick = zip((state.lead, state.reply), (state.leader, other(state.leader)), strict=True)
    played = tuple(piece(card)._replace(seat=int(seat)) for card, seat in trick if card != NO_CARD)
    yield Zone("Trick", None, played, in_order=True)
    yield value("Rounds to win", rules.rounds_to_win)
    for seat in range(SEATS):
        yield Zone("Hand", seat, tuple(map(piece, members(hand_of(state, seat)))))
        for pile in range(rules.piles):
            found, top = list[Piece](), top_of(state, seat, pile)
            while top:
                found, top = [*found, piece(lowest(top))], state.under[lowest(top)]
            key = "" if seat == state.seat else f"pile {pile + 1}"
            yield Zone(f"Pile {pile + 1}, from the top", seat, tuple(found), in_order=True, key=key)
        yield Zone("Won", seat, tuple(piece(card)._replace(stats=()) for card in members(state.won[seat])))
        yield value("Crowns", crowns_of(rules, state.won[seat]), seat)


def reasons(before: Any, action: int, after: Any, rules: Any) -> Iterator[str]:
    gained = [int(after.won[seat] & ~before.won[seat]) for seat in range(SEATS)]
    if not any(gained):
        return
    lead, reply = before.lead, action if before.decision == Decision.card else before.reply
    winner = 0 if has(gained[0], lead) else 1
    crowns = counted(crowns_of(rules, gained[winner]), "crown")
    why = "The eagle flees to its own seat" if all(gained) else _why(lead, reply, winner == before.leader)
    yield f"{why}, so seat {winner + 1} wins the trick, with {crowns}."
    if after.rounds > before.rounds:
        yield from _round(before, after, rules, winner)


def _why(lead: int, reply: int, leader_wins: bool) -> str:
    best, beaten = (lead, reply) if leader_wins else (reply, lead)
    if leader_wins and suit_of(lead) != suit_of(reply) and not has(EAGLES, lead):
        return f"The {name_of(reply)} does not follow suit"
    return f"The {name_of(best)} beats the {name_of(beaten)}"


def _round(before: Any, after: Any, rules: Any, last_winner: int) -> Iterator[str]:
    if after.hyena_losses > before.hyena_losses:
        yield f"Seat {last_winner + 1} has won {counted(rules.fatal_hyenas, 'hyena')}, which loses the round."
    else:
        first, second = (crowns_of(rules, after.won[seat]) for seat in range(SEATS))
        yield f"Seat 1 has {counted(first, 'crown')}, and seat 2 has {second}."
    if after.crown_ties > before.crown_ties:
        yield "So the last trick decides." if rules.crown_tie == CrownTie.last_trick else "So nobody takes the round."
    for seat in range(SEATS):
        if after.score[seat] > before.score[seat]:
            yield f"Seat {seat + 1} takes the round, and scores 1."
