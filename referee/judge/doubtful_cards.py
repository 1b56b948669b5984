"""How far a reported card can be trusted. The camera may have missed one, or found an old one again."""

from referee.core.inputs import MIDDLE, Flip
from referee.core.table import Table
from referee.core.units import ms, seconds
from referee.judge.judging import Judging

HANDS_LIFT_NS, VERDICT_HEARD_NS = seconds(1.5), ms(500)
SHIFTED_BY_SLAPS = 3
"""Cards, from the top."""
UNSEEN_FLIGHT_BLUR_NS = ms(180)
"""The camera times a card better than this if it saw it come."""


def _was_seen_to_come(table: Table, flip: Flip) -> bool:
    """Hands that shift a card as they lift can look like a flight. If it was unread, it then comes twice."""
    # A shared pile is spread, so more cards show.
    depth = SHIFTED_BY_SLAPS if flip.pile == MIDDLE else 1
    on_an_unread_card = any(card.rank is None for card in table.piles[flip.pile][-depth:])
    return flip.blur_ns <= UNSEEN_FLIGHT_BLUR_NS and (flip.arm is not None or not on_an_unread_card)


def leaves_the_turn_in_doubt(table: Table, flip: Flip, seat: str) -> bool:
    """Only a card that was seen to come, and from a known seat, shows whose turn is next."""
    from_a_known_seat = seat in (flip.seat, flip.arm)
    return not _was_seen_to_come(table, flip) or (
        table.loose_ends.turn_in_doubt and not from_a_known_seat
    )


def may_be_an_unread_card_again(table: Table, flip: Flip) -> bool:
    from_nowhere = not (flip.seat or flip.arm) and flip.blur_ns > UNSEEN_FLIGHT_BLUR_NS
    return from_nowhere and any(card.rank is None for card in table.piles[flip.pile][-2:])


def could_accuse(judging: Judging, flip: Flip) -> bool:
    """Whether a card that seems to be out of turn certainly is.

    One that was not seen to come may be an old card found again. And the turn is in doubt after such
    a card, or if the pile that was due one has been hidden.
    """
    table = judging.table
    seen_to_come = flip.rank is not None and _was_seen_to_come(table, flip)
    hidden = table.loose_ends.turn_in_doubt or table.next_player in table.senses.blocked
    return not judging.setup.watched or (seen_to_come and not (hidden or flip.gap))


def was_under_the_slaps(table: Table, flip: Flip) -> bool:
    """A card that turns up as the hands lift belongs to the race, and is not playing on.

    They can drag the top card as if it flew, so one of its kind needs an arm to show that it was laid.
    So does one that comes before anybody could have heard the verdict.
    """
    verdict_ns = table.history.verdict_ns
    if verdict_ns is None or flip.at_ns >= verdict_ns + HANDS_LIFT_NS:
        return False
    like_the_top = [card.rank for card in table.piles[flip.pile][-1:]] == [flip.rank]
    to_be_taken = flip.pile in table.loose_ends.pick_ups and flip.blur_ns > 0
    too_soon = to_be_taken and flip.at_ns < verdict_ns + VERDICT_HEARD_NS
    by_nobody = not (flip.seat or flip.arm)
    return (by_nobody and (like_the_top or too_soon)) or not _was_seen_to_come(table, flip)


def played_into_the_race(judging: Judging, flip: Flip) -> str | None:
    """Who laid a card that was under the slaps. If it may be one that was counted, its call must be heard."""
    table = judging.table
    still_lies_there = MIDDLE in table.loose_ends.pick_ups or table.asking
    if flip.seat or not (still_lies_there and judging.cases):
        return None
    at_close = judging.cases[-1].at_close
    # Only its suit tells an old card from a new one, when gathering brings it up from further down.
    from_depth = 0 if judging.rules.has_twins else -SHIFTED_BY_SLAPS
    counted = {card.rank for card in at_close.piles[MIDDLE][from_depth:]}
    unlike_them = None not in counted and (flip.rank not in counted or flip.other_suit)
    is_new = flip.rank is not None and (unlike_them or judging.cases[-1].next_call_heard)
    is_the_first = at_close.history.turn_number == table.history.turn_number
    seat = at_close.next_player
    could_have = seat in table.seats and table.stacks[seat] and flip.arm in (None, seat)
    return seat if is_new and is_the_first and could_have else None
