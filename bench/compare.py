#!/usr/bin/env python3
"""Times oa-bench and its peers side by side, and prints a Markdown table."""

import argparse
import os
import sys
from pathlib import Path

from comparison import function_contest, function_report, ours, report, runner
from comparison.libraries import LIBRARIES
from comparison.workloads import WORKLOADS

QUICK_ROWS = ["axpy", "sum", "sq_dist", "kmeans_narrow", "kmeans_medium"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--oa-bench",
        type=Path,
        default=Path(__file__).resolve().parents[1] / "build/release/bin/oa-bench",
        metavar="PATH",
    )
    parser.add_argument(
        "--backends",
        nargs="+",
        default=[None],
        metavar="SPEC",
        help="values for OMNIARRAY_BACKEND, such as: cuda opencl:gpu (default: the default device)",
    )
    rows = parser.add_mutually_exclusive_group()
    rows.add_argument(
        "--rows", nargs="+", choices=list(WORKLOADS), metavar="ROW", help="from: %(choices)s"
    )
    rows.add_argument(
        "--quick", dest="rows", action="store_const", const=QUICK_ROWS, help=" ".join(QUICK_ROWS)
    )
    rows.add_argument(
        "--functions",
        nargs="?",
        const=".",
        metavar="REGEX",
        help="compare single functions with NumPy or CuPy: all, or those that match, as in "
        "'^(sin|cos)/float32/1000000/'",
    )
    parser.add_argument(
        "--peers",
        nargs="*",
        choices=list(LIBRARIES),
        metavar="PEER",
        help="from: %(choices)s (default: those that run on the device)",
    )
    parser.add_argument(
        "--python", action="store_true", help="also time the rows through the omniarray package"
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=120,
        metavar="SECONDS",
        help="the most that one peer may spend on one row (default: %(default)s)",
    )
    return parser.parse_args()


def compare_functions(arguments: argparse.Namespace) -> bool:
    """Gives whether anything failed."""
    failed = False
    for backend in arguments.backends:
        try:
            contest = function_contest.run(arguments.oa_bench, backend, arguments.functions)
        except (ours.BenchError, ImportError) as error:
            print(f"{backend or 'default device'}: {error}", file=sys.stderr)
            failed = True
            continue
        print(function_report.markdown(contest), flush=True)
        failed = failed or any(case.fault for case in contest.cases)
    return failed


def compare_workloads(arguments: argparse.Namespace) -> bool:
    """Gives whether anything of ours failed."""
    names = ["copy", *(arguments.rows or WORKLOADS)]
    runs: list[ours.Run] = []
    failed = False
    for backend in arguments.backends:
        try:
            runs.append(ours.Program(arguments.oa_bench, backend).workloads(names))
        except ours.BenchError as error:
            print(f"{backend or 'default device'}: {error}", file=sys.stderr)
            failed = True

    # Sizes and peers depend only on the kind of device, so its backends share one run of the peers.
    for kind in dict.fromkeys(run.kind for run in runs):
        of_kind = [run for run in runs if run.kind == kind]
        peers = arguments.peers
        if peers is None:
            peers = [name for name, library in LIBRARIES.items() if kind in library.kinds]
        rows = [timing.row for timing in of_kind[0].timings]
        timings = runner.time_peers(peers, kind, rows, arguments.timeout)
        print(report.markdown(of_kind, timings), flush=True)
        for run in of_kind if arguments.python else []:
            os.environ["OMNIARRAY_BACKEND"] = run.device
            own = runner.time_peers(["omniarray"], kind, rows, arguments.timeout)
            print(report.python_markdown(run, own, timings), flush=True)
    return failed or any(timing.seconds is None for run in runs for timing in run.timings)


def main() -> int:
    arguments = parse_arguments()
    return int((compare_functions if arguments.functions else compare_workloads)(arguments))


if __name__ == "__main__":
    sys.exit(main())
