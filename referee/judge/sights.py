"""What the camera reports besides flips: pick-ups, turn-overs, take-backs and hidden piles.

Real cards outrank the ledger, so each of these brings the ledger into line with the table. What the
umpire has said outranks the camera.
"""

from dataclasses import replace

from referee.core.facts import Doubt, Question
from referee.core.inputs import MIDDLE, Blocked, Cleared, Flip, InView, Seen, Showing
from referee.core.rulings import PLAY_ON_CHOICE, Choice, Means
from referee.core.table import Card, PickUp
from referee.core.units import ms, seconds
from referee.judge import arms, turns
from referee.judge.doubtful_cards import HANDS_LIFT_NS
from referee.judge.judging import Judging

UNSEEN_FLIP_BLUR_NS = ms(600)
"""About a turn: such a card came at some time since the last one."""
QUICKEST_TURN_NS = ms(500)
"""A pile that is in view again this soon after a card was hidden only by the hand that laid it."""
UNSEEN_SNAP_TAKEN_NS = seconds(6)
"""Time to hear the verdict and gather two or three piles. A later pick-up is something else."""


def _take_back_top_card(judging: Judging, pile: str) -> None:
    table = judging.table
    player = table.ledger.take_back(pile).by
    judging.game.follow_the_top_card(table, judging.rules)
    table.rota.put_back_in([player])
    table.rota.pass_to(player)
    table.count.take_back()
    if judging.game.counted:
        table.count.lose()
    table.history.forget()
    table.note_cardless()


def _on_a_card_from_nowhere(judging: Judging, sight: Showing) -> None:
    """A card lies where the ledger has none. If that seat is due, it was played unseen."""
    table = judging.table
    due = table.next_player
    if sight.pile in table.loose_ends.unchecked:  # Any number may lie beneath it.
        table.ledger.doubt_a_card_on(sight.pile)
    if sight.pile == due:
        turns.on_flip(judging, Flip(sight.at_ns, due, sight.rank, due, UNSEEN_FLIP_BLUR_NS))
        return
    owner = due if sight.pile == MIDDLE else sight.pile
    if table.ledger.doubted and owner and table.stacks[owner] > 1:
        table.ledger.lay(Card(sight.rank, sight.at_ns, owner), sight.pile)
        table.note_what_shows(sight.at_ns)
    if not (judging.game.own_piles and sight.pile == MIDDLE):
        table.ledger.doubt()
    table.loose_ends.set_unaccounted(sight.pile, unaccounted=True)


def _on_showing(judging: Judging, sight: Showing) -> None:
    table, pile = judging.table, judging.table.piles[sight.pile]
    taken_back = table.loose_ends.drop_extras(sight.pile)
    table.loose_ends.set_swept(sight.pile, swept=False)
    if sight.pile in table.loose_ends.pick_ups:
        return
    went = table.loose_ends.seen_to_go.get(sight.pile)
    if went and not pile and sight.at_ns < went.at_ns + HANDS_LIFT_NS:
        table.loose_ends.expect_to_go(sight.pile, went)  # It only seemed to go, under the slaps.
        return
    if not pile and table.ledger.bring_back(sight.pile, sight.rank):
        table.note_what_shows(sight.at_ns)
        return
    if not pile:
        _on_a_card_from_nowhere(judging, sight)
        return
    top, pool = pile[-1], judging.game.own_piles and sight.pile == MIDDLE
    if sight.rank in (top.rank, *top.misread_as) or (taken_back and sight.rank is None):
        return
    # A name that is withdrawn was wrong from the start, so a press that is still to be judged gains too.
    if top.rank is None or (sight.rank is None and not pool):
        table.rename_top(sight.pile, sight.rank)
        judging.game.follow_the_top_card(table, judging.rules)
        if not pool:
            return
        table.ledger.change_top(sight.pile, Card(sight.rank, sight.at_ns, top.by))
    elif (
        not (pool or taken_back)
        and sight.rank
        and [card.rank for card in pile[-2:-1]] == [sight.rank]
    ):
        _take_back_top_card(judging, sight.pile)
    else:
        table.ledger.change_top(sight.pile, replace(top, rank=sight.rank))
        judging.game.follow_the_top_card(table, judging.rules)
    table.note_what_shows(sight.at_ns)


def _on_picked_up(judging: Judging, sight: Cleared, pick_up: PickUp) -> None:
    table, pile = judging.table, sight.pile
    table.history.wait_from(sight.at_ns)
    if not table.piles[pile]:
        return
    # These were played before the pile was picked up, so they went with it.
    if pick_up.target == MIDDLE:
        table.to_pool([pile])
    else:
        table.give([pile], pick_up.target)
        if not judging.game.own_piles:
            table.rota.pass_to(pick_up.target)
    table.loose_ends.stop_expecting(pile)
    table.note_cardless()
    table.history.forget()
    table.note_what_shows(sight.at_ns)


def _on_cleared(judging: Judging, sight: Cleared) -> None:
    table, pile, loose = judging.table, sight.pile, judging.table.loose_ends
    loose.drop_extras(pile)
    won = loose.unseen_snap
    just_won = won if won and sight.at_ns < won.at_ns + UNSEEN_SNAP_TAKEN_NS else None
    if pick_up := loose.note_it_gone(pile) or just_won:
        _on_picked_up(judging, sight, pick_up)
        return
    if pile in loose.unchecked and table.piles[pile]:
        table.lose_a_pile(pile, sight.at_ns)
    if not table.piles[pile] or table.challenge_is_won or table.slap_off:
        return
    matching = any(
        pile in match.piles
        for turn in table.turns[-1:]
        for match in judging.game.matches(turn, judging.rules)
    )
    if pile != MIDDLE and not (matching and (table.stacks[pile] or table.asking)):
        table.turn_over(pile, sight.at_ns)
        table.note_what_shows(sight.at_ns)
        return
    if loose.turn_in_doubt:  # What the players took it for may be a card that was never seen.
        table.ledger.doubt()
    loose.set_swept(pile, swept=True)
    if not (table.asking or table.pause):
        ask_who_picked_up(judging)


def ask_who_picked_up(judging: Judging) -> None:
    piles = tuple(pile for pile in judging.table.piles if pile in judging.table.loose_ends.swept)
    takers = {seat: Choice(Means.TOOK_THEM, seat, piles) for seat in judging.table.seats}
    judging.open_case(takers | PLAY_ON_CHOICE)
    judging.ask(Question(Doubt.WHO_PICKED_UP))


def note_whether_blocked(judging: Judging, sight: Seen) -> None:
    judging.table.senses.set_blocked(sight.pile, blocked=isinstance(sight, Blocked))


def _doubt_a_turn_that_was_hidden(judging: Judging, sight: Seen) -> None:
    table = judging.table
    due_on = table.next_player if judging.game.own_piles else MIDDLE
    in_time_for_a_card = sight.at_ns > table.history.waiting_since_ns + QUICKEST_TURN_NS
    if sight.pile == due_on and due_on in table.senses.blocked and in_time_for_a_card:
        table.loose_ends.set_turn_in_doubt(in_doubt=True)


def on_sight(judging: Judging, sight: Seen) -> None:
    table = judging.table
    if sight.pile not in table.piles:
        return
    _doubt_a_turn_that_was_hidden(judging, sight)
    note_whether_blocked(judging, sight)
    if isinstance(sight, Blocked | InView):
        return
    table.loose_ends.set_unaccounted(sight.pile, unaccounted=False)
    match sight:
        case Flip():
            turns.on_flip(judging, arms.checked(judging, sight))
        case Showing():
            _on_showing(judging, sight)
        case Cleared():
            _on_cleared(judging, sight)
    table.loose_ends.check_off(sight.pile)
