"""Runs each peer in a process of its own.

A crash or a hang then costs one row, and no peer keeps memory or spinning threads during another's
turn.
"""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection
from typing import Any

from . import measure
from .libraries import LIBRARIES, NumPy
from .results import Failure, Kind, Row, Timing, attempt

Task = Callable[[NumPy, Row], Any]


def time_peers(
    peers: Sequence[str], kind: Kind, rows: Sequence[Row], timeout: float
) -> list[Timing]:
    """Times each peer on each row. A failure is a timing without a time."""
    if not peers:
        return []
    # These pin OpenBLAS to kernels that may be slower than the ones it would pick.
    for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(variable, None)

    oracle = "cupy" if kind == "gpu" else "numpy"
    expected = dict(_run_rows(oracle, kind, measure.reference, rows, timeout))
    timings = []
    for peer in peers:
        for row, outcome in _run_rows(peer, kind, measure.measure, rows, timeout):
            if outcome is None:
                continue
            timing = _judge(peer, row, outcome, expected[row])
            result = timing.problem if timing.seconds is None else f"{timing.seconds * 1000:.4g} ms"
            print(f"{peer}: {row}: {result} {timing.form}", file=sys.stderr)
            timings.append(timing)
    return timings


def _judge(peer: str, row: Row, outcome: measure.Measurement | Failure, expected: Any) -> Timing:
    if isinstance(outcome, Failure):
        return Timing(peer, row, problem=outcome.cause)
    problem = outcome.problem
    if isinstance(expected, Failure):
        problem = f"not checked, for want of a reference: {expected.cause}"
    elif not measure.agrees(outcome.sample, expected):
        problem = "its result differs from the float64 reference; its time still counts"
    return Timing(peer, row, outcome.seconds, outcome.form, problem)


def _run_rows(
    peer: str, kind: Kind, task: Task, rows: Sequence[Row], timeout: float
) -> Iterator[tuple[Row, Any]]:
    """Yields each row with its result or Failure. A dead worker is replaced for the next row."""
    context = multiprocessing.get_context("spawn")
    remaining = list(rows)
    while remaining:
        receiver, sender = context.Pipe(duplex=False)
        worker = context.Process(target=_work, args=(sender, peer, kind, task, list(remaining)))
        worker.start()
        sender.close()
        try:
            while remaining:
                row = remaining.pop(0)
                if not receiver.poll(timeout):
                    yield row, Failure(f"no result in {timeout:g} s")
                    break
                yield row, receiver.recv()
            else:
                worker.join(timeout)
        except EOFError:
            worker.join(timeout)
            yield row, Failure(f"its process ended with status {worker.exitcode}")
        finally:
            worker.kill()
            worker.join()
            receiver.close()


def _work(sender: Connection, peer: str, kind: Kind, task: Task, rows: Sequence[Row]) -> None:
    # Standard output is for the report.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    library = attempt(LIBRARIES[peer], kind)
    for row in rows:
        sender.send(library if isinstance(library, Failure) else attempt(task, library, row))
