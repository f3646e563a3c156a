"""The members of Array through which it meets other libraries and Python itself."""

import importlib
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from . import _core, _dlpack, _functions
from ._core import Array, Device, DType

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")


def namespace(self: Array, /, *, api_version: str | None = None) -> ModuleType:
    if api_version is not None and api_version not in API_VERSIONS:
        raise ValueError(f"Array API version {api_version!r} is not among {API_VERSIONS}")
    return importlib.import_module("omniarray")


def to_device(self: Array, device: Device | str, /, *, stream: None = None) -> Array:
    """A copy on `device`, or this array if it is there already."""
    if stream is not None:
        raise ValueError("to_device: a device has one queue, so stream must be None")
    return _functions.to_device(self, device)


def to_numpy(self: Array, dtype: Any = None, copy: bool | None = None) -> Any:
    """Shares memory that is the host's, and copies any other."""
    numpy = importlib.import_module("numpy")
    if not _core.is_host(self.device):
        if copy is False:
            raise ValueError(f"an array on {self.device} needs a copy, and copy is False")
        self, copy = to_device(self, _core.host_device()), None
    return numpy.array(numpy.from_dlpack(self), dtype=dtype, copy=copy)


def unpickle(dtype: str, shape: tuple[int, ...], elements: bytes) -> Array:
    """Pickles name this function, so it keeps its place and its parameters.

    The elements are little-endian and row-major. They go to the default device.
    """
    return _core.from_bytes(elements, shape, DType[dtype])


def reduce(self: Array) -> tuple[Any, ...]:
    return unpickle, (self.dtype.name, self.shape, self.tobytes())


def iterate(self: Array) -> Iterator[Array]:
    return map(self.__getitem__, range(len(self)))


def represent(self: Array) -> str:
    values = str(self).replace("\n", "\n      ").replace("\n      \n", "\n\n")
    shape = f", shape={self.shape}" if self.size == 0 else ""
    return f"Array({values}{shape}, dtype={self.dtype}, device={self.device})"


def format_as(self: Array, spec: str) -> str:
    return format(self.item() if spec and self.ndim == 0 else str(self), spec)


for _name, _member in {
    "__array__": to_numpy,
    "__array_namespace__": namespace,
    "__array_priority__": 100,  # so that `ndarray + Array` is ours to answer
    "__copy__": lambda self: self.copy(),
    "__deepcopy__": lambda self, memo: self.copy(),
    "__dlpack__": _dlpack.export,
    "__dlpack_device__": _dlpack.device_of,
    "__format__": format_as,
    "__iter__": iterate,
    "__reduce__": reduce,
    "__repr__": represent,
    "to_device": to_device,
}.items():
    setattr(Array, _name, _member)
Array.__module__ = "omniarray"
