"""`choose_several` offers each different group once, and compiled code numbers them as plain Python does."""

from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand_kernels.language.game import _groups
from evenhand_kernels.lowering.runtime import groups, heap, slots

KEYS = st.lists(st.sampled_from([0, 1, 2, 3, 64, -1, 1 << 40]), max_size=9)


@settings(max_examples=400)
@given(KEYS, st.integers(-1, 4), st.integers(0, 4))
def test_both_ways_give_every_group_once_and_in_one_order(keys, fewest, most):
    plain = _groups(keys, fewest, most)
    expected = {tuple(sorted(each)) for size in range(max(fewest, 0), most + 1) for each in combinations(keys, size)}
    assert sorted(tuple(sorted(group)) for group in plain) == sorted(expected)

    mem = [0] * 4000
    mem[slots.USED] = 200
    listed = heap.new_list(mem, slots.NUMBERS, len(keys), 0)
    for key in keys:
        heap.append(mem, listed, key)
    places = [groups.group_at(mem, move) for move in range(groups.offer_groups(mem, listed, fewest, most))]
    assert [[key for place, key in enumerate(keys) if group >> place & 1] for group in places] == plain


def test_every_pair_of_the_largest_offer_is_found_exactly():
    mem = [0] * 4000
    mem[slots.USED] = 200
    listed = heap.new_list(mem, slots.NUMBERS, 62, 0)
    for key in range(62):
        heap.append(mem, listed, key)
    pairs = [groups.group_at(mem, move) for move in range(groups.offer_groups(mem, listed, 2, 2))]
    assert pairs == [1 << one | 1 << other for one, other in combinations(range(62), 2)]
