"""Results with named fields."""

from typing import NamedTuple

from ._core import Array, DType


class FloatInfo(NamedTuple):
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


class IntegerInfo(NamedTuple):
    bits: int
    max: int
    min: int
    dtype: DType


class UniqueAll(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCounts(NamedTuple):
    values: Array
    counts: Array


class UniqueInverse(NamedTuple):
    values: Array
    inverse_indices: Array


class Histogram(NamedTuple):
    counts: Array
    edges: Array


class MantissaAndExponent(NamedTuple):
    mantissa: Array
    exponent: Array


class FractionAndWhole(NamedTuple):
    fraction: Array
    whole: Array
