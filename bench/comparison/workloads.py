"""The rows of oa-bench, as a user of the peers would write them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from .libraries import Array, NumPy

Sizes = tuple[int, ...]

# An (n, k, d) table of more elements than this exhausts memory, or loses by a wide margin.
LARGEST_TABLE = 2**29


@dataclass(frozen=True)
class Workload:
    inputs: Callable[[Sizes], list[Array]]
    """Makes the host arrays, the same in every process."""
    step: Callable[..., Array]
    """Takes the library, the inputs, and one keyword for each of `choices`."""
    steps: int = 1
    feeds_back: bool = False
    """Whether each step's result replaces the last input."""
    choices: Callable[[NumPy, Sizes], Mapping[str, Sequence[str]]] = field(
        default=lambda library, sizes: {}
    )
    """The ways of writing each part of the step that are worth timing."""


@lru_cache(maxsize=3)
def _unit(shape: Sizes, seed: int) -> Array:
    return np.random.default_rng(seed).random(shape, np.float32)


def uniform(count: int) -> Callable[[Sizes], list[Array]]:
    return lambda sizes: [_unit(sizes, seed) for seed in range(count)]


def options(sizes: Sizes) -> list[Array]:
    spot, strike, years = uniform(3)(sizes)
    return [5 + 25 * spot, 1 + 99 * strike, 0.25 + 9.75 * years]


def points_and_centres(sizes: Sizes) -> list[Array]:
    n, d, k = sizes
    return [_unit((n, d), 0), _unit((k, d), 1)]


def normal_cdf(library: NumPy, d: Array) -> Array:
    t = 1 / (1 + 0.2316419 * abs(d))
    series = t * (
        0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429)))
    )
    tail = (2 * math.pi) ** -0.5 * library.xp.exp(-0.5 * d * d) * series
    return library.xp.where(d > 0, 1 - tail, tail)


def black_scholes(library: NumPy, spot: Array, strike: Array, years: Array) -> Array:
    rate, volatility, xp = 0.02, 0.3, library.xp
    spread = volatility * xp.sqrt(years)
    d1 = (xp.log(spot / strike) + (rate + 0.5 * volatility**2) * years) / spread
    discounted = strike * xp.exp(-rate * years)
    return spot * normal_cdf(library, d1) - discounted * normal_cdf(library, d1 - spread)


def sq_dist(library: NumPy, x: Array, y: Array) -> Array:
    delta = x - y
    return (delta * delta).sum()


def softmax(library: NumPy, x: Array) -> Array:
    weights = library.xp.exp(x - library.xp.amax(x, axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def stencil(library: NumPy, x: Array) -> Array:
    return 0.25 * (x[:-2, 1:-1] + x[2:, 1:-1] + x[1:-1, :-2] + x[1:-1, 2:])


def logistic(library: NumPy, x: Array) -> Array:
    for _ in range(10):
        x = 22 * x * (x + 1) % 6700417
    return x


def pair_distance(library: NumPy, x: Array) -> Array:
    delta = x[:, None] - x
    return library.xp.sqrt((delta * delta).sum(2)).sum() / (len(x) * (len(x) - 1))


def nearest(library: NumPy, x: Array, centres: Array, distance: str) -> Array:
    if distance == "product":
        return ((centres * centres).sum(1) + x @ (-2 * centres.T)).argmin(1)
    delta = x[:, None] - centres
    return (delta * delta).sum(2).argmin(1)


def lloyd_step(library: NumPy, x: Array, centres: Array, distance: str, update: str) -> Array:
    labels = nearest(library, x, centres, distance)
    k = len(centres)
    if update == "scatter":
        sums, counts = library.keyed_sum(x, labels, k), library.count(labels, k)
    else:
        member = library.cast_like(labels[:, None] == library.arange(k), x)
        sums = member.T @ x if update == "one-hot" else (member[:, :, None] * x[:, None]).sum(0)
        counts = member.sum(0)
    divisor = library.cast_like(counts[:, None], x)
    return library.xp.where(divisor > 0, library.cast_like(sums, x) / divisor, centres)


def nearest_choices(library: NumPy, sizes: Sizes) -> dict[str, list[str]]:
    direct = library.fuses or math.prod(sizes) <= LARGEST_TABLE
    return {"distance": ["product", "direct"] if direct else ["product"]}


def kmeans_choices(library: NumPy, sizes: Sizes) -> dict[str, list[str]]:
    updates = ["scatter", "one-hot"]
    if library.fuses and math.prod(sizes) <= LARGEST_TABLE:
        updates.append("masked")
    return nearest_choices(library, sizes) | {"update": updates}


NEAREST = Workload(points_and_centres, nearest, choices=nearest_choices)
KMEANS = Workload(points_and_centres, lloyd_step, 20, feeds_back=True, choices=kmeans_choices)

WORKLOADS = {
    "copy": Workload(uniform(1), lambda library, x: -x),
    "axpy": Workload(uniform(2), lambda library, x, y: 2.5 * x + y),
    "black_scholes": Workload(options, black_scholes),
    "sum": Workload(uniform(1), lambda library, x: x.sum()),
    "sq_dist": Workload(uniform(2), sq_dist),
    "col_sum": Workload(uniform(1), lambda library, x: x.sum(0)),
    "softmax": Workload(lambda sizes: [8 * _unit(sizes, 0) - 4], softmax),
    "scan": Workload(uniform(1), lambda library, x: (x * x).cumsum(0)),
    "transpose_add": Workload(uniform(2), lambda library, x, y: x.T + y),
    "stencil": Workload(uniform(1), stencil),
    "logistic": Workload(lambda sizes: [np.arange(sizes[0], dtype=np.int64)], logistic),
    "small": Workload(uniform(3), lambda library, x, y, z: library.xp.sqrt(x * y + z) - x, 1000),
    "pair_distance": Workload(lambda sizes: [_unit(sizes, 0).astype(np.float64)], pair_distance),
    "nearest_narrow": NEAREST,
    "nearest_medium": NEAREST,
    "kmeans_narrow": KMEANS,
    "kmeans_medium": KMEANS,
    "kmeans_wide": KMEANS,
}
