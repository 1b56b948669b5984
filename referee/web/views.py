"""The box's state, and saved games, as the page wants them."""

from statistics import median

from referee.core.cards import Kind, Picture
from referee.core.facts import RACE_OUTCOMES, Outcome
from referee.core.house_rules import ClaimBy
from referee.core.inputs import MIDDLE, Sense
from referee.core.table import Card
from referee.core.units import NS_PER_S, in_ms
from referee.core.words import ANIMALS, SEAT_COLOURS
from referee.home.pins import pin_in_words
from referee.journal.format import Heading, Json
from referee.journal.records import Standing, name_of
from referee.journal.replay import standing as still_standing
from referee.journal.store import Summary
from referee.judge import subjects
from referee.judge.corrections import just_ruled_on
from referee.rules import GAMES
from referee.runtime.box import Box
from referee.runtime.live_game import LiveGame
from referee.web.party_views import party_view
from referee.wording.grammar import Names
from referee.wording.house_rules import in_words
from referee.wording.sentences import meaning
from referee.wording.verdicts import Verdict

PLOTTED_REACTIONS = 200
NO_CAMERA = (
    "I have no camera, so you say what matches, and I keep the order and the score. "
    "Plug one in, or choose a camera or None on the Set-up page."
)


def verdict_view(verdict: Verdict) -> Json:
    keys = ("outcome", "reason", "player", "seats", "winners", "margin_ms", "choices", "topic")
    return {key: getattr(verdict, key) for key in keys} | {"id": str(verdict.at_ns)}


def _card_view(number: int, pile: str, rank: Kind | None, at_ns: int) -> Json:
    return {"pile": pile, "rank": rank, "picture": f"/api/games/{number}/pictures/{at_ns}.jpg"}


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
        "is_a_race": bool(evidence.presses_ns or evidence.slap_off),
        "by_hands": evidence.by_hands,
        "replay": None
        if evidence.case_ns is None or verdict.outcome is Outcome.ORDER
        else {
            "path": f"games/{number}/replays/{evidence.case_ns}",
            "ms": in_ms(evidence.case_ns - zero_ns),
        },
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
        "cards": [_card_view(number, card.pile, card.rank, card.at_ns) for card in evidence.cards],
    }


def _answers(verdicts: list[Verdict]) -> list[tuple[Verdict, Verdict]]:
    """Each question that was answered, with the verdict that the answer led to."""
    asked: dict[int | None, Verdict] = {}
    pairs = []
    for verdict in verdicts:
        case_ns = verdict.evidence.case_ns
        question = asked.pop(case_ns, None)
        if question and verdict.replaces:
            pairs.append((question, verdict))
        if case_ns and verdict.outcome is Outcome.UNSURE:
            asked[case_ns] = verdict
    return pairs


def races_view(number: int, heading: Heading, verdicts: list[Verdict]) -> list[Json]:
    """A question is ``folded`` if its answer is listed too, and tells of the same race."""
    stands = set(map(id, still_standing(verdicts)))
    races = {
        id(verdict): race_view(number, heading, verdict)
        | {"stands": id(verdict) in stands, "asked": None, "answer": None, "folded": False}
        for verdict in verdicts
        if verdict.outcome in RACE_OUTCOMES
    }
    for question, answer in _answers(verdicts):
        asking, answering = races[id(question)], races.get(id(answer))
        asking["answer"] = answer.reason
        if answering and answering["is_a_race"] == asking["is_a_race"]:
            asking["folded"], answering["asked"] = True, question.reason
    return list(races.values())


def _top(cards: tuple[Card, ...]) -> str | None:
    return (cards[-1].rank or "?") if cards else None


def _corrections_view(live: LiveGame) -> Json:
    """What the umpire can correct, and how to name it when they do."""
    cases, table, names = live.state.cases, live.table, Names(live.heading.names)
    case, race = cases[-1] if cases else None, just_ruled_on(cases, table)
    tops = {
        pile: cards[-1] for pile, cards in (race.at_close if race else table).piles.items() if cards
    }
    of_the_case = (
        verdict
        for verdict in still_standing(live.verdicts)
        if case and verdict.evidence.case_ns == case.evidence.case_ns
    )
    return {
        "about": {
            "verdict": subjects.the_verdict(cases),
            "cards": subjects.the_cards(cases, table),
        },
        "overrule": {answer: meaning(choice, names) for answer, choice in case.choices.items()}
        if case
        else {},
        "overrules": next((verdict.reason for verdict in of_the_case), None),
        "can_undo": bool(case),
        "correctable": []
        if table.senses.blind or any(isinstance(top.rank, Picture) for top in tops.values())
        else list(tops),
        "tops": [
            _card_view(live.number, pile, card.rank, card.at_ns) for pile, card in tops.items()
        ],
        "pack": sum(live.state.setup.dealt.values()),
        "face_up": table.ledger.total - table.ledger.astray - sum(table.stacks.values()),
    }


def _game_view(live: LiveGame, now_ns: int) -> Json:
    state, table = live.state, live.table
    rules, setup, clock = state.setup.rules, state.setup, table.clock
    words, aloud = state.game.words(setup, None), state.game.counted and not rules.silent
    races = [each for each in still_standing(live.verdicts) if each.evidence.presses_ns]
    latest = live.verdicts[-1] if live.verdicts else None
    running_ns = table.now_ns if table.over else now_ns + live.shift_ns
    clock_ns = table.pause.since_ns if table.pause else running_ns
    on_offer = [latest] if latest and latest.outcome is Outcome.CLOCK_OFFER else []
    in_force = in_words(
        state.game, rules, Names(live.heading.names), sees=not table.by_buttons_alone
    )
    return _corrections_view(live) | {
        "number": live.number,
        "title": state.game.title,
        "counted": rules.size_is_known or not table.ledger.doubted,
        "counts_in_doubt": table.ledger.doubted,
        "last_collects": state.game.last_collects,
        "own_piles": state.game.own_piles,
        "seats": [
            {
                "seat": seat,
                "name": name_of(live.heading, seat),
                "cards": table.held(seat),
                "points": table.tally.points[seat] if table.by_buttons_alone else None,
                "little": seat in rules.little,
                "stack": table.stacks[seat],
                "top": _top(table.piles[seat]),
                "out": seat not in table.seats,
                "animal": animal if (animal := setup.animals[seat]) in words else None,
                "handicap_ms": dict(rules.handicap_ms).get(seat, 0),
            }
            for seat in setup.seats
        ],
        "due": table.rota.due if state.game.counted else table.next_player,
        "middle": table.ledger.middle,
        "middle_top": _top(table.piles[MIDDLE]),
        "call": table.count.due(-1).word if aloud and table.count.made else None,
        "next_call": table.count.due().word if aloud else None,
        "seconds_left": None
        if clock.time_up_ns is None
        else max(0, (clock.time_up_ns - clock_ns) / NS_PER_S),
        "paused": table.pause is not None,
        "over": table.over,
        "blind": table.senses.blind,
        "quiet": not table.slap_off and bool(table.turns and table.turns[-1].seat),
        "latest": latest and verdict_view(latest),
        "news": [verdict_view(verdict) for verdict in live.news or on_offer],
        "question": live.question and verdict_view(live.question),
        "race": race_view(live.number, live.heading, races[-1]) if races else None,
        "name": state.game.name,
        "by_rank": state.game.needs_ranks or not rules.pack_name,
        "by_hands": rules.claim is ClaimBy.HANDS and not table.senses.blind,
        "rules": list(in_force.values()),
    }


def _warnings(box: Box) -> list[str]:
    """A camera that was looked for and never found is worth a word. One that is switched off is not."""
    trouble = box.senses.trouble
    never_found = box.senses.eyes and Sense.CAMERA in trouble and not box.has_had(Sense.CAMERA)
    return [
        *([NO_CAMERA] if never_found else []),
        *(why for sense, why in trouble.items() if box.has_had(sense)),
        *box.announcer.warnings.values(),
    ]


def box_view(box: Box) -> Json:
    phase = box.phase
    return {
        "phase": phase.name,
        "prompt": box.announcer.prompt,
        "simulated": box.storage.simulated,
        "recording": box.senses.recorder is not None,
        "joined": box.joined.seats,
        "lit": sorted(box.announcer.lit),
        "warnings": _warnings(box),
        "more_ranks": phase.has_more_ranks,
        "handicaps": phase.handicaps_on_offer,
        "next_game": GAMES[box.storage.memory.last.game].title,
        "dealer": next(reversed(box.joined.in_turn[1:]), None),
        "party": party_view(box),
        "menu": box.menu is not None,
        "phone_waiting": box.waiting_phone is not None,
        "game": phase.game and _game_view(phase.game, box.clock.now_ns),
    }


def choices_view(box: Box) -> Json:
    memory = box.storage.memory
    return {
        "games": [
            {
                "name": g.name,
                "title": g.title,
                "settings": g.settings,
                "claims": g.ways_to_claim,
                "needs_ranks": g.needs_ranks,
            }
            for g in GAMES.values()
        ],
        "seats": SEAT_COLOURS,
        "animals": ANIMALS,
        "packs": box.storage.packs.shelf.names(),
        "joined": box.joined.seats,
        "names": memory.names,
        "last": memory.last.model_dump(),
        "saved": {name: choices.model_dump() for name, choices in memory.saved_rules.items()},
    }


def senses_view(box: Box) -> Json:
    layout = box.senses.layout
    return {
        "health": {
            sense: box.senses.trouble.get(sense) or box.announcer.warnings.get(sense)
            for sense in Sense
        },
        "voice": {"talk": box.storage.talk, "volume": box.storage.volume},
        "frame_px": layout and layout.size_px,
        "on_mat": bool(layout and layout.on_mat),
        "places": {pile: at.round().tolist() for pile, at in layout.places.items()}
        if layout
        else {},
        "faults": [fault.value for fault in box.senses.view.faults] if box.senses.view else [],
        "level_db": box.senses.listening.level_db if box.senses.ears else None,
        "channels": box.senses.listening.channels,
        "buttons": [
            {"button": name, "pin": pin_in_words(bcm), "presses": box.presses.get(name, 0)}
            for name, bcm in box.storage.settings.button_pins.items()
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


def standing_view(standing: Standing) -> Json:
    times_ms = standing.reactions_ms
    return {
        "name": standing.name,
        "seat": standing.seat,
        "games": standing.games,
        "wins": standing.wins,
        "false_snaps": standing.false_snaps,
        "fastest_ms": min(times_ms, default=None),
        "typical_ms": median(times_ms) if times_ms else None,
        "reactions_ms": times_ms[-PLOTTED_REACTIONS:],
    }
