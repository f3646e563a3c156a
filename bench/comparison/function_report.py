"""Lays a contest of functions out as Markdown."""

import statistics
from collections import defaultdict
from collections.abc import Sequence

from .function_contest import LARGE, Case, Contest
from .report import table


def markdown(contest: Contest) -> str:
    """Every row, then a summary for each size, the rows that lose, and what went wrong."""
    sizes = sorted({case.size for case in contest.cases})
    rows: dict[str, dict[int, Case]] = defaultdict(dict)
    for case in contest.cases:
        rows[_label(case)][case.size] = case
    header = [f"{what}, {size}" for size in sizes for what in ("Ours", "Peer", "Ratio")]
    lines = [
        [label, *(cell for size in sizes for cell in _cells(cases.get(size)))]
        for label, cases in rows.items()
    ]
    sections = [
        f"### `{contest.device}` on {contest.hardware}, against {contest.peer}",
        "Times are in microseconds. Ratio: the peer's time over ours.",
        table(["Function", *header], lines),
        *(_summary([case for case in contest.cases if case.size == size]) for size in sizes),
        _losers([case for case in contest.cases if case.size == LARGE]),
        _problems(contest.cases),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _label(case: Case) -> str:
    return f"{case.function} {case.dtype}"


def _cells(case: Case | None) -> list[str]:
    if case is None:
        return ["", "", ""]
    times = [f"{seconds * 1e6:.4g}" if seconds else "" for seconds in (case.ours, case.peers)]
    return [*times, f"{case.ratio:.2f}x" if case.ratio else ""]


def _summary(cases: Sequence[Case]) -> str:
    ratios = [case.ratio for case in cases if case.ratio]
    if not ratios:
        return ""
    return (
        f"At {cases[0].size} elements, {sum(ratio < 1 for ratio in ratios)} of {len(ratios)} rows "
        f"lose. The median ratio is {statistics.median(ratios):.2f}x, and the geometric mean "
        f"{statistics.geometric_mean(ratios):.2f}x."
    )


def _losers(cases: Sequence[Case]) -> str:
    losers = sorted((c for c in cases if c.ratio and c.ratio < 1), key=lambda c: c.ratio or 0)
    if not losers:
        return ""
    lines = [[_label(case), *_cells(case)] for case in losers]
    return table([f"Loses at {cases[0].size}", "Ours", "Peer", "Ratio"], lines)


def _problems(cases: Sequence[Case]) -> str:
    faults = [f"- FAULT in {case.name}: {case.fault}" for case in cases if case.fault]
    gaps = {
        _label(case): f"- The peer cannot do {_label(case)}: {case.peer_failure}"
        for case in cases
        if case.peer_failure
    }
    return "\n".join([*faults, *gaps.values()])
