"""What differs between two variants' rules."""

from typing import NamedTuple

from evenhand.study.model import Variant
from evenhand_kernels.facade import COUNTS, written


class Edit(NamedTuple):
    card: str  # empty for an option that belongs to none
    what: str
    before: str
    after: str


def edits(old: Variant, new: Variant) -> list[Edit]:
    found = [Edit(card, "whole card", "", "added") for card in new.game.cards if card not in old.game.cards]
    found += [Edit(card, "whole card", "", "removed") for card in old.game.cards if card not in new.game.cards]
    whole = {each.card for each in found}
    for name in dict.fromkeys([*old.options, *new.options]):
        option = new.game.options.get(name) or old.game.options[name]
        card = option.member if option.member in {*old.game.cards, *new.game.cards} else None
        before, after = (written(each.options[name]) if name in each.options else "none" for each in (old, new))
        if before != after and card not in whole:
            what = name if card is None else "copies" if option.field == COUNTS else option.field
            found.append(Edit(card or "", what, before, after))
    return found


def card_edits(old: Variant, new: Variant) -> list[Edit]:
    return [each for each in edits(old, new) if each.card]
