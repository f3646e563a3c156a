"""NumPy-style arrays and custom kernels on CUDA, OpenCL or CPU threads.

The module is a namespace of the Array API standard, version 2025.12.
"""

import atexit as _atexit
import math as _math

from . import _core, _methods, _protocols  # noqa: F401
from . import cluster as cluster
from . import random as random
from ._asarray import asarray as asarray
from ._core import Array as Array
from ._core import AxisError as AxisError
from ._core import CompileError as CompileError
from ._core import Device as Device
from ._core import DeviceError as DeviceError
from ._core import DType as DType
from ._core import Event as Event
from ._core import Profile as Profile
from ._core import ShapeError as ShapeError
from ._core import by_value as by_value
from ._core import default_device as default_device
from ._core import devices as devices
from ._core import in_ as in_
from ._core import inout as inout
from ._core import local_memory as local_memory
from ._core import out as out
from ._core import set_cache_dir as set_cache_dir
from ._core import set_check as set_check
from ._core import set_default_device as set_default_device
from ._core import set_plugin_path as set_plugin_path
from ._core import synchronize as synchronize
from ._dlpack import from_dlpack as from_dlpack
from ._functions import *  # noqa: F403
from ._info import __array_namespace_info__ as __array_namespace_info__
from ._kernels import ElementwiseKernel as ElementwiseKernel
from ._kernels import GridKernel as GridKernel
from ._kernels import NativeFunction as NativeFunction
from ._kernels import ReductionKernel as ReductionKernel
from ._kernels import ScanKernel as ScanKernel

__version__ = _core.version
__array_api_version__ = _protocols.API_VERSIONS[-1]

e = _math.e
inf = _math.inf
nan = _math.nan
pi = _math.pi
newaxis = None

bool = DType.bool
int8 = DType.int8
int16 = DType.int16
int32 = DType.int32
int64 = DType.int64
uint8 = DType.uint8
uint16 = DType.uint16
uint32 = DType.uint32
uint64 = DType.uint64
float32 = DType.float32
float64 = DType.float64
complex64 = DType.complex64
complex128 = DType.complex128

# Callbacks must end while the interpreter can still run them.
_atexit.register(synchronize)
