"""Lays timings out as Markdown."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from .ours import Run
from .results import Row, Timing


def markdown(runs: Sequence[Run], peers: Sequence[Timing]) -> str:
    """A table for each device, one with every peer's time, and a list of what went wrong."""
    ours = [timing for run in runs for timing in run.timings]
    copy_rate = _copy_rate(ours, peers)
    sections = [_device_table(run, peers, copy_rate) for run in runs]
    if copy_rate:
        sections.append(
            "Ratio: the fastest peer's time over ours. Share of copy: the row's least memory "
            f"traffic per second, over that of the fastest copy here, {copy_rate / 1e9:.0f} GB/s."
        )
    if peers:
        sections.append(_peer_table(peers))
    sections.append(_problems([*ours, *peers]))
    return "\n\n".join(filter(None, sections)) + "\n"


def python_markdown(run: Run, own: Sequence[Timing], peers: Sequence[Timing]) -> str:
    """The times through the Python package, beside those from C++ and the peers'."""
    lines = []
    for native, timing in zip(run.timings, own, strict=True):
        best = min((p.seconds for p in peers if p.row == timing.row and p.seconds), default=None)
        overhead = ratio = ""
        if timing.seconds and native.seconds:
            overhead = f"{timing.seconds / native.seconds:.2f}"
        if timing.seconds and best:
            ratio = f"{best / timing.seconds:.2f}x"
        lines.append([str(timing.row), _ms(native), _ms(timing), overhead, ratio])
    header = ["Workload", "C++, ms", "Python, ms", "Python over C++", "Ratio to the fastest peer"]
    return f"### `{run.device}` from Python\n\n{table(header, lines)}\n\n{_problems(own)}\n"


def _copy_rate(ours: Sequence[Timing], peers: Sequence[Timing]) -> float | None:
    """Bytes per second of the fastest copy, whoever made it."""
    copies = [timing for timing in (*ours, *peers) if timing.row.name == "copy"]
    times = [timing.seconds for timing in copies if timing.seconds]
    return max(timing.bytes_moved for timing in copies) / min(times) if times else None


def _device_table(run: Run, peers: Sequence[Timing], copy_rate: float | None) -> str:
    lines = []
    for timing in run.timings:
        rivals = [peer for peer in peers if peer.row == timing.row and peer.seconds]
        best = min(rivals, key=lambda peer: peer.seconds or 0, default=None)
        ratio = share = ""
        if timing.seconds and best and best.seconds:
            ratio = f"{best.seconds / timing.seconds:.2f}x"
        if timing.seconds and copy_rate:
            share = f"{timing.bytes_moved / timing.seconds / copy_rate:.0%}"
        name = best.contender + (f" ({best.form})" if best.form else "") if best else ""
        lines.append([str(timing.row), _ms(timing), name, _ms(best), ratio, share])
    header = ["Workload", "Ours, ms", "Fastest peer", "Peer, ms", "Ratio", "Share of copy"]
    return f"### `{run.device}` on {run.hardware}\n\n{table(header, lines)}"


def _peer_table(peers: Sequence[Timing]) -> str:
    names = list(dict.fromkeys(timing.contender for timing in peers))
    by_row: dict[Row, dict[str, Timing]] = defaultdict(dict)
    for timing in peers:
        by_row[timing.row][timing.contender] = timing
    lines = [[str(row), *(_ms(cells.get(name)) for name in names)] for row, cells in by_row.items()]
    return f"### Peers, ms\n\n{table(['Workload', *names], lines)}"


def _problems(timings: Iterable[Timing]) -> str:
    rows: dict[tuple[str, str], list[str]] = defaultdict(list)
    for timing in timings:
        if timing.problem:
            rows[timing.contender, timing.problem].append(timing.row.name)
    return "\n".join(f"- {who} on {', '.join(names)}: {why}" for (who, why), names in rows.items())


def _ms(timing: Timing | None) -> str:
    if timing is None:
        return ""
    return "failed" if timing.seconds is None else f"{timing.seconds * 1000:.4g}"


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rule = ["---"] * len(header)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *lines))
