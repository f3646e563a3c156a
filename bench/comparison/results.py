"""What is measured, and what comes of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

Kind = Literal["cpu", "gpu"]
T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    """A workload at one size. oa-bench decides the sizes."""

    name: str
    sizes: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.name} {' x '.join(map(str, self.sizes))}"


@dataclass(frozen=True)
class Timing:
    """One contender's result on one row."""

    contender: str
    row: Row
    seconds: float | None = None
    """The median for one step, or None if the row failed."""
    form: str = ""
    """The fastest way of writing the workload, where there are several."""
    problem: str = ""
    """Why the row failed, or what is doubtful about its time."""
    bytes_moved: float = 0
    """The least memory traffic of one step. Only oa-bench reports it."""


@dataclass(frozen=True)
class Failure:
    cause: str


def attempt(function: Callable[..., T], *arguments: Any) -> T | Failure:
    """Calls into a peer. Whatever that raises belongs in the report, and must not end the run."""
    try:
        return function(*arguments)
    except Exception as error:  # noqa: BLE001
        return Failure(f"{type(error).__name__}: {error}".splitlines()[0][:200])
