"""Measures the referee on this machine, against simulated tables and labelled folders."""

Figures = dict[str, float | int | None]


def percentile(values: list[float], share: float) -> float | None:
    return (
        round(sorted(values)[min(len(values) - 1, int(share * len(values)))], 3) if values else None
    )
