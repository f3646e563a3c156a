"""What the rows of functions work on: the values of src/functions/inputs.cpp."""

from functools import cached_property
from importlib import import_module
from pathlib import Path

import numpy as np

from .libraries import Array, CuPy, NumPy


class _Draws:
    def __init__(self, size: int) -> None:
        self.size = size
        self.engine = np.random.RandomState(1)

    def between(self, low: float, high: float, dtype: str) -> Array:
        values = self._next() * (high - low) + low
        if np.dtype(dtype).kind == "c":
            values = values + 1j * ((self._next() - 0.5) * (high - low))
        return _rounded(values, dtype)

    def typical(self, dtype: str) -> Array:
        if dtype == "bool":
            return self.between(0, 2, dtype)
        return self.between(-_half_width(dtype), _half_width(dtype), dtype)

    def ramp(self, dtype: str) -> Array:
        half = _half_width(dtype)
        return _rounded(np.arange(self.size) * (2 * half / self.size) - half, dtype)

    def _next(self) -> Array:
        return self.engine.randint(0, 2**32, self.size, np.uint32) * 2.0**-32


def _is_integral(dtype: str) -> bool:
    return np.dtype(dtype).kind in "biu"


def _half_width(dtype: str) -> int:
    return 1000 if _is_integral(dtype) else 4


def _rounded(values: Array, dtype: str) -> Array:
    return (np.floor(values) if _is_integral(dtype) else values).astype(dtype)


class Inputs:
    """Arrays of one type and size on the library's device, and what the libraries spell apart."""

    def __init__(self, library: NumPy, dtype: str, n: int, folder: Path) -> None:
        self.dtype, self.n = np.dtype(dtype), n
        self.rows = 1000 if n > 1000 else 25
        self.columns = n // self.rows
        shape = (self.rows, self.columns)
        draws, upload = _Draws(n), library.upload
        self.host = draws.typical(dtype)
        self.x = upload(self.host)
        self.y = upload(draws.typical(dtype))
        self.z = upload(draws.typical(dtype))
        self.positive = upload(draws.between(1, 8, dtype))
        self.small = upload(draws.between(-0.4, 0.4, dtype))
        self.near_one = upload(draws.between(0.99, 1.01, dtype))
        self.sorted = upload(draws.ramp(dtype))
        self.matrix, self.other_matrix = self.x.reshape(shape), self.y.reshape(shape)
        self.row, self.column = self.x[: self.columns], self.x[: self.rows]

        self.mask = upload(draws.typical("bool"))
        self.indices = upload(draws.between(0, n, "int64"))
        self.permutation = upload(np.arange(n) * 7919 % n)
        self.column_indices = upload(draws.between(0, self.columns, "int64").reshape(shape))
        self.labels = upload(draws.between(0, 256, "int64"))
        self.counts = upload(draws.between(0, 3, "int32"))

        self.file, self.own_file = folder / f"{n}.npy", folder / f"own-{n}.npy"
        if dtype == "float32":
            np.save(self.file, self.host)

        on_gpu = isinstance(library, CuPy)
        self.xp, self.numpy = library.xp, np
        self.special = import_module("cupyx.scipy.special" if on_gpu else "scipy.special")
        self.download = library.download if on_gpu else np.copy
        self.interface = "__cuda_array_interface__" if on_gpu else "__array_interface__"
        self.vecdot = getattr(self.xp, "vecdot", lambda a, b: (a * b).sum(-1))


class Scratch(Inputs):
    """The inputs, and what one row may change."""

    def __init__(self, inputs: Inputs) -> None:
        vars(self).update(vars(inputs))

    @cached_property
    def own(self) -> Array:
        return self.x.copy()

    @cached_property
    def own_matrix(self) -> Array:
        return self.own.reshape(self.matrix.shape)

    @cached_property
    def generator(self) -> Array:
        return self.xp.random.default_rng(1)
