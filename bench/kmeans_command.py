#!/usr/bin/env python3
"""Times oa-kmeans against a pandas and scikit-learn script, from a CSV file to a file of labels.

Both seed with greedy k-means++, once, and stop at their default tolerance, which is 1e-4 for
tables this large. Their random draws differ, so each runs with several seeds.
"""

import argparse
import gzip
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

FASHION = Path("/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz")

SCRIPT = """
import json, sys
import pandas
from sklearn.cluster import KMeans
file, k, seed, labels = sys.argv[1:]
fit = KMeans(int(k), n_init=1, random_state=int(seed)).fit(pandas.read_csv(file))
pandas.Series(fit.labels_, name="cluster").to_csv(labels, index=False)
print(json.dumps({"inertia": fit.inertia_, "iterations": fit.n_iter_, "dtype": "float64"}))
"""


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    inertia: float
    iterations: int
    dtype: str


def write_blobs(file: Path, scale: float) -> int:
    """Writes 500 MB of overlapping clusters in 16 columns, and gives the number of values."""
    random = np.random.default_rng(0)
    centres = random.uniform(-10, 10, (32, 16))
    values = 0
    with file.open("w") as text:
        print(",".join(f"x{i}" for i in range(16)), file=text)
        while text.tell() < 500e6 * scale:
            rows = random.choice(centres, 10_000) + random.normal(0, 3, (10_000, 16))
            np.savetxt(text, rows, "%.4f", ",")
            values += rows.size
    return values


def write_fashion(file: Path, scale: float) -> int:
    """Writes the 60,000 training images of Debian's dataset-fashion-mnist, one to a row."""
    pixels = np.frombuffer(gzip.decompress(FASHION.read_bytes()), np.uint8, offset=16)
    rows = pixels.reshape(-1, 784)[: round(60_000 * scale)]
    np.savetxt(file, rows, "%d", ",", header=",".join(f"p{i}" for i in range(784)), comments="")
    return rows.size


CASES: dict[str, tuple[Callable[[Path, float], int], int]] = {
    "blobs": (write_blobs, 32),
    "fashion": (write_fashion, 256),
}


def measure(command: list[str | Path]) -> Run:
    # A child of this process would start with its peak memory, so GNU time stands between.
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    result = json.loads(done.stdout)
    peak_bytes = 1024 * int(done.stderr.split()[-1])
    return Run(seconds, peak_bytes, result["inertia"], result["iterations"], result["dtype"])


def table_row(case: str, program: str, runs: list[Run], values: int, baseline: list[Run]) -> str:
    seconds = statistics.mean(run.seconds for run in runs)
    peak = max(run.peak_bytes for run in runs)
    cells = [
        case,
        program,
        f"{seconds:.2f}",
        f"{statistics.mean(run.seconds for run in baseline) / seconds:.1f}x",
        ", ".join(str(run.iterations) for run in runs),
        f"{statistics.mean(run.inertia for run in runs):.5g}",
        f"{peak / 1e6:.0f}",
        f"{peak / (values * np.dtype(runs[0].dtype).itemsize):.2f}x in {runs[0].dtype}",
    ]
    return f"| {' | '.join(cells)} |"


def compare(case: str, folder: Path, arguments: argparse.Namespace) -> None:
    write, k = CASES[case]
    file, labels = folder / "table.csv", folder / "labels.csv"
    values = write(file, arguments.scale)
    theirs, ours = [], []
    for seed in map(str, range(arguments.seeds)):
        theirs.append(measure([sys.executable, "-c", SCRIPT, file, str(k), seed, labels]))
        options = ["-k", str(k), "--seed", seed, "--labels", str(labels), "--json"]
        ours.append(measure([arguments.oa_kmeans, file, *options]))
    name = f"{case}, {file.stat().st_size / 1e6:.0f} MB, k = {k}"
    print(table_row(name, "script", theirs, values, theirs))
    print(table_row(name, "oa-kmeans", ours, values, theirs), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).resolve().parents[1] / "build/release/bin/oa-kmeans"
    parser.add_argument("--oa-kmeans", type=Path, default=built, metavar="PATH")
    parser.add_argument("--cases", nargs="+", choices=list(CASES), default=list(CASES))
    parser.add_argument("--scale", type=float, default=1, help="the share of the rows to use")
    parser.add_argument("--seeds", type=int, default=3, help="runs to average (default: 3)")
    arguments = parser.parse_args()
    if "fashion" in arguments.cases and not FASHION.exists():
        sys.exit(f"{FASHION} is missing: install dataset-fashion-mnist, or give --cases blobs")

    print("| Table | Program | Seconds | Speed | Iterations | Inertia | Peak MB | Of the numbers |")
    print("|---|---|---:|---:|---|---:|---:|---|", flush=True)
    for case in arguments.cases:
        with tempfile.TemporaryDirectory() as folder:
            compare(case, Path(folder), arguments)


if __name__ == "__main__":
    main()
