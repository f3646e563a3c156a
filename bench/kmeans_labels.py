#!/usr/bin/env python3
"""Checks the labels of oa-kmeans against scikit-learn's Lloyd, on Debian's dataset-fashion-mnist.

Both run in float64 from the same centres until nothing moves. A label may differ only at a near
tie: where scikit-learn's own centres put the two choices within rounding of each other.
"""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FASHION = Path("/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz")
PROGRAM = Path(__file__).parent.parent / "build/release/bin/oa-kmeans"
NEAR_TIE = 1e-9  # of the squared distance
MAX_ITERATIONS = 1000


def check(program: Path, folder: Path, points: NDArray[np.float64], k: int, seed: int) -> bool:
    """Compares one fit. The folder already holds the points."""
    start = points[np.random.default_rng(seed).choice(len(points), k, replace=False)]
    np.save(folder / "start.npy", start)
    options = f"--init start.npy --tol 0 --max-iter {MAX_ITERATIONS} --labels labels.npy --json"
    command = [str(program.resolve()), "points.npy", *options.split()]
    ours = json.loads(subprocess.check_output(command, cwd=folder))
    labels = np.load(folder / "labels.npy")
    kmeans = import_module("sklearn.cluster").KMeans
    peer = kmeans(k, init=start, n_init=1, max_iter=MAX_ITERATIONS, tol=0, algorithm="lloyd")
    peer.fit(points)

    rows = np.flatnonzero(labels != peer.labels_)
    to_ours = ((points[rows] - peer.cluster_centers_[labels[rows]]) ** 2).sum(1)
    to_peers = ((points[rows] - peer.cluster_centers_[peer.labels_[rows]]) ** 2).sum(1)
    wrong = int((abs(to_ours - to_peers) > NEAR_TIE * to_peers).sum())
    print(
        f"seed {seed}: {len(rows)} of {len(points)} labels differ, {wrong} beyond a near tie; "
        f"{ours['iterations']} and {peer.n_iter_} iterations; "
        f"inertia {ours['inertia']:.12g} and {peer.inertia_:.12g} ({ours['device']})"
    )
    return wrong == 0 and bool(ours["dtype"] == "float64")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("-k", type=int, default=10)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], help="one fit for each")
    arguments = parser.parse_args()
    if not FASHION.exists():
        parser.error(f"{FASHION} is missing: install dataset-fashion-mnist")

    pixels = np.frombuffer(gzip.decompress(FASHION.read_bytes()), np.uint8, offset=16)
    points = pixels.reshape(-1, 28 * 28).astype(np.float64)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.save(folder / "points.npy", points)
        passed = [check(arguments.program, folder, points, arguments.k, s) for s in arguments.seeds]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
