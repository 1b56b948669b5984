"""A replay's description, version 1. Its frames lie side by side in a JPEG of the same name."""

from typing import Literal

from pydantic import BaseModel


class Outline(BaseModel):
    seat: str | None
    points: list[tuple[int, int]]


class Replay(BaseModel):
    version: Literal[1] = 1
    frame_px: tuple[int, int]
    columns: int
    times_ns: list[int]
    """Of each frame, on the journal's clock."""
    arms: list[list[Outline]] = []
    """In each frame."""
