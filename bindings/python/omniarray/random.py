"""Random numbers, made on the device and fused like any elementwise work."""

import operator
import secrets
from collections.abc import Sequence
from typing import Any

from . import _core, _functions
from ._core import Array, Device, DType

_Shape = int | Sequence[int]
_Place = Device | str | None


def _seed(seed: Any) -> int:
    """A fresh one for None, and one drawn from a generator of NumPy's."""
    if seed is None:
        return secrets.randbits(64)
    if hasattr(seed, "bytes"):
        return int.from_bytes(seed.bytes(8), "little")
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"a seed must be from 0 to 2**64 - 1, not {seed}")
    return operator.index(seed)


class Generator:
    """A Philox stream. A seed gives the same uniforms and integers on every backend."""

    def __init__(self, seed: int | None = None) -> None:
        self._stream = _core.Stream(_seed(seed))

    def uniform(
        self,
        low: float = 0.0,
        high: float = 1.0,
        size: _Shape = (),
        *,
        dtype: DType | None = None,
        device: _Place = None,
    ) -> Array:
        """Reals in [low, high)."""
        return _functions.random_uniform(self._stream, size, low, high, dtype=dtype, device=device)

    def normal(
        self,
        loc: float = 0.0,
        scale: float = 1.0,
        size: _Shape = (),
        *,
        dtype: DType | None = None,
        device: _Place = None,
    ) -> Array:
        """Normal reals with mean `loc` and standard deviation `scale`."""
        return _functions.random_normal(self._stream, size, loc, scale, dtype=dtype, device=device)

    def integers(
        self,
        low: int,
        high: int | None = None,
        size: _Shape = (),
        *,
        dtype: DType | None = None,
        device: _Place = None,
    ) -> Array:
        """Integers in [low, high), or in [0, low)."""
        if high is None:
            low, high = 0, low
        return _functions.random_integers(self._stream, size, low, high, dtype=dtype, device=device)

    def bits(self, size: _Shape = (), *, device: _Place = None) -> Array:
        """uint64 values."""
        return _functions.random_bits(self._stream, size, device=device)
