"""Finds the folders that a wheel carries inside the package and a checkout keeps beside it."""

from pathlib import Path

from referee.errors import RefereeError


def shipped(name: str) -> Path:
    """The path of a shipped file, such as ``models/reader.onnx``."""
    package = Path(__file__).resolve().parent
    for root in (package, package.parent):
        if (root / name).exists():
            return root / name
    raise RefereeError(f"{name} is missing from this installation. Install snap-referee again.")
