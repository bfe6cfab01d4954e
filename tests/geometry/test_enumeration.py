import pytest
from hypothesis import given
from hypothesis import strategies as st

import polysolve as ps

PUBLISHED = {
    (False, "fixed"): [1, 3, 15, 86, 534, 3481, 23502, 162913, 1152870],  # OEIS A001931
    (False, "rotate"): [1, 1, 2, 8, 29, 166, 1023, 6922, 48311, 346543],  # A000162
    (False, "mirror"): [1, 1, 2, 7, 23, 112, 607, 3811, 25413],  # A038119
    (True, "fixed"): [1, 2, 6, 19, 63, 216, 760, 2725, 9910, 36446],  # A001168
    (True, "one-sided"): [1, 1, 2, 7, 18, 60, 196, 704, 2500, 9189],  # A000988
    (True, "rotate"): [1, 1, 2, 5, 12, 35, 108, 369, 1285, 4655],  # A000105
}
MOVES = ["rotate", "mirror", "one-sided", "fixed"]
coordinates = st.integers(-3, 3)
shapes = st.frozensets(
    st.tuples(coordinates, coordinates, coordinates), min_size=1, max_size=7
).map(ps.Polycube)


@pytest.mark.parametrize(("flat", "moves"), PUBLISHED)
def test_published_counts(flat, moves):
    counts = PUBLISHED[flat, moves]
    assert [len(ps.polycubes(n + 1, flat=flat, moves=moves)) for n in range(len(counts))] == counts


@pytest.mark.parametrize("moves", MOVES)
def test_the_orientations_of_a_family_are_the_fixed_shapes(moves):
    family = ps.polycubes(5, moves=moves)
    turned = [each for shape in family for each in shape.orientations(moves)]
    assert sorted(map(list, turned)) == sorted(map(list, ps.polycubes(5, moves="fixed")))
    assert all(shape == shape.canonical(moves) for shape in family)


@given(shapes, st.sampled_from(MOVES))
def test_all_orientations_share_one_canonical_form(shape, moves):
    assert {each.canonical(moves) for each in shape.orientations(moves)} == {shape.canonical(moves)}


@pytest.mark.parametrize("size", [0, 11, 2.5, True])
def test_a_size_past_the_limit_is_refused(size):
    with pytest.raises(ps.InputError, match="from 1 to 10"):
        ps.polycubes(size)
