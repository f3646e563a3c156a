"""Random calls, with NumPy as the oracle. The C++ kit holds the bounds in ULPs."""

import operator

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import omniarray as oa

INTEGERS = ["int8", "uint8", "int32", "int64", "uint64"]
REALS = ["float32", "float64"]
ORDERED = INTEGERS + REALS
shapes = arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4)
filled_shapes = arrays.array_shapes(min_dims=1, max_dims=3, max_side=4)


def data_of(dtypes, shape=shapes):
    """Whole numbers and halves, on which sums and products are exact in any order."""

    def draw(dtype):
        halves = st.integers(-8, 8).map(lambda n: n / 2)
        kind = np.dtype(dtype).kind
        elements = {"f": halves, "c": st.builds(complex, halves, halves)}.get(kind)
        return arrays.arrays(dtype, shape, elements=elements)

    return st.sampled_from(dtypes).flatmap(draw)


def assert_same(ours, theirs):
    np.testing.assert_array_equal(np.asarray(ours), theirs, strict=True)


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "floordiv", "mod", "lt", "eq"])
@given(st.data(), arrays.mutually_broadcastable_shapes(num_shapes=2, max_dims=3, min_side=0))
def test_operators_promote_and_broadcast(name, data, both):
    a, b = (data.draw(data_of(ORDERED, shape)) for shape in both.input_shapes)
    apply = getattr(operator, name)
    with np.errstate(all="ignore"):
        assert_same(apply(oa.asarray(a), oa.asarray(b)), apply(a, b))
        assert_same(apply(3, oa.asarray(b)), apply(3, b))


@pytest.mark.parametrize("name", ["iand", "ior", "ixor", "ilshift", "irshift", "ifloordiv", "ipow"])
@given(data_of(INTEGERS), st.integers(1, 7))
def test_compound_assignment_writes_through(name, a, b):
    x = oa.asarray(a)
    view = x[...]
    assert getattr(operator, name)(view, b) is view
    assert_same(x, getattr(operator, name)(a, b))


@pytest.mark.parametrize("name", ["sum", "min", "max", "any", "count_nonzero"])
@given(st.data(), data_of(ORDERED, filled_shapes), st.booleans())
def test_reductions(name, data, a, keepdims):
    axis = data.draw(st.none() | arrays.valid_tuple_axes(a.ndim))
    expected = np.asarray(getattr(np, name)(a, axis=axis, keepdims=keepdims))
    assert_same(getattr(oa, name)(oa.asarray(a), axis=axis, keepdims=keepdims), expected)


@pytest.mark.parametrize("name", ["cumulative_sum", "argmax", "sort", "flip", "diff"])
@given(st.data(), data_of(ORDERED, filled_shapes))
def test_functions_along_an_axis(name, data, a):
    axis = data.draw(st.integers(-a.ndim, a.ndim - 1))
    assert_same(getattr(oa, name)(oa.asarray(a), axis=axis), getattr(np, name)(a, axis=axis))


@given(st.data(), data_of(["bool", "int16", "float32", "complex128"], filled_shapes))
def test_indexing_reads_and_writes(data, a):
    key = data.draw(
        arrays.basic_indices(a.shape, allow_newaxis=True)
        | arrays.integer_array_indices(a.shape)
        | arrays.arrays(bool, a.shape)
    )
    x = oa.asarray(a)
    assert_same(x[key], a[key])
    values = data.draw(data_of([a.dtype], np.shape(a[key])))
    x[key] = values
    a[key] = values
    assert_same(x, a)


@given(st.data(), st.lists(st.integers(0, 4), min_size=3, max_size=3))
def test_matmul(data, sizes):
    a, b = (
        data.draw(data_of(["int32", "float32", "complex64"], s)) for s in (sizes[:2], sizes[1:])
    )
    assert_same(oa.asarray(a) @ oa.asarray(b), a @ b)


@given(data_of(ORDERED))
def test_unique_all(a):
    for ours, theirs in zip(oa.unique_all(oa.asarray(a)), np.unique_all(a), strict=True):
        assert_same(ours, theirs)


@given(arrays.arrays(st.sampled_from(["bool", "int64", "float64", "complex128"]), filled_shapes))
def test_lists_go_in_and_come_out(a):
    x = oa.asarray(a.tolist())
    assert_same(x, a)
    np.testing.assert_array_equal(x.tolist(), a)
