"""A referee for Snap and Irish Snap.

The names listed here are the whole public Python interface. Every submodule is internal.
"""

from referee.core.facts import Outcome
from referee.errors import RefereeError
from referee.notation import script as _script
from referee.wording.verdicts import Verdict

__all__ = ["Outcome", "RefereeError", "Verdict", "judge_script"]


def judge_script(text: str) -> list[Verdict]:
    """Rule on a game that is written down. A mistake in it raises ``RefereeError``."""
    return _script.judge_script(_script.parse_script(text))
