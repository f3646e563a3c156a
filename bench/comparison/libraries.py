"""The peers, behind one small interface. Each imports its package only when it is made."""

import ctypes
import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar

from .results import Kind

# The array types of these packages share no base class.
Array = Any
Function = Callable[..., Array]


class NumPy:
    """NumPy, and the defaults for libraries that imitate it."""

    kinds: ClassVar[tuple[Kind, ...]] = ("cpu",)
    fuses: ClassVar[bool] = False

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.xp: Any = import_module("numpy")

    def upload(self, values: Array) -> Array:
        return self.xp.asarray(values)

    def download(self, array: Array) -> Array:
        return array

    def wait(self, array: Array) -> None:
        """Returns once `array` is computed."""

    def compile(self, function: Function) -> Function:
        return function

    def start_row(self, wide: bool) -> None:
        """Called before each row. `wide` says whether it has 64-bit inputs."""

    def cast_like(self, array: Array, model: Array) -> Array:
        return array.astype(model.dtype)

    def arange(self, stop: int) -> Array:
        return self.xp.arange(stop)

    def keyed_sum(self, values: Array, keys: Array, bins: int) -> Array:
        """Adds each row of `values` into the row that its key names."""
        return self.xp.stack([self.xp.bincount(keys, column, bins) for column in values.T], 1)

    def count(self, keys: Array, bins: int) -> Array:
        return self.xp.bincount(keys, minlength=bins)


class ScikitLearn(NumPy):
    """Has its own code for a few rows, and skips the rest."""

    def __init__(self, kind: Kind) -> None:
        super().__init__(kind)
        self.cluster: Any = import_module("sklearn.cluster")
        import_module("sklearn").set_config(assume_finite=True)


class CuPy(NumPy):
    kinds = ("gpu",)

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.xp = import_module("cupy")

    def download(self, array: Array) -> Array:
        return array.get()

    def wait(self, array: Array) -> None:
        self.xp.cuda.get_current_stream().synchronize()

    def keyed_sum(self, values: Array, keys: Array, bins: int) -> Array:
        sums = self.xp.zeros((bins, values.shape[1]), values.dtype)
        self.xp.add.at(sums, keys, values)
        return sums


class Torch(NumPy):
    kinds = ("cpu", "gpu")

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.xp = import_module("torch")
        self.device = "cuda" if kind == "gpu" else "cpu"
        self.xp.set_float32_matmul_precision("highest")
        self.xp.set_grad_enabled(False)

    def upload(self, values: Array) -> Array:
        # A copy is aligned as PyTorch's own tensors are.
        return self.xp.from_numpy(values).to(self.device, copy=True)

    def download(self, array: Array) -> Array:
        return array.cpu().numpy()

    def wait(self, array: Array) -> None:
        if self.kind == "gpu":
            self.xp.cuda.synchronize()

    def cast_like(self, array: Array, model: Array) -> Array:
        return array.to(model.dtype)

    def arange(self, stop: int) -> Array:
        return self.xp.arange(stop, device=self.device)

    def keyed_sum(self, values: Array, keys: Array, bins: int) -> Array:
        return values.new_zeros((bins, values.shape[1])).index_add_(0, keys, values)

    def count(self, keys: Array, bins: int) -> Array:
        # bincount waits for the device, and its shape depends on the data.
        return keys.new_zeros(bins).index_add_(0, keys, self.xp.ones_like(keys))


class TorchCompile(Torch):
    fuses = True

    def __init__(self, kind: Kind) -> None:
        super().__init__(kind)
        if kind == "gpu":
            return
        # conda-forge's build calls SLEEF from its vector code but does not link it. PyTorch probes
        # for that in a subprocess, and falls back to scalar code without a word.
        sleef = Path(sys.prefix, "lib/libsleef.so")
        if sleef.exists():
            ctypes.CDLL(str(sleef), ctypes.RTLD_GLOBAL)
            os.environ["LD_PRELOAD"] = str(sleef)
        if not import_module("torch._inductor.cpu_vec_isa").pick_vec_isa():
            raise RuntimeError("it found no vector instruction set, so its times would be unfair")

    def start_row(self, wide: bool) -> None:
        # Rows share code objects, and too many variants of one make PyTorch stop compiling it.
        self.xp.compiler.reset()

    def compile(self, function: Function) -> Function:
        compiled: Function = self.xp.compile(function, fullgraph=True, dynamic=False)
        return compiled


class Jax(NumPy):
    kinds = ("cpu", "gpu")
    fuses = True

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
        os.environ["JAX_PLATFORMS"] = "cuda" if kind == "gpu" else "cpu"
        self.jax: Any = import_module("jax")
        self.jax.config.update("jax_default_matmul_precision", "highest")
        self.xp = self.jax.numpy

    def download(self, array: Array) -> Array:
        return self.jax.device_get(array)

    def wait(self, array: Array) -> None:
        array.block_until_ready()

    def compile(self, function: Function) -> Function:
        compiled: Function = self.jax.jit(function)
        return compiled

    def start_row(self, wide: bool) -> None:
        # Left on, it would also widen the indices of the float32 rows, and slow them.
        self.jax.config.update("jax_enable_x64", wide)

    def keyed_sum(self, values: Array, keys: Array, bins: int) -> Array:
        return self.jax.ops.segment_sum(values, keys, bins)

    def count(self, keys: Array, bins: int) -> Array:
        return self.xp.bincount(keys, length=bins)


class Omniarray(NumPy):
    """Our own Python package. It is timed like a peer, but only on request."""

    kinds = ()
    fuses = True

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        package = import_module("omniarray")
        self.xp = SimpleNamespace(**vars(package), amax=package.max)

    def download(self, array: Array) -> Array:
        return array.__array__()

    def wait(self, array: Array) -> None:
        array.wait()

    def compile(self, function: Function) -> Function:
        start = self.xp.eval

        def evaluated(*arrays: Array) -> Array:
            start(result := function(*arrays))
            return result

        return evaluated

    def keyed_sum(self, values: Array, keys: Array, bins: int) -> Array:
        zeros = self.xp.zeros((bins, *values.shape[1:]), dtype=values.dtype)
        return self.xp.scatter_add(zeros, keys, values)

    def count(self, keys: Array, bins: int) -> Array:
        return self.xp.scatter_add(self.xp.zeros(bins, dtype=keys.dtype), keys, 1)


LIBRARIES: dict[str, type[NumPy]] = {
    "numpy": NumPy,
    "cupy": CuPy,
    "torch": Torch,
    "torch.compile": TorchCompile,
    "jax.jit": Jax,
    "scikit-learn": ScikitLearn,
    "omniarray": Omniarray,
}
