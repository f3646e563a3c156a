"""Runs oa-bench and reads its report."""

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .results import Kind, Row, Timing


class BenchError(Exception):
    """oa-bench gave no report."""


@dataclass(frozen=True)
class Run:
    """The timings of one device."""

    device: str
    hardware: str
    kind: Kind
    timings: list[Timing]


def run(program: Path, backend: str | None, names: Sequence[str]) -> Run:
    """Times the named rows on `backend`, or on the default device."""
    command = [str(program), "--benchmark_format=json", f"--benchmark_filter=^({'|'.join(names)})/"]
    environment = os.environ | ({"OMNIARRAY_BACKEND": backend} if backend else {})
    try:
        done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=False)
    except OSError as error:
        raise BenchError(f"{error}: build oa-bench, or give its path with --oa-bench") from error
    try:
        report = json.loads(done.stdout)
    except json.JSONDecodeError as error:
        raise BenchError(f"oa-bench ended with status {done.returncode} and no report") from error

    context = report["context"]
    timings: dict[Row, Timing] = {}
    for entry in report["benchmarks"]:
        if entry.get("error_occurred") or entry.get("aggregate_name") == "median":
            timing = _timing(context["device"], entry)
            timings.setdefault(timing.row, timing)
    return Run(
        context["device"], context["device_name"], context["device_kind"], [*timings.values()]
    )


def _timing(device: str, entry: dict[str, Any]) -> Timing:
    name, sizes, *_ = entry["run_name"].split("/")
    row = Row(name, tuple(map(int, sizes.split("x"))))
    if entry.get("error_occurred"):
        return Timing(device, row, problem=entry["error_message"])
    seconds = entry["real_time"] * {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1}[entry["time_unit"]]
    return Timing(device, row, seconds, bytes_moved=entry["bytes_per_second"] * seconds)
