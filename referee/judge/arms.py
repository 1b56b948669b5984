"""Checks a card's turn against what the camera saw of how it came.

On a shared pile the turn order says who played, and the arm that laid the card checks it. People
need not sit at their colours, so arms are believed only after a round in which they all agreed, and
one disagreement must be followed by another such round.
"""

from dataclasses import replace

from referee.core.inputs import Flip
from referee.judge import turns
from referee.judge.sitting import Sitting

FEWEST_AGREEMENTS = 3


def _lay_a_missed_card(sitting: Sitting, flip: Flip, seat: str) -> None:
    since_ns = min(flip.at_ns, sitting.table.waiting_since_ns)
    half_ns = (flip.at_ns - since_ns) // 2
    pile = seat if sitting.game.own_piles else flip.pile
    turns.on_flip(sitting, Flip(since_ns + half_ns, pile, None, seat, half_ns))


def checked(sitting: Sitting, flip: Flip) -> Flip:
    """The flip as the judge should take it. A card that was missed before it is laid first."""
    table = sitting.table
    due = table.first_with_cards(table.due)
    if due is None or table.slap_off or table.extras:
        return flip
    follows = table.first_with_cards(table.after(due))
    if sitting.game.own_piles:
        if flip.seat == follows != due and due in table.blocked:
            _lay_a_missed_card(sitting, flip, due)
        return flip
    believed = flip.arm in table.seats and table.arms_agreed >= max(
        FEWEST_AGREEMENTS, len(table.seats)
    )
    if flip.arm is not None:
        table.arms_agreed = table.arms_agreed + 1 if flip.arm == due else 0
    if believed:
        if flip.arm == follows != due and (flip.gap or table.unseen_call_ns is not None):
            table.rival_count -= table.unseen_call_ns is not None
            table.unseen_call_ns = None
            _lay_a_missed_card(sitting, flip, due)
        return replace(flip, seat=flip.arm, gap=False)
    if flip.gap:
        table.counts_doubted = True
        table.rival_count += sitting.game.counted and table.unseen_call_ns is None
    return flip
