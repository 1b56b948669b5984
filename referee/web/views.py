"""The box's state, and saved games, as the page wants them."""

from statistics import median

from referee.core.inputs import MIDDLE, Sense
from referee.core.table import Card
from referee.core.units import NS_PER_S, in_ms
from referee.core.verdicts import RACE_OUTCOMES, Verdict
from referee.core.words import ANIMALS, SEAT_COLOURS
from referee.home.pins import pin_in_words
from referee.journal.format import Heading, Json
from referee.journal.records import Standing, name_of
from referee.journal.store import Summary
from referee.rules import GAMES
from referee.runtime.before_play import WarmUp
from referee.runtime.box import Box
from referee.runtime.playing import Playing

PLOTTED_REACTIONS = 200


def verdict_view(verdict: Verdict) -> Json:
    keys = ("outcome", "reason", "player", "seats", "winners", "margin_ms", "choices", "topic")
    return {key: getattr(verdict, key) for key in keys} | {"id": str(verdict.at_ns)}


def race_view(number: int, heading: Heading, verdict: Verdict) -> Json:
    """Times are in milliseconds from the reveal, or from the first press if there was none."""
    evidence, handicaps_ms = verdict.evidence, dict(heading.setup.rules.handicap_ms)
    zero_ns = (
        evidence.reveal_ns
        if evidence.reveal_ns is not None
        else min(evidence.presses_ns.values(), default=0)
    )
    seats = [
        *verdict.order,
        *(seat for seat in (verdict.player, *verdict.seats) if seat and seat not in verdict.order),
    ]
    return verdict_view(verdict) | {
        "zero": "first press"
        if evidence.reveal_ns is None
        else "lamps"
        if evidence.slap_off
        else "card shows",
        "call": evidence.call and evidence.call.word,
        "call_ms": None if evidence.call_ns is None else in_ms(evidence.call_ns - zero_ns),
        "presses": [
            {
                "seat": seat,
                "name": name_of(heading, seat),
                "ms": in_ms(evidence.presses_ns[seat] - zero_ns)
                if seat in evidence.presses_ns
                else None,
                "handicap_ms": handicaps_ms.get(seat, 0),
            }
            for seat in dict.fromkeys(seats)
        ],
        "cards": [
            {
                "pile": card.pile,
                "rank": card.rank,
                "picture": f"/api/games/{number}/pictures/{card.at_ns}.jpg",
            }
            for card in evidence.cards
        ],
    }


def _top(cards: tuple[Card, ...]) -> str | None:
    return (cards[-1].rank or "?") if cards else None


def _game_view(playing: Playing, now_ns: int) -> Json:
    live, state = playing.live, playing.live.state
    table, rules, setup = state.table, state.setup.rules, state.setup
    count, words = rules.pack.count, state.game.words(setup, None)
    race = next(
        (verdict for verdict in reversed(live.verdicts) if verdict.outcome in RACE_OUTCOMES), None
    )
    clock_ns = (
        table.paused_ns
        if table.paused_ns is not None
        else table.now_ns
        if table.over
        else now_ns + live.shift_ns
    )
    case = state.cases[-1] if state.cases else None
    return {
        "number": live.number,
        "title": state.game.title,
        "own_piles": state.game.own_piles,
        "seats": [
            {
                "seat": seat,
                "name": name_of(live.heading, seat),
                "cards": table.held(seat),
                "stack": table.stacks[seat],
                "top": _top(table.piles[seat]),
                "out": seat not in table.seats,
                "animal": animal if (animal := setup.animals[seat]) in words else None,
                "handicap_ms": dict(rules.handicap_ms).get(seat, 0),
            }
            for seat in setup.seats
        ],
        "due": table.due if state.game.counted else table.first_with_cards(table.due),
        "middle": table.middle,
        "middle_top": _top(table.piles[MIDDLE]),
        "call": count[(table.calls_made - 1) % len(count)].word
        if state.game.counted and table.calls_made and not rules.silent
        else None,
        "seconds_left": None
        if table.time_up_ns is None
        else max(0, (table.time_up_ns - clock_ns) / NS_PER_S),
        "paused": playing.paused,
        "over": table.over,
        "blind": table.blind,
        "quiet": not table.slap_off and bool(table.turns and table.turns[-1].seat),
        "latest": verdict_view(live.verdicts[-1]) if live.verdicts else None,
        "question": playing.question and verdict_view(playing.question),
        "race": race and race_view(live.number, live.heading, race),
        "overrule": {answer: choice.meaning for answer, choice in case.choices.items()}
        if case
        else {},
        "can_undo": bool(case),
        "correctable": [
            pile
            for pile, cards in (
                case.at_close
                if case and case.race and case.at_close.turn_number == table.turn_number
                else table
            ).piles.items()
            if cards
        ],
    }


def box_view(box: Box) -> Json:
    kit, phase = box.kit, box.phase
    return {
        "phase": phase.name,
        "prompt": kit.prompt,
        "simulated": kit.simulated,
        "recording": kit.recorder is not None,
        "joined": kit.seats,
        "lit": sorted(box.lit),
        "warnings": [*kit.trouble.values(), *kit.warnings.values()],
        "handicaps": phase.offer if isinstance(phase, WarmUp) else None,
        "game": _game_view(phase, kit.now_ns) if isinstance(phase, Playing) else None,
    }


def choices_view(box: Box) -> Json:
    memory = box.kit.memory
    return {
        "games": [
            {"name": g.name, "title": g.title, "settings": g.settings, "claims": g.claims}
            for g in GAMES.values()
        ],
        "seats": SEAT_COLOURS,
        "animals": ANIMALS,
        "joined": box.kit.seats,
        "names": memory.names,
        "last": memory.last.model_dump(),
        "saved": {name: choices.model_dump() for name, choices in memory.saved_rules.items()},
    }


def senses_view(box: Box) -> Json:
    kit = box.kit
    layout = kit.view.layout if kit.view else None
    return {
        "health": {sense: kit.trouble.get(sense) or kit.warnings.get(sense) for sense in Sense},
        "frame_px": layout and layout.size_px,
        "on_mat": bool(layout and layout.on_mat),
        "places": {pile: at.round().tolist() for pile, at in layout.places.items()}
        if layout
        else {},
        "faults": [fault.value for fault in kit.view.faults] if kit.view else [],
        "level_db": kit.ears.level_db if kit.ears else None,
        "channels": kit.ears.channels if kit.ears else 0,
        "buttons": [
            {"button": name, "pin": pin_in_words(bcm), "presses": box.tested.get(name, 0)}
            for name, bcm in kit.settings.button_pins.items()
        ],
    }


def summary_view(summary: Summary) -> Json:
    heading = summary.heading
    return {
        "number": summary.number,
        "title": GAMES[heading.setup.game].title,
        "started": heading.started,
        "players": [name_of(heading, seat) for seat in heading.setup.seats],
        "winners": None
        if summary.winners is None
        else [name_of(heading, seat) for seat in summary.winners],
    }


def standing_view(name: str, standing: Standing) -> Json:
    times_ms = standing.reactions_ms
    return {
        "name": name,
        "seat": standing.seat,
        "games": standing.games,
        "wins": standing.wins,
        "false_snaps": standing.false_snaps,
        "fastest_ms": min(times_ms, default=None),
        "typical_ms": median(times_ms) if times_ms else None,
        "reactions_ms": times_ms[-PLOTTED_REACTIONS:],
    }
