"""The part of a study that levers act on: its baseline, at each `[vary]` value and line-up."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

from evenhand.study import Study, with_variants
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import Match, Value

log = logging.getLogger("evenhand")


def unchanged(study: Study) -> Study:
    study.require_playable()
    plain = with_variants(replace(study, playtests=None), {})
    if len(plain.variants) < len(study.variants):
        log.warning("Levers act on the baseline, so the study's named variants are left out. --vary adds settings.")
    return plain


def refuse_varied(levers: Sequence[str], plain: Study) -> None:
    assert plain.recipe
    for name in levers:
        if name in plain.recipe.vary:
            raise InputError(f"{name} cannot be a lever while it is varied. Take it out of --vary or [vary].")
        if any(each.options[name] != plain.baseline.options[name] for each in plain.variants):
            raise InputError(
                f"{name} cannot be a lever, as its default depends on the number of players. "
                f"Give it one value to start from, with --set {name}=VALUE."
            )


def options_with(changes: Mapping[str, Value], plain: Study) -> list[dict[str, Value]]:
    """Every option of each variant, with these changes. Raises InputError if one of them cannot be played."""
    return [each.game.resolve({**each.options, **changes}) for each in plain.variants]


def matches_with(changes: Mapping[str, Value], plain: Study) -> list[Match]:
    """One for each setting. They hold no weights, which are too large to keep for every candidate."""
    changed = zip(plain.variants, options_with(changes, plain), strict=True)
    return [Match(each.game, options, bots, plain.seed) for each, options in changed for bots in each.games]


def sized(study: Study, games: int) -> Study:
    """With this many games at every line-up, and without named variants."""
    assert study.recipe
    seating = replace(study.recipe.seating, games=games, variant_games=None)
    return with_variants(replace(study, precision=None, recipe=replace(study.recipe, seating=seating)), {})
