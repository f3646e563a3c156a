"""Arrays from any of Python's data."""

import sys
from collections.abc import Sequence
from typing import Any

from . import _core
from ._core import Array, Device, DType
from ._dlpack import from_dlpack
from ._functions import astype, isdtype, stack
from ._info import as_device, as_dtype, default_types


def asarray(
    obj: Any,
    /,
    *,
    dtype: DType | None = None,
    device: Device | str | None = None,
    copy: bool | None = None,
) -> Array:
    """An array from an array of any library, a buffer, a number or nested lists.

    Outside data is copied, so that work on it can fuse. `copy=False` shares it instead.
    """
    dtype = None if dtype is None else as_dtype(dtype)
    if isinstance(obj, Array):
        return _converted(obj, dtype, obj.device if device is None else as_device(device), copy)
    place = as_device(device)
    if _core.has_buffer(obj):
        if hasattr(obj, "dtype") and obj.dtype.kind in "mM":  # a scalar would offer raw bytes
            raise TypeError(f"asarray: {obj.dtype} is not an element type")
        loaded = _core.from_buffer(obj, place, copy is False)
        if copy is False and device is None:
            place = loaded.device
    elif hasattr(obj, "__dlpack__"):
        loaded = from_dlpack(obj, device=device, copy=copy is not False)
        place = loaded.device
    elif hasattr(obj, "__array__"):
        data = obj.__array__(copy=False) if copy is False else obj.__array__()
        return asarray(data, dtype=dtype, device=device, copy=copy)
    elif copy is False:
        raise ValueError(f"asarray: a {type(obj).__name__} needs a copy, and copy is False")
    else:
        return _from_python(obj, dtype, place, device is not None)
    return _converted(loaded, dtype, place, False if copy is False else None)


def _converted(x: Array, dtype: DType | None, device: Device, copy: bool | None) -> Array:
    dtype = dtype or x.dtype
    if copy is False and (dtype != x.dtype or device != x.device):
        raise ValueError(
            f"asarray: going from {x.dtype} on {x.device} to {dtype} on {device} needs a copy, "
            "and copy is False"
        )
    return astype(x, dtype, copy=bool(copy), device=device)


def _from_python(obj: Any, dtype: DType | None, device: Device, is_chosen: bool) -> Array:
    numbers = _core.from_numbers(obj, dtype, device)
    if numbers is not None:
        if dtype is None and not device.supports(numbers.dtype):
            is_real = isdtype(numbers.dtype, "real floating")
            dtype = default_types(device)["real floating" if is_real else "complex floating"]
        return _converted(numbers, dtype, device, None)
    if isinstance(obj, str) or not isinstance(obj, Sequence):
        raise TypeError(f"asarray: a {type(obj).__name__} is not a number or an array")
    if not isinstance(obj, list | tuple):
        return _from_python(list(obj), dtype, device, is_chosen)
    if "numpy" in sys.modules and all(type(item).__module__ == "numpy" for item in obj):
        return asarray(sys.modules["numpy"].asarray(obj), dtype=dtype, device=device)
    if not is_chosen:
        device = next((item.device for item in obj if isinstance(item, Array)), device)
    return stack([asarray(item, dtype=dtype, device=device) for item in obj])
