"""Checks a card's turn against what the camera saw of how it came.

On a shared pile the turn order says who played, and the arm that laid the card checks it. People
need not sit at their colours, so arms are believed only after a round in which they all agreed, and
one disagreement must be followed by another such round.
"""

from dataclasses import replace

from referee.core.inputs import Flip
from referee.core.units import ms
from referee.judge import doubtful_cards, turns
from referee.judge.judging import Judging

FEWEST_AGREEMENTS = 3
"""A round of two is too few to rule out chance."""
UNCOVERED_WITHIN_NS = ms(1200)
"""Of a call that had no card. One that turns up so soon, with none lost before it, lay under a hand."""


def _lay_a_missed_card(judging: Judging, flip: Flip, seat: str) -> None:
    since_ns = min(flip.at_ns, judging.table.history.waiting_since_ns)
    half_ns = (flip.at_ns - since_ns) // 2
    pile = seat if judging.game.own_piles else flip.pile
    turns.on_flip(judging, Flip(since_ns + half_ns, pile, None, seat, half_ns))


def checked(judging: Judging, flip: Flip) -> Flip:
    """The flip as the judge should take it. A card that was missed before it is laid first."""
    table = judging.table
    due = table.next_player
    if flip.gap and judging.game.turn_follows_rank:
        # One seat lays several cards running, so its arm cannot show that none was missed.
        table.ledger.doubt_the_depth(flip.pile)
    if due is None or table.slap_off or table.loose_ends.extras:
        return flip
    follows = table.first_with_cards(table.rota.after(due))
    if judging.game.own_piles:
        if flip.seat == follows != due and due in table.senses.blocked:
            _lay_a_missed_card(judging, flip, due)
            table.ledger.doubt_a_card_on(due)  # This card may have been out of turn instead.
        return flip
    if flip.blur_ns > doubtful_cards.UNSEEN_FLIGHT_BLUR_NS:
        if flip.arm != due:
            flip = replace(flip, arm=None)  # A card that was not seen to come accuses nobody.
        call_ns = table.count.unseen_call_ns
        if call_ns is not None and not flip.gap and flip.at_ns < call_ns + UNCOVERED_WITHIN_NS:
            table.count.find_its_card()
    believed = flip.arm in table.seats and table.loose_ends.arms_agreed >= max(
        FEWEST_AGREEMENTS, len(table.seats)
    )
    if flip.arm is not None:
        table.loose_ends.note_an_arm(agreed=flip.arm == due)
    if believed:
        missed = flip.arm == follows != due and (flip.gap or table.count.unseen_call_ns is not None)
        if missed:
            table.count.find_its_card()
            _lay_a_missed_card(judging, flip, due)
        plain = missed or flip.arm == due or doubtful_cards.could_accuse(judging, flip)
        flip = replace(flip, seat=flip.arm, gap=not plain)
    if flip.gap:
        table.ledger.doubt_a_card_on(flip.pile)
        if judging.game.counted and table.count.unseen_call_ns is None:
            table.count.suspect(table.count.rival + 1)
    return flip
