"""Measures the referee on this machine, against simulated tables and labelled folders."""

import os
from pathlib import Path

Figures = dict[str, float | int | None]


def percentile(values: list[float], share: float) -> float | None:
    return (
        round(sorted(values)[min(len(values) - 1, int(share * len(values)))], 3) if values else None
    )


def resident_mb() -> int:
    return (
        int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 2**20
    )
