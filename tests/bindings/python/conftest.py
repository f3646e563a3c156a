import subprocess
import sys
import textwrap

import hypothesis
import pytest

import omniarray as oa

# A backend that compiles every program can afford few examples.
COMPILES = oa.default_device().backend in ("opencl", "cuda")
hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=2 if COMPILES else 25,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture
def run_python():
    """Runs a program in a process of its own."""

    def run(source):
        command = [sys.executable, "-B", "-c", textwrap.dedent(source)]
        return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)

    return run
