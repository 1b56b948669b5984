"""Every time is integer nanoseconds on one clock; these convert to it."""

NS_PER_MS = 1_000_000
NS_PER_S = 1_000_000_000
FRAME_NS = NS_PER_S // 30
"""Between the pictures of an ordinary camera."""


def ms(milliseconds: float) -> int:
    return round(milliseconds * NS_PER_MS)


def seconds(count: float) -> int:
    return round(count * NS_PER_S)


def in_ms(span_ns: int) -> float:
    return round(span_ns / NS_PER_MS, 3)
