"""Checks and times every function beside NumPy on a CPU, or CuPy on a GPU."""

import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from timeit import timeit
from typing import Any

import numpy as np

from . import agreement, ours
from .functions import FUNCTIONS, RANDOM
from .inputs import Inputs, Scratch
from .libraries import CuPy, NumPy
from .results import Failure, Kind, attempt

LARGE = 1_000_000
# As in oa-bench, a time is the median of several batches of calls.
BATCHES = 5
BATCH_SECONDS = 0.0005
# Calls that take this long in all need no more batches.
ENOUGH_SECONDS = 0.03
# A large case that wins by less than this is timed again, and each side keeps its least median.
CLOSE_RATIO = 1.1
ROUNDS = 3
SLOW_CHECK_SECONDS = 10


@dataclass
class Case:
    function: str
    dtype: str
    size: int
    ours: float | None = None
    peers: float | None = None
    """In seconds. None where that side failed."""
    has_arrays: bool = False
    fault: str = ""
    """Our failure, or how our result differs."""
    peer_failure: str = ""

    @property
    def name(self) -> str:
        return f"{self.function}/{self.dtype}/{self.size}"

    @property
    def ratio(self) -> float | None:
        return self.peers / self.ours if self.ours and self.peers else None


@dataclass(frozen=True)
class Contest:
    device: str
    hardware: str
    peer: str
    cases: list[Case]


def run(program: Path, backend: str | None, pattern: str) -> Contest:
    """Compares the cases whose names match `pattern`."""
    # Hot programs are compiled anyway. This moves that ahead of the timing.
    os.environ.setdefault("OMNIARRAY_JIT", "always")
    bench = ours.Program(program, backend)
    cases = [Case(name, dtype, int(size)) for name, dtype, size in bench.function_cases(pattern)]
    context = bench.report("--functions", "--benchmark_filter=^ndim/.*/1000/")["context"]
    with _logged("Compiling and checking"):
        cases = chosen = _check_all(bench, context["device_kind"], cases)

    with tempfile.TemporaryDirectory() as folder:
        peer = _Peer(context["device_kind"], Path(folder))
        for _ in range(ROUNDS):
            _time(bench, peer, chosen, pattern)
            chosen = [c for c in chosen if c.size == LARGE and 0 < (c.ratio or 0) < CLOSE_RATIO]
            if not chosen:
                break
            pattern = f"^({'|'.join(case.name for case in chosen)})/"
    version = f"{type(peer.library).__name__} {peer.library.xp.__version__}"
    return Contest(context["device"], context["device_name"], version, cases)


class _Peer:
    def __init__(self, kind: Kind, folder: Path) -> None:
        self.library = (CuPy if kind == "gpu" else NumPy)(kind)
        self.folder = folder
        self.inputs: dict[tuple[str, int], Inputs] = {}

    def call_for(self, case: Case) -> Callable[[], Any]:
        key = (case.dtype, case.size)
        if key not in self.inputs:
            self.inputs[key] = Inputs(self.library, *key, self.folder)
        return partial(FUNCTIONS[case.function], self.library.xp, Scratch(self.inputs[key]))

    def difference(self, case: Case, result: ours.Result) -> str:
        expected = self.call_for(case)()
        if not result.arrays:
            return "" if result.number == expected else f"{result.number}, not {expected}"
        arrays = expected if isinstance(expected, tuple | list) else [expected]
        theirs = [np.asarray(self.library.download(array)) for array in arrays]
        return agreement.difference(result.arrays, theirs, case.function in RANDOM)

    def seconds(self, case: Case) -> float:
        call = self.call_for(case)
        if case.has_arrays and isinstance(self.library, CuPy):
            call = partial(_waited, call, self.library.xp.cuda.get_current_stream().synchronize)
        call()
        once = timeit(call, number=1)
        if once > ENOUGH_SECONDS:
            return once
        calls = int(BATCH_SECONDS / once) + 1
        times: list[float] = []
        while len(times) < BATCHES and sum(times) < ENOUGH_SECONDS:
            times.append(timeit(call, number=calls))
        return statistics.median_low(times) / calls


def _waited(call: Callable[[], Any], wait: Callable[[], None]) -> None:
    call()
    wait()


def _check_all(bench: ours.Program, kind: Kind, cases: Sequence[Case]) -> list[Case]:
    """Also fills both sides' kernel caches, in processes, since NVRTC's threads take turns."""
    workers = min(len(os.sched_getaffinity(0)), (len(cases) + 1) // 2)
    # The two sizes of a row are neighbours, and share their kernels.
    shares = [[c for n, c in enumerate(cases) if n // 2 % workers == w] for w in range(workers)]
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        done = {
            c.name: c for share in pool.map(partial(_check, bench, kind), shares) for c in share
        }
    return [done[case.name] for case in cases]


def _check(bench: ours.Program, kind: Kind, cases: list[Case]) -> list[Case]:
    # Idle threads must leave the cores to the other workers.
    os.environ["OMP_WAIT_POLICY"] = "passive"
    with tempfile.TemporaryDirectory() as folder:
        peer = _Peer(kind, Path(folder))
        by_name = {case.name: case for case in cases}
        for result in bench.results(list(by_name)):
            case = by_name[result.name]
            case.has_arrays = bool(result.arrays)
            with _logged(f"The peer's first {case.name}", SLOW_CHECK_SECONDS):
                outcome = result.error or attempt(peer.difference, case, result)
            if isinstance(outcome, Failure):
                case.peer_failure = outcome.cause
            else:
                case.fault = outcome
    return cases


def _time(bench: ours.Program, peer: _Peer, cases: Sequence[Case], pattern: str) -> None:
    with _logged(f"Timing {len(cases)} of our cases"):
        times = bench.function_times(pattern)
    with _logged("Timing the peer's"):
        for case in cases:
            seconds = times[case.name]
            if isinstance(seconds, Failure):
                case.fault = seconds.cause
                continue
            case.ours = min(seconds, case.ours or seconds)
            if not case.peer_failure:
                seconds = peer.seconds(case)
                case.peers = min(seconds, case.peers or seconds)


@contextmanager
def _logged(title: str, least_seconds: float = 0) -> Iterator[None]:
    start = time.perf_counter()
    yield
    if (seconds := time.perf_counter() - start) >= least_seconds:
        print(f"{title}: {seconds:.1f} s", file=sys.stderr, flush=True)
