"""Runs oa-bench and reads its reports."""

import json
import math
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from .libraries import Array
from .results import Failure, Kind, Row, Timing


class BenchError(Exception):
    """oa-bench gave no report."""


@dataclass(frozen=True)
class Run:
    """The timings of one device."""

    device: str
    hardware: str
    kind: Kind
    timings: list[Timing]


@dataclass(frozen=True)
class Result:
    """What one call of a function gave: arrays, or else a number."""

    name: str
    arrays: list[Array]
    number: float
    error: str


@dataclass(frozen=True)
class Program:
    """oa-bench on a backend, or on the default device."""

    path: Path
    backend: str | None

    def workloads(self, names: Sequence[str]) -> Run:
        report = self.report(f"--benchmark_filter=^({'|'.join(names)})/")
        context = report["context"]
        timings = [_timing(context["device"], entry) for entry in _outcomes(report)]
        return Run(context["device"], context["device_name"], context["device_kind"], timings)

    def function_cases(self, pattern: str) -> list[list[str]]:
        """The function, type and size of each case that matches."""
        listing = self._output(
            "--functions", f"--benchmark_filter={pattern}", "--benchmark_list_tests"
        )
        return [line.split("/")[:3] for line in listing.decode().splitlines()]

    def function_times(self, pattern: str) -> dict[str, float | Failure]:
        return {
            entry["run_name"].removesuffix("/real_time"): (
                Failure(entry["error_message"]) if entry.get("error_occurred") else _seconds(entry)
            )
            for entry in _outcomes(self.report("--functions", f"--benchmark_filter={pattern}"))
        }

    def results(self, names: Sequence[str]) -> Iterator[Result]:
        """Those of the named cases of functions in turn."""
        with self._start("--results") as (process, requests, answers):
            with requests:
                requests.write("\n".join(names).encode())
            while line := answers.readline():
                header = json.loads(line)
                arrays = [_read(answers, **array) for array in header.get("arrays", [])]
                yield Result(header["name"], arrays, header.get("number"), header.get("error", ""))
        if process.returncode != 0:
            raise BenchError(f"oa-bench ended with status {process.returncode}")

    def report(self, *arguments: str) -> Any:
        try:
            return json.loads(self._output("--benchmark_format=json", *arguments))
        except json.JSONDecodeError as error:
            raise BenchError("oa-bench ended before its report did") from error

    def _output(self, *arguments: str) -> bytes:
        with self._start(*arguments) as (process, _, answers):
            output = answers.read()
        if not output:
            raise BenchError(f"oa-bench ended with status {process.returncode} and no report")
        return output

    @contextmanager
    def _start(
        self, *arguments: str
    ) -> Iterator[tuple[subprocess.Popen[bytes], IO[bytes], IO[bytes]]]:
        environment = os.environ | ({"OMNIARRAY_BACKEND": self.backend} if self.backend else {})
        pipe = subprocess.PIPE
        try:
            process = subprocess.Popen(
                [self.path, *arguments], env=environment, stdin=pipe, stdout=pipe, pipesize=2**20
            )
        except OSError as error:
            raise BenchError(
                f"{error}: build oa-bench, or give its path with --oa-bench"
            ) from error
        with process:
            assert process.stdin and process.stdout
            yield process, process.stdin, process.stdout


def _read(stream: IO[bytes], dtype: str, shape: list[int]) -> Array:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    data = stream.read(size)
    if len(data) != size:
        raise BenchError("oa-bench ended in the middle of a result")
    return np.frombuffer(data, dtype).reshape(shape)


def _outcomes(report: Any) -> list[dict[str, Any]]:
    """For each benchmark, its first error or its median."""
    outcomes: dict[str, dict[str, Any]] = {}
    for entry in report["benchmarks"]:
        if entry.get("error_occurred") or entry.get("aggregate_name") == "median":
            outcomes.setdefault(entry["run_name"], entry)
    return list(outcomes.values())


def _seconds(entry: dict[str, Any]) -> float:
    unit = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1}[entry["time_unit"]]
    return float(entry["real_time"]) * unit


def _timing(device: str, entry: dict[str, Any]) -> Timing:
    name, sizes, *_ = entry["run_name"].split("/")
    row = Row(name, tuple(map(int, sizes.split("x"))))
    if entry.get("error_occurred"):
        return Timing(device, row, problem=entry["error_message"])
    seconds = _seconds(entry)
    return Timing(device, row, seconds, bytes_moved=entry["bytes_per_second"] * seconds)
