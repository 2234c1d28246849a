"""Actions and positions in words."""

from evenhand_kernels import count_in, members, unpair
from evenhand_kernels.games.eketorp.about import TOP_CARD, Area, Material, Rules
from evenhand_kernels.games.eketorp.battles import place_and_opponent
from evenhand_kernels.games.eketorp.board import (
    ALL_FIELDS,
    AREAS,
    HOME,
    STOP,
    Decision,
    Order,
    State,
    Swap,
    Ward,
    castle_at,
    segments_facing,
)
from evenhand_kernels.games.eketorp.walls import YIELD, material_and_segment, top_of, under_top

ENGINES = ("ship", "ram", "catapult")


def describe_action(state: State, rules: Rules, action: int) -> str:
    decision, move = unpair(action)
    match decision:
        case Decision.order:
            return f"secretly orders a viking to {Order[move]}"
        case Decision.place:
            return f"sends it to {place_name(move)}"
        case Decision.battle:
            return battle_in_words(state, *place_and_opponent(move))
        case Decision.swap:
            return "swaps its hand, at an amulet a card" if move == Swap.swap else "keeps its hand"
        case Decision.card:
            return card_in_words(state, move)
        case Decision.breach if move == STOP:
            return "stops the assault"
        case Decision.breach:
            return f"breaks the {Material[top_of(state.wall[castle_at(state.place), move])]} on segment {move + 1}"
        case Decision.loot:
            return f"keeps one brick of {Material[move]}"
    material, segment = material_and_segment(move)
    return f"builds {Material[material]} on segment {segment + 1}"


def battle_in_words(state: State, place: int, opponent: int) -> str:
    if opponent != state.seat:
        return f"duels with seat {opponent + 1} at {place_name(place)}"
    defended = state.defenders[castle_at(place)] > 0
    return f"assaults from {place_name(place)}, and meets {'a' if defended else 'no'} defender"


def card_in_words(state: State, value: int) -> str:
    if state.seat != state.opponent:
        return f"secretly chooses a {value}"
    if state.seat == state.attacker:
        return f"plays a {value}, and wins by {value}"
    margin = value - state.attack_card
    outcome = f"{'wins' if margin > 0 else 'loses'} by {abs(margin)}" if margin else "draws"
    return f"plays a {value} against the {state.attack_card}, and {outcome}"


def describe_position(state: State, rules: Rules) -> dict[str, object]:
    card = " ".join(map(str, rules.material_cards[state.material_card].tolist()))
    position: dict[str, object] = {
        "Starting seat": state.starting_seat + 1,
        "Material card": f"number {state.material_card + 1} ({card})",
        "Bricks": listed([f"{n} {Material[YIELD[a]]} at {Area[a]}" for a, n in enumerate(state.bricks.tolist()) if n]),
    }
    for seat in range(rules.players):
        position |= {f"Seat {seat + 1}{label}": text for label, text in seat_in_words(state, seat).items()}
    return position


def seat_in_words(state: State, seat: int) -> dict[str, object]:
    return {
        " holds": cards_in_words(state.hand[seat]),
        " has set aside": cards_in_words(state.set_aside[seat]),
        "'s amulets": state.amulets[seat],
        "'s vikings": vikings_in_words(state, seat),
        " in hospital": listed(counted(state.hospital[seat], [f"in ward {ward}" for ward in Ward])),
        " has gained": listed(counted(state.gained[seat], list(Material))),
        "'s wall": " | ".join(" ".join(bricks_in(stack)) or "empty" for stack in state.wall[seat].tolist()),
        "'s score": state.score[seat],
    }


def vikings_in_words(state: State, seat: int) -> str:
    gathering = counted(state.gatherers[seat], [f"at {area}" for area in Area])
    defending = [f"{state.defenders[seat]} defending"] if state.defenders[seat] else []
    besieging = [f"1 at {place_name(field)}" for field in members(state.posts[seat] & ALL_FIELDS)]
    return listed(gathering + defending + besieging, "none out")


def place_name(place: int) -> str:
    if place < AREAS:
        return f"area {Area[place]}"
    if place == HOME:
        return "its own castle"
    return f"the {ENGINES[segments_facing(place)[0] // 2]} at castle {castle_at(place) + 1}"


def cards_in_words(cards: int) -> str:
    return listed([str(value) for value in range(1, TOP_CARD + 1) for _ in range(count_in(cards, value))])


def bricks_in(stack: int) -> list[str]:
    """From the bottom up."""
    return [*bricks_in(under_top(stack)), Material[top_of(stack)]] if stack else []


def counted(bag: int, names: list[str]) -> list[str]:
    return [f"{count_in(bag, kind)} {name}" for kind, name in enumerate(names) if count_in(bag, kind)]


def listed(parts: list[str], otherwise: str = "nothing") -> str:
    return ", ".join(parts) or otherwise
