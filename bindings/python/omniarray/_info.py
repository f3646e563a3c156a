"""The standard's inspection namespace."""

from typing import Any

from . import _core
from ._core import Device, DType
from ._functions import isdtype


def as_device(device: Device | str | None) -> Device:
    if device is None:
        return _core.default_device()
    return device if isinstance(device, Device) else Device(device)


def as_dtype(dtype: Any) -> DType:
    """Also takes Python's and NumPy's types, and their names."""
    if isinstance(dtype, DType):
        return dtype
    own = getattr(dtype, "__name__", None) or str(dtype)
    name = {"int": "int64", "float": "float64", "complex": "complex128"}.get(own, own)
    if name not in DType.__members__:
        raise TypeError(f"{own} is not an element type")
    return DType[name]


def default_types(device: Device) -> dict[str, DType]:
    is_wide = device.supports(DType.float64)
    return {
        "real floating": DType.float64 if is_wide else DType.float32,
        "complex floating": DType.complex128 if is_wide else DType.complex64,
        "integral": DType.int64,
        "indexing": DType.int64,
    }


class Info:
    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 32}

    def default_device(self) -> Device:
        return _core.default_device()

    def default_dtypes(self, *, device: Device | str | None = None) -> dict[str, DType]:
        return default_types(as_device(device))

    def devices(self) -> tuple[Device, ...]:
        return tuple(_core.devices())

    def dtypes(
        self, *, device: Device | str | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        place = as_device(device)
        return {
            dtype.name: dtype
            for dtype in DType
            if place.supports(dtype) and (kind is None or isdtype(dtype, kind))
        }


def __array_namespace_info__() -> Info:  # noqa: N807
    """What the devices can do."""
    return Info()
