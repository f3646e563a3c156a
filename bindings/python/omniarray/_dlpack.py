"""The DLPack protocol, in both directions."""

from typing import Any

from . import _core
from ._core import Array, Device, DeviceError
from ._functions import to_device
from ._info import as_device

_CPU = 1
_CUDA = (2, 13)  # device memory and managed memory
_NO_WAIT = -1
_LEGACY_STREAM = 1


def from_dlpack(
    x: Any, /, *, device: Device | str | None = None, copy: bool | None = None
) -> Array:
    """An array that shares the memory of `x`, unless a copy is asked for or needed."""
    wanted = None if device is None else as_device(device)
    shared = x[...] if isinstance(x, Array) else _import(x, wanted)
    if wanted is None or wanted == shared.device:
        return shared.copy() if copy else shared
    if copy is False:
        raise ValueError(f"from_dlpack: moving to {wanted} needs a copy, and copy is False")
    return to_device(shared, wanted)


def _import(x: Any, wanted: Device | None) -> Array:
    kind, number = x.__dlpack_device__()
    stream = {"stream": Device(f"cuda:{number}").queue} if kind in _CUDA else {}
    try:
        capsule = x.__dlpack__(max_version=(1, 0), **stream)
    except TypeError:  # a producer from before version 1.0
        capsule = x.__dlpack__(**stream)
    on_host = kind == _CPU and wanted is not None and wanted.offers("wrapping")
    return _core.from_capsule(capsule, wanted if on_host else None)


def device_of(self: Array, /) -> tuple[int, int]:
    """DLPack's type and number for the array's device."""
    try:
        return _core.dlpack_device(self.device)
    except DeviceError as error:
        raise BufferError(str(error)) from error


def export(
    self: Array,
    /,
    *,
    stream: int | None = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> object:
    """A capsule that shares the array's memory. The consumer's `stream` waits for the values."""
    if dl_device == (_CPU, 0) and not _core.is_host(self.device):
        if copy is False:
            raise BufferError(f"the host cannot use memory on {self.device}, and copy is False")
        self, copy = to_device(self, _core.host_device()), True
    own = device_of(self)
    if dl_device not in (None, own):
        raise BufferError(f"an array on {self.device} cannot be exported to device {dl_device}")
    try:
        capsule = _core.to_capsule(self, (max_version or (0, 0)) >= (1, 0), bool(copy))
    except ValueError as error:
        raise BufferError(str(error)) from error
    if stream != _NO_WAIT and own[0] in _CUDA:
        _core.precede(self.device, stream or _LEGACY_STREAM)
    elif stream != _NO_WAIT and own[0] != _CPU:
        self.wait()
    return capsule
