"""The methods of NumPy's arrays that people reach for, over the functions of the same meaning."""

from collections.abc import Callable
from typing import Any

from . import _core, _functions
from ._core import Array


def _reduction(name: str) -> Callable[..., Any]:
    function = _core.functions[name]

    # NumPy's functions call these with `out=None` and `dtype=None`, and call the correction `ddof`.
    def method(self: Array, *arguments: Any, **options: Any) -> Any:
        if "ddof" in options:
            options["correction"] = options.pop("ddof")
        given = {key: value for key, value in options.items() if value is not None}
        return function(self, *arguments, **given)

    method.__doc__ = f"See omniarray.{name}."
    return method


def reshape(self: Array, *shape: Any, copy: bool | None = None) -> Array:
    return _functions.reshape(self, shape[0] if len(shape) == 1 else shape, copy=copy)


def astype(self: Array, dtype: _core.DType, *, copy: bool = True) -> Array:
    return _functions.astype(self, dtype, copy=copy)


def cumsum(self: Array, axis: int | None = None, *, dtype: _core.DType | None = None) -> Array:
    return _functions.cumulative_sum(reshape(self, -1) if axis is None else self, axis, dtype=dtype)


for _name in ("all", "any", "argmax", "argmin", "max", "mean", "min", "prod", "std", "sum", "var"):
    setattr(Array, _name, _reduction(_name))
for _method in (astype, cumsum, reshape):
    setattr(Array, _method.__name__, _method)
