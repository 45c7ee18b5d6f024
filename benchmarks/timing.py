"""Timing and printing, shared by the benchmarks."""

import statistics
import time
from collections.abc import Callable


def median_seconds(act: Callable[[int], object], repeats: int) -> float:
    """`act` gets the repeat's number, so that it can use a value that no cache has seen."""
    times = []
    for repeat in range(repeats):
        start = time.perf_counter()
        act(repeat)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def report(what: str, ours: float, peer: float | None = None, more: str = "") -> None:
    against = f"peer {1000 * peer:8.0f} ms {peer / ours:6.1f}×" if peer else ""
    print(f"{what:<46}{1000 * ours:9.1f} ms  {against}  {more}".rstrip(), flush=True)
