"""All that the judge knows of a game, as a few small parts.

| Part | Knows |
|---|---|
| ``Ledger`` | Who holds how many cards, and what lies face up |
| ``Rota`` | Who is still in, and whose turn it is |
| ``History`` | What was on show in the last few turns |
| ``Count`` | The next call, and how far it is in doubt |
| ``LastCards`` | Who has run out, and when that will be settled |
| ``LooseEnds`` | Where the real cards have yet to catch up with the ledger |
| ``Tally`` | Points, with no camera, and whose first false slap has been forgiven |
| ``Present`` | The clock and the senses: what no undo can turn back |

Anyone may read a part, but only its own methods change it, and a change that touches several is a
method of ``Table``. A test holds everything outside this package to that. The judge changes only
its own copy of a table, so undo is a matter of going back to an earlier one.
"""

from referee.core.table.challenge import Challenge
from referee.core.table.history import Turn
from referee.core.table.ledger import Card
from referee.core.table.loose_ends import PickUp
from referee.core.table.modes import Asking, Over, Paused, Playing, SlapOff
from referee.core.table.whole import Table

__all__ = [
    "Asking", "Card", "Challenge", "Over", "Paused", "PickUp", "Playing", "SlapOff", "Table", "Turn",
]  # fmt: skip
