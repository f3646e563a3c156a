"""Times one peer on one row."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from .libraries import Array, NumPy, ScikitLearn
from .results import Failure, Row, attempt
from .workloads import KMEANS, NEAREST, WORKLOADS, Workload

# A median is of this many runs and this much time, unless fewer runs already take long enough.
LEAST_RUNS = 5
LEAST_SECONDS = 0.2
ENOUGH_SECONDS = 1.5
SAMPLE_SIZE = 1009


@dataclass(frozen=True)
class Measurement:
    seconds: float
    """For one step."""
    sample: Array
    """Some elements of the first step's result."""
    form: str = ""
    problem: str = ""


def measure(library: NumPy, row: Row) -> Measurement | None:
    """Times the library's fastest form of the row. Gives None if it has nothing for the row."""
    workload = WORKLOADS[row.name]
    if isinstance(library, ScikitLearn):
        return _measure_scikit_learn(library, workload, row)
    host_inputs = workload.inputs(row.sizes)
    library.start_row(wide=host_inputs[0].itemsize == 8)
    inputs = [library.upload(values) for values in host_inputs]

    # Compiling every combination takes too long, so each part is varied with the best of the rest.
    choices = workload.choices(library, row.sizes)
    best = _Form(library, workload, inputs, {part: ways[0] for part, ways in choices.items()})
    problems = []
    for part, ways in choices.items():
        for way in ways[1:]:
            other = attempt(_Form, library, workload, inputs, best.ways | {part: way})
            if isinstance(other, Failure):
                problems.append(f"its {way} form failed: {other.cause}")
            elif other.step_seconds < best.step_seconds:
                best = other
    seconds = _median_time(partial(best.run, workload.steps)) / workload.steps
    return Measurement(seconds, best.sample, ", ".join(best.ways.values()), "; ".join(problems))


def reference(library: NumPy, row: Row) -> Array:
    """The sample that a measurement should have, computed in 64 bits."""
    workload = WORKLOADS[row.name]
    inputs = [library.upload(values) for values in workload.inputs(row.sizes)]
    wide = [array.astype(f"{array.dtype.kind}8") for array in inputs]
    form = {part: ways[0] for part, ways in workload.choices(library, row.sizes).items()}
    return _sample(library, workload.step(library, *wide, **form))


def agrees(sample: Array, expected: Array) -> bool:
    """Loose enough for near ties: it is there to catch a peer that does other work than ours."""
    close = np.isclose(sample, expected, rtol=1e-3, atol=1e-4 * np.abs(expected).max())
    return bool(close.mean() >= 0.95)


class _Form:
    """One way of writing a workload: compiled, warmed up, and roughly timed."""

    def __init__(
        self, library: NumPy, workload: Workload, inputs: list[Array], ways: dict[str, str]
    ) -> None:
        self.library, self.workload, self.inputs, self.ways = library, workload, inputs, ways
        self.step = library.compile(partial(workload.step, library, **ways))
        self.sample = _sample(library, self.step(*inputs))
        self.step_seconds = min(_time(partial(self.run, 1)) for _ in range(2))

    def run(self, steps: int) -> None:
        *fixed, last = self.inputs
        for _ in range(steps):
            result = self.step(*fixed, last)
            if self.workload.feeds_back:
                last = result
        self.library.wait(result)


def _measure_scikit_learn(library: ScikitLearn, workload: Workload, row: Row) -> Measurement | None:
    if workload not in (NEAREST, KMEANS):
        return None
    points, centres = workload.inputs(row.sizes)

    def fit(iterations: int) -> Array:
        model = library.cluster.KMeans(
            len(centres), init=centres, n_init=1, max_iter=iterations, tol=0, algorithm="lloyd"
        ).fit(points)
        if model.n_iter_ != iterations:
            raise RuntimeError(f"it stopped after {model.n_iter_} of {iterations} iterations")
        return model

    model = fit(1)
    if workload is NEAREST:
        model.cluster_centers_ = centres
        predict = partial(model.predict, points)
        return Measurement(_median_time(predict), _sample(library, predict()))
    # A fit also checks and centres its input, and labels it at the end. Those are not charged.
    seconds = _median_time(partial(fit, workload.steps + 1)) - _median_time(partial(fit, 1))
    return Measurement(seconds / workload.steps, _sample(library, model.cluster_centers_))


def _sample(library: NumPy, result: Array) -> Array:
    flat = result.reshape(-1)
    # An odd stride does not keep to one column.
    return np.array(library.download(flat[:: len(flat) // SAMPLE_SIZE | 1]), np.float64)


def _time(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def _median_time(run: Callable[[], object]) -> float:
    times: list[float] = []
    total = 0.0
    while total < (ENOUGH_SECONDS if len(times) < LEAST_RUNS else LEAST_SECONDS):
        times.append(_time(run))
        total += times[-1]
    return statistics.median(times)
