"""The one kind of error that is shown to a person instead of a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class RefereeError(Exception):
    """Something that the user can mend. The message names the cause and the mend."""


class FieldError(RefereeError):
    """A mistake in one field of a form."""

    def __init__(self, field: str, label: str, message: str) -> None:
        super().__init__(f"{label}: {message}")
        self.field = field


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The mend for a word that is not one of the choices."""
    known = list(choices)
    if close := get_close_matches(word.lower(), known, n=1, cutoff=0.7):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(known)}."
