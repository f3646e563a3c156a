"""Whether our result of a function is the peer's."""

from collections.abc import Sequence

import numpy as np

from .libraries import Array


def difference(ours: Sequence[Array], theirs: Sequence[Array], is_random: bool) -> str:
    """Describes the first difference, or gives "" for none."""
    if len(ours) != len(theirs):
        return f"{len(ours)} arrays, not {len(theirs)}"
    for actual, expected in zip(ours, theirs, strict=True):
        if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
            return f"{actual.dtype} {actual.shape}, not {expected.dtype} {expected.shape}"
        actual, expected = actual.ravel(), expected.ravel()
        if is_random:
            actual, expected = _deciles(actual), _deciles(expected)
        wrong = ~_is_close(actual, expected, is_random)
        if wrong.any():
            first = int(wrong.argmax())
            return f"{actual[first]} at {first}, not {expected[first]}; {wrong.sum()} differ"
    return ""


def _deciles(values: Array) -> Array:
    return np.quantile(values[:100_000].astype(np.float64), np.linspace(0.1, 0.9, 9))


def _is_close(actual: Array, expected: Array, is_random: bool) -> Array:
    """Half the digits will do. This catches other work, and the conformance kit counts ULPs."""
    if is_random:
        return abs(actual - expected) < 0.1 * np.ptp(expected)
    is_equal = actual == expected
    if expected.dtype.kind in "biu" or is_equal.all():
        return is_equal
    tolerance = np.finfo(expected.dtype).eps ** 0.5
    typical = np.median(abs(expected[:: expected.size // 1000 | 1]))
    return is_equal | (abs(actual - expected) <= tolerance * (abs(expected) + typical))
