"""What the camera reports besides flips: pick-ups, turn-overs, take-backs and hidden piles."""

from dataclasses import replace

from referee.core.inputs import MIDDLE, Blocked, Cleared, Flip, InView, Seen, Showing
from referee.core.table import Card, PickUp
from referee.core.units import ms, seconds
from referee.core.verdicts import PLAY_ON
from referee.core.words import named
from referee.judge import arms, turns
from referee.judge.sitting import Act, Choice, Sitting

UNSEEN_FLIP_BLUR_NS = ms(600)
UNSEEN_SNAP_TAKEN_NS = seconds(6)


def _without_extras(sitting: Sitting, pile: str) -> bool:
    """Forget the cards that had to be taken back from a pile, and say whether there were any."""
    table = sitting.table
    extras, table.extras = table.extras, tuple(flip for flip in table.extras if flip.pile != pile)
    return extras != table.extras


def _take_back_top_card(sitting: Sitting, pile: str) -> None:
    table = sitting.table
    *under, top = table.piles[pile]
    table.piles[pile] = tuple(under)
    table.stacks[top.by] += 1
    table.due, table.calls_made = top.by, max(0, table.calls_made - 1)
    table.count_lost = sitting.game.counted
    table.turns = ()
    table.note_cardless()


def _on_a_card_from_nowhere(sitting: Sitting, sight: Showing) -> None:
    """A card lies where the ledger has none. If that seat is due, it was played unseen."""
    table = sitting.table
    due = table.first_with_cards(table.due)
    if sight.pile == due:
        turns.on_flip(sitting, Flip(sight.at_ns, due, sight.rank, due, UNSEEN_FLIP_BLUR_NS))
        return
    owner = due if sight.pile == MIDDLE else sight.pile
    if table.counts_doubted and owner and table.stacks[owner] > 1:
        table.stacks[owner] -= 1
        table.piles[sight.pile] = (Card(sight.rank, sight.at_ns, owner),)
        turns.note_what_shows(sitting, sight.at_ns)
    table.unaccounted |= {sight.pile}


def _on_showing(sitting: Sitting, sight: Showing) -> None:
    table, pile = sitting.table, sitting.table.piles[sight.pile]
    taken_back = _without_extras(sitting, sight.pile)
    table.swept -= {sight.pile}
    if sight.pile in table.pick_ups or (pile and pile[-1].rank is sight.rank):
        return
    pool = sitting.game.own_piles and sight.pile == MIDDLE
    if not pile:
        _on_a_card_from_nowhere(sitting, sight)
    elif pile[-1].rank is None and not pool:
        table.rename_top(sight.pile, sight.rank)
    elif not (taken_back and sight.rank is None):
        if (
            not pool
            and sight.rank
            and len(pile) > 1
            and pile[-2].rank is sight.rank
            and not taken_back
        ):
            _take_back_top_card(sitting, sight.pile)
        elif pile[-1].rank is None:
            table.rename_top(sight.pile, sight.rank)
            table.piles[sight.pile] = (*pile[:-1], Card(sight.rank, sight.at_ns, pile[-1].by))
        else:
            table.piles[sight.pile] = (*pile[:-1], replace(pile[-1], rank=sight.rank))
        turns.note_what_shows(sitting, sight.at_ns)


def _won_unseen(sitting: Sitting, sight: Cleared) -> PickUp | None:
    won = sitting.table.unseen_snap
    return won if won and sight.at_ns < won.at_ns + UNSEEN_SNAP_TAKEN_NS else None


def _on_cleared(sitting: Sitting, sight: Cleared) -> None:
    table, pile = sitting.table, sight.pile
    _without_extras(sitting, pile)
    if pick_up := table.pick_ups.pop(pile, None) or _won_unseen(sitting, sight):
        table.waiting_since_ns = max(table.waiting_since_ns, sight.at_ns)
        if table.piles[pile]:  # Played before the pile was picked up, so it went with it.
            if pick_up.target == MIDDLE:
                table.to_pool([pile])
            else:
                table.give([pile], pick_up.target)
                table.due = table.due if sitting.game.own_piles else pick_up.target
            table.pick_ups.pop(pile, None)
            table.note_cardless()
            table.turns = ()
            turns.note_what_shows(sitting, sight.at_ns)
        return
    if not table.piles[pile] or table.award or table.slap_off:
        return
    matching = any(
        pile in match.piles
        for turn in table.turns[-1:]
        for match in sitting.game.matches(turn, sitting.rules)
    )
    if pile != MIDDLE and not (matching and (table.stacks[pile] or table.asking)):
        table.turn_over(pile, sight.at_ns)
        turns.note_what_shows(sitting, sight.at_ns)
        return
    table.swept |= {pile}
    if not table.asking:
        takers = {
            seat: Choice(f"{named(seat)} did", Act.TAKE, seat, (pile,)) for seat in table.seats
        }
        sitting.open_case(takers | {PLAY_ON: Choice("Play on", Act.NOTHING)})
        sitting.ask("who-took", "Who picked up those cards?")


def on_sight(sitting: Sitting, sight: Seen) -> None:
    table = sitting.table
    if sight.pile not in table.piles:
        return
    table.blocked -= {sight.pile}
    if not isinstance(sight, Blocked | InView):
        table.unaccounted -= {sight.pile}
    match sight:
        case Flip():
            turns.on_flip(sitting, arms.checked(sitting, sight))
        case Showing():
            _on_showing(sitting, sight)
        case Cleared():
            _on_cleared(sitting, sight)
        case Blocked():
            table.blocked |= {sight.pile}
