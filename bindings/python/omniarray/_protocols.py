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


# NumPy's names for the operators, with ours.
_OPERATORS = {
    "power": "pow",
    "left_shift": "bitwise_left_shift",
    "right_shift": "bitwise_right_shift",
} | {
    name: name
    for name in (
        *("add", "subtract", "multiply", "divide", "floor_divide", "remainder", "matmul"),
        *("equal", "not_equal", "less", "less_equal", "greater", "greater_equal"),
        *("bitwise_and", "bitwise_or", "bitwise_xor"),
    )
}


def apply_ufunc(self: Array, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
    """`ndarray + Array` is ours. All else is NumPy's, so that `ndarray += Array` writes."""
    if method == "__call__" and not options and ufunc.__name__ in _OPERATORS:
        return _core.functions[_OPERATORS[ufunc.__name__]](*inputs)

    def convert(value: Any, is_written: bool) -> Any:
        copy = False if is_written else None
        return to_numpy(value, copy=copy) if isinstance(value, Array) else value

    options = {name: convert(value, False) for name, value in options.items()}
    if "out" in options:
        options["out"] = tuple(convert(value, True) for value in options["out"])
    arguments = (convert(value, method == "at" and n == 0) for n, value in enumerate(inputs))
    return getattr(ufunc, method)(*arguments, **options)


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
    "__array_ufunc__": apply_ufunc,
    "__contains__": lambda self, value: bool(_functions.any(self == value)),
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
