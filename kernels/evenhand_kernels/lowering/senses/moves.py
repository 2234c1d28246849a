"""The table by which `parts_of` takes a move apart, and the label of each part."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from evenhand_kernels.core.senses import MOST_PARTS, Label
from evenhand_kernels.language.cards import Pile
from evenhand_kernels.lowering.image import Image
from evenhand_kernels.lowering.runtime import parts, view
from evenhand_kernels.lowering.runtime.parts import ASPECT_SHIFT, FORM_BITS, GROUP_SHIFT, SMALL_BITS, VERB_SHIFT
from evenhand_kernels.lowering.senses.labels import NONE, Labels, name_of, of_number
from evenhand_kernels.lowering.types import Type, family_of

FORMS = {"word": parts.WORD, "player": parts.PLAYER, "card": parts.CARD, "pile": parts.PILE, "float": parts.FRACTION}
FORMS |= dict.fromkeys(("int", "truth", "function"), parts.NUMBER)
FORMS["target"] = parts.CARD  # the runtime tells a player from a card
MOST_LISTED = 6  # items of an option that is a list


class MoveParts:
    def __init__(self, image: Image, labels: Labels, option_types: Sequence[Type]) -> None:
        self._layout, self._labels, self._option_types = image.layout, labels, option_types
        fields = [(name, each) for name, each in self._layout.card_fields.items() if each.is_written]
        self._fields = [(name, each) for name, each in fields if each.cell.type.other.kind in FORMS]
        del self._fields[parts.ASPECTS - parts.FIRST_FIELD :]
        owned: dict[int, tuple[str, int]] = {}
        for seat, owner in [*enumerate(image.players), (-1, image.game)]:
            for name, value in vars(owner).items():
                owned |= {id(pile): (f".{path}" if seat >= 0 else path, seat) for path, pile in _piles_in(name, value)}
        self._piles = [owned.get(id(pile), (f"pile {place}", -1)) for place, pile in enumerate(image.piles)]

    def add_to(self, table: list[int]) -> int:
        """Add what `parts_of` reads to the rules, and give its place."""

        def add(rows: Sequence[Sequence[int]], *head: int) -> int:
            start = len(table)
            table.extend([*head, len(rows), *(word for row in rows for word in row)])
            return start

        names = [name for name, _ in self._piles]
        places = [add([(FORMS[each.cell.type.other.kind], each.place) for _, each in self._fields])]
        places.append(add([(names.index(name), owner) for name, owner in self._piles]))
        for kind in self._option_types:
            items = list(islice(self._items_of(kind), MOST_PARTS - 1))
            is_told_apart = items and kind.other.kind != "object" and all(map(self._is_plain, self._inside(kind)))
            places.append(add(items, FORMS.get(kind.other.kind, parts.NOTHING if is_told_apart else parts.PLACED)))
        table += places
        return len(table) - len(places)

    def _inside(self, kind: Type) -> list[Type]:
        kind = kind.other
        if kind.kind == "object":
            return [each.cell.type for each in self._layout.object_fields[family_of(kind.of[0])].values()]
        return {
            "tuple": [cell.type for cell in kind.cells],
            "list": [cell.type for cell in kind.cells] * MOST_LISTED,
        }.get(kind.kind, [])

    def _is_plain(self, item: Type) -> bool:
        """Whether its parts say all that there is to say of it."""
        inside = self._inside(item) if item.other.kind != "object" else []
        return all(each.other.kind in (*FORMS, "unknown") for each in inside or [item])

    def _items_of(self, kind: Type) -> Iterator[tuple[int, int, int]]:
        for index, item in enumerate(self._inside(kind)):
            for inner, each in [(-1, item), *enumerate(self._inside(item))]:
                if each.other.kind in FORMS:
                    yield FORMS[each.other.kind], index, inner

    def label_of(self, part: int) -> Label:
        verb = self._labels.by[view.BY_WORD][part >> VERB_SHIFT].name
        if part & parts.WHOLE:
            atoms = [_bits(part, SMALL_BITS * place, SMALL_BITS) for place in range(parts.MOST_IN_A_WHOLE)]
            while atoms and atoms[-1] == parts.NOTHING:
                atoms.pop()
            whole = f"({', '.join(self._of_atom(each).name for each in atoms)})"
            return Label(f"{verb}: {whole}", {verb: 1.0}, _in_words(verb, whole))
        group, aspect = _bits(part, GROUP_SHIFT, 4), _bits(part, ASPECT_SHIFT, GROUP_SHIFT - ASPECT_SHIFT)
        atom, of = self._of_atom(_bits(part, 0, ASPECT_SHIFT)), self._name_of_aspect(aspect)
        # What is learnt of a group of one size is also a start for the others.
        uses = [f"{verb}{of}", *[f"{verb} {group}{of}"] * (group > 0)]
        traits = {f"{use}: {name}": amount for use in uses for name, amount in atom.traits.items()}
        traits |= dict.fromkeys(uses, 1.0)
        if group > 0:
            traits[f"{uses[0]}: {atom.name}"] = 1.0
        if _bits(part, 0, FORM_BITS) == parts.CARD:
            traits[f"the card {atom.name}"] = 1.0
        is_sayable = aspect in (parts.ITSELF, parts.INSTEAD) and atom is not NONE
        return Label(f"{uses[-1]}: {atom.name}", traits, _in_words(verb, atom.name) if is_sayable else "")

    def _name_of_aspect(self, aspect: int) -> str:
        if aspect >= parts.FIRST_FIELD:
            return f" with {self._fields[aspect - parts.FIRST_FIELD][0]}"
        named = {parts.ITSELF: "", parts.INSTEAD: " or else", parts.SOURCE: " from"}
        return named.get(aspect, f" item {aspect - parts.FIRST_ITEM + 1}")

    def _of_atom(self, atom: int) -> Label:
        form, value = _bits(atom, 0, FORM_BITS), atom >> FORM_BITS
        signed = -(value >> 1) if value & 1 else value >> 1
        match form:
            case parts.WORD | parts.PLAYER | parts.CARD:
                by = {parts.WORD: view.BY_WORD, parts.PLAYER: view.BY_PLAYER, parts.CARD: view.BY_CARD}[form]
                return self._labels.by[by][value]
            case parts.NUMBER | parts.FRACTION:
                return of_number(signed if form == parts.NUMBER else signed / parts.THOUSANDTHS)
            case parts.PILE:
                return self._of_pile(*divmod(value, parts.OWNERS))
            case parts.PLACED:
                return Label(f"option {value + 1}")
        return NONE

    def _of_pile(self, place: int, owner: int) -> Label:
        if place >= len(self._piles):
            return Label(f"new pile {place - len(self._piles) + 1}")
        name = self._piles[place][0]
        return Label(f"+{owner - 1}{name}", {name: 1.0, f"of +{owner - 1}": 1.0}) if owner else Label(name)


def _in_words(verb: str, option: str) -> str:
    return f"{verb} {option}".replace("'", "")


def _bits(number: int, lowest: int, count: int) -> int:
    return number >> lowest & (1 << count) - 1


def _piles_in(path: str, value: Any) -> Iterator[tuple[str, Pile]]:
    if isinstance(value, Pile):
        yield path, value
    elif isinstance(value, dict | list | tuple):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(each, dict | list | tuple):
                yield from _piles_in(f"{path}[{name_of(key)}]", each)
