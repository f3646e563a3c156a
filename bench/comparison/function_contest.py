"""Checks and times every function beside NumPy on a CPU, or CuPy on a GPU."""

import os
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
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
from .results import Failure, attempt

LARGE = 1_000_000
# As in oa-bench, a time is the median of several batches of calls.
BATCHES = 5
BATCH_SECONDS = 0.0005
# Calls that take this long in all need no more batches.
ENOUGH_SECONDS = 0.03
# A large case that wins by less than this is timed again, and each side keeps its least median.
CLOSE_RATIO = 1.1
ROUNDS = 3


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
    names = bench.function_cases(pattern)
    cases = {"/".join(parts): Case(parts[0], parts[1], int(parts[2])) for parts in names}
    context = bench.report("--functions", "--benchmark_filter=^ndim/.*/1000/")["context"]
    library = CuPy("gpu") if context["device_kind"] == "gpu" else NumPy("cpu")

    with tempfile.TemporaryDirectory() as folder:
        peer = _Peer(library, Path(folder))
        _logged("Compiling and checking", partial(_check, bench, peer, cases))
        chosen = list(cases.values())
        for _ in range(ROUNDS):
            _logged(f"Timing {len(chosen)} cases", partial(_time, bench, peer, chosen, pattern))
            chosen = [c for c in chosen if c.size == LARGE and 0 < (c.ratio or 0) < CLOSE_RATIO]
            if not chosen:
                break
            pattern = f"^({'|'.join(case.name for case in chosen)})/"
    version = f"{type(library).__name__} {library.xp.__version__}"
    return Contest(context["device"], context["device_name"], version, list(cases.values()))


class _Peer:
    def __init__(self, library: NumPy, folder: Path) -> None:
        self.library, self.folder = library, folder
        self.inputs: dict[tuple[str, int], Inputs] = {}
        self.lock = threading.Lock()

    def call_for(self, case: Case) -> Callable[[], Any]:
        key = (case.dtype, case.size)
        with self.lock:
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
        first = timeit(call, number=1)
        if first > ENOUGH_SECONDS:
            return first
        calls = int(BATCH_SECONDS / timeit(call, number=1)) + 1
        times: list[float] = []
        while len(times) < BATCHES and sum(times) < ENOUGH_SECONDS:
            times.append(timeit(call, number=calls))
        return statistics.median_low(times) / calls


def _waited(call: Callable[[], Any], wait: Callable[[], None]) -> None:
    call()
    wait()


def _check(bench: ours.Program, peer: _Peer, cases: dict[str, Case]) -> None:
    """Both sides use every core here, which fills their kernel caches."""
    threads = os.cpu_count() or 1
    room = threading.Semaphore(4 * threads)  # bounds the results that wait in memory
    checks: list[tuple[Case, Future[str | Failure]]] = []
    with ThreadPoolExecutor(threads) as pool:
        for result in bench.results(list(cases)):
            case = cases[result.name]
            case.fault, case.has_arrays = result.error, bool(result.arrays)
            if case.fault:
                continue
            room.acquire()
            checks.append((case, pool.submit(attempt, peer.difference, case, result)))
            checks[-1][1].add_done_callback(lambda _: room.release())
    for case, check in checks:
        outcome = check.result()
        if isinstance(outcome, Failure):
            case.peer_failure = outcome.cause
        else:
            case.fault = outcome


def _time(bench: ours.Program, peer: _Peer, cases: Sequence[Case], pattern: str) -> None:
    times = bench.function_times(pattern)
    for case in cases:
        seconds = times[case.name]
        if isinstance(seconds, Failure):
            case.fault = seconds.cause
            continue
        case.ours = min(seconds, case.ours or seconds)
        if not case.peer_failure:
            seconds = peer.seconds(case)
            case.peers = min(seconds, case.peers or seconds)


def _logged(title: str, step: Callable[[], None]) -> None:
    start = time.perf_counter()
    step()
    print(f"{title}: {time.perf_counter() - start:.1f} s", file=sys.stderr)
