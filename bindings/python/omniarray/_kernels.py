"""Custom kernels. Host memory is passed to them in `in_`, `out` or `inout`."""

from collections.abc import Sequence
from typing import Any, Literal

from . import _core
from ._core import Array, Device, DType, Event

_Sizes = int | Sequence[int]


class _Kernel:
    _kernel: _core.Kernel

    def launch(
        self,
        *arguments: Any,
        blocking: bool = True,
        timed: bool = True,
        device: Device | str | None = None,
    ) -> Event:
        """If not `blocking`, host memory is in use until the event is done."""
        return self._kernel.launch(*arguments, blocking=blocking, timed=timed, device=device)


class ElementwiseKernel(_Kernel):
    """Runs statements for each element: `ElementwiseKernel("float* a", "a[i] = sin(a[i]);")`."""

    def __init__(
        self, parameters: str, body: str, *, name: str = "", preamble: str = "", options: str = ""
    ) -> None:
        self._kernel = _core.Kernel(
            "elementwise", parameters, body, name=name, preamble=preamble, options=options
        )

    def __call__(self, *arguments: Any) -> None:
        self._kernel.launch(*arguments, timed=False)


class ReductionKernel(_Kernel):
    """Combines `map` of each element by `reduce`, an expression of `a` and `b`."""

    def __init__(
        self,
        parameters: str,
        type: str,
        neutral: str,
        map: str,
        reduce: str,
        *,
        finish: str = "",
        dtype: DType | None = None,
        axis: _Sizes | None = None,
        name: str = "",
        preamble: str = "",
        options: str = "",
    ) -> None:
        self._kernel = _core.Kernel(
            "reduction",
            *(parameters, type, neutral, map, reduce),
            finish=finish,
            dtype=dtype,
            axis=axis,
            name=name,
            preamble=preamble,
            options=options,
        )

    def __call__(self, *arguments: Any) -> Array:
        return self._kernel.launch(*arguments, timed=False)._result


class ScanKernel(_Kernel):
    """Keeps a running total by `combine`, an expression of the earlier `a` and the later `b`."""

    def __init__(
        self,
        type: str,
        neutral: str,
        combine: str,
        *,
        parameters: str = "",
        map: str | None = None,
        segment_start: str = "",
        store: str | None = None,
        exclusive: bool = False,
        axis: int | None = None,
        name: str = "",
        preamble: str = "",
        options: str = "",
    ) -> None:
        self._kernel = _core.Kernel(
            "scan",
            *(type, neutral, combine),
            parameters=parameters,
            map=map,
            segment_start=segment_start,
            store=store,
            exclusive=exclusive,
            axis=axis,
            name=name,
            preamble=preamble,
            options=options,
        )

    def __call__(self, *arguments: Any) -> None:
        self._kernel.launch(*arguments, timed=False)


class GridKernel:
    """The kernel `name` of OpenCL C source, or its only one. `cuda` is CUDA C++ in its place."""

    def __init__(
        self,
        source: str,
        name: str | None = None,
        *,
        options: str = "",
        file_name: str = "source",
        cuda: str | None = None,
    ) -> None:
        self._kernel = _core.Kernel(
            "grid", source, name, options=options, file_name=file_name, cuda=cuda
        )

    def launch(
        self,
        grid: _Sizes,
        *arguments: Any,
        group: _Sizes | None = None,
        offset: _Sizes | None = None,
        blocking: bool = True,
        timed: bool = True,
        device: Device | str | None = None,
    ) -> Event:
        """The first size of `grid` changes fastest, as in OpenCL."""
        return self._kernel.launch(
            *arguments,
            grid=grid,
            group=group,
            offset=offset,
            blocking=blocking,
            timed=timed,
            device=device,
        )

    __call__ = launch


class NativeFunction(_Kernel):
    """A function in C, C++ or Fortran that is compiled now, and runs on the host."""

    def __init__(
        self,
        source: str,
        name: str,
        *,
        language: Literal["c", "cpp", "fortran"] = "c",
        options: str = "",
        file_name: str = "source",
    ) -> None:
        self._kernel = _core.Kernel(
            "native", source, name, language=language, options=options, file_name=file_name
        )

    def __call__(self, *arguments: Any) -> Any:
        """The function's value."""
        return self._kernel.launch(*arguments).wait()
