#!/usr/bin/env python3
"""Tests that every array function has a row in oa-bench, and that the peers have the same rows.

usage: check_rows.py OA_BENCH
"""

import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

from comparison.functions import FUNCTIONS, RANDOM

HEADERS = Path(__file__).resolve().parents[1] / "core/include/omniarray"
# These are about devices, settings, errors, files, and custom kernels (see oa-kernel-bench).
OTHER_HEADERS = {
    *("device", "errors", "output_file", "profile", "settings"),
    *("arguments", "event", "grid_kernel", "language", "native_function", "pattern_kernels"),
    "dynamic",  # the same functions, by name
}
NO_ROW = {
    *("eval", "wait"),  # every row times these
    *("name", "item_size", "is_floating", "view"),  # look-ups with no counterpart
    *("data", "is_read_only", "native_queue", "host_device", "delete_dlpack"),
    "stored_shape",  # a file's header, whatever the array's size
}


def public_functions() -> set[str]:
    """The exported functions, and the public members of exported classes, but for operators."""
    names: set[str] = set()
    for header in HEADERS.glob("*.hpp"):
        if header.stem in OTHER_HEADERS:
            continue
        text = re.sub(r"//.*", "", header.read_text())
        text = re.sub(r"namespace detail \{.*?^\}", "", text, flags=re.S | re.M)
        names.update(re.findall(r"^(?:OA_API |inline |Array )[^(=;{]*?(\w+)\(", text, re.M))
        for members in re.findall(r"class OA_API (.*?)^(?: private:|\};)", text, re.S | re.M):
            names.update(re.findall(r"^  [^ (=][^(=;{]* (\w+)\(", members, re.M))
            names.discard(members.split()[0])
    return names - {"operator"}


class Rows(unittest.TestCase):
    program: str

    def setUp(self) -> None:
        listing = subprocess.check_output(
            [self.program, "--functions", "--benchmark_list_tests"],
            env=os.environ | {"OMNIARRAY_BACKEND": "serial"},
            text=True,
        )
        self.cases = [line.split("/")[:3] for line in listing.splitlines()]
        self.rows = {row for row, _, _ in self.cases}

    def test_the_peers_have_the_same_rows(self) -> None:
        self.assertEqual(self.rows, set(FUNCTIONS))
        self.assertEqual(RANDOM - self.rows, set())

    def test_every_public_function_has_a_row(self) -> None:
        functions = public_functions()
        self.assertLessEqual({"add", "asarray", "fill", "item", "uniform", *NO_ROW}, functions)
        self.assertEqual(functions - NO_ROW - {row.split(".")[0] for row in self.rows}, set())

    def test_every_row_has_both_sizes_once(self) -> None:
        pairs = {(row, dtype) for row, dtype, _ in self.cases}
        expected = [[*pair, size] for pair in pairs for size in ("1000", "1000000")]
        self.assertEqual(sorted(self.cases), sorted(expected))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Rows.program = sys.argv.pop()
    unittest.main()
