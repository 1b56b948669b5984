"""What must hold in every game, whatever the players do."""

import re
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.core import inputs
from referee.core.cards import Rank
from referee.core.facts import RACE_OUTCOMES
from referee.core.house_rules import ClaimBy
from referee.core.inputs import MIDDLE, Call, Flip, Press, Progress, Sense
from referee.core.setup import Setup
from referee.core.units import ms, seconds
from referee.core.words import CALLS, SEAT_COLOURS
from referee.journal.format import Heading
from referee.journal.replay import open_journal, rejudge, ruling_of
from referee.judge.step import begin, run_until, step
from referee.notation.house_rules import house_rules
from referee.rules import GAMES
from referee.runtime.live_game import LiveGame
from referee.sim.quick_game import play_quickly
from referee.wording import speech
from referee.wording.every_phrase import every_phrase
from referee.wording.verdicts import written

every_game = pytest.mark.parametrize("game", GAMES)
seeds = given(st.integers(0, 10**6))
PHRASES = set(every_phrase())
RANKS = (Rank.ACE, Rank.TWO, Rank.THREE, Rank.JACK)
HOUSE_RULES = {
    "irish": [
        "ending play-to-end",
        "ending one-more-snap",
        "strict on",
        "reverse 2",
        "sandwich on",
        "restart next",
    ],
    "snap": ["claim voice", "claim button-and-voice", "strict-calls on"],
    "menagerie": ["claim voice"],
}


def a_bare_hand(rng, at_ns, seat, seats):
    if rng.random() < 0.2:
        return inputs.Dart(at_ns, seat)
    on, under, away = (
        tuple(each for each in seats if each != seat and rng.random() < 0.2) for _ in range(3)
    )
    whose, resolution_ns = rng.choices((seat, ""), (9, 1))[0], ms(rng.choice((27, 103)))
    return inputs.Slap(at_ns, whose, resolution_ns, on, under, rng.random() < 0.8, away)


def chaos(game, seed, *, corrections=True, watched=None, faults=False):
    """A short pack, and everything that can happen in any order."""
    rng = Random(seed)
    seats = SEAT_COLOURS[: rng.randint(2, 4)]
    rules = [
        rule
        for rule in [*HOUSE_RULES.get(game, []), "clock 20", "handicap red 200"]
        if rng.random() < 0.25
    ]
    watched = rng.random() < 0.5 if watched is None else watched
    by_hands = watched and not GAMES[game].own_piles and rng.random() < 0.5
    rules += ["claim hands"] * by_hands
    setup = Setup(
        game, seats, house_rules(rules, seats), tuple(rng.randint(1, 9) for _ in seats), watched
    )
    at_ns, items, turn = 0, [], 0
    for _ in range(70):
        at_ns += rng.randint(1, ms(rng.choice((3, 200, 600, 1500))))
        seat, rank = rng.choice(seats), rng.choice((*RANKS * 4, None))
        player = seats[turn % len(seats)] if GAMES[game].own_piles else None
        pile = rng.choice((seat, MIDDLE)) if player else MIDDLE
        plays = [
            Flip(
                at_ns,
                player or MIDDLE,
                rank,
                player,
                0,
                seats[turn % len(seats)],
                rng.random() < 0.05 and corrections,
            ),
            a_bare_hand(rng, at_ns, seat, seats) if by_hands else Press(at_ns, seat),
            Call(at_ns, rng.choice((*CALLS[:4], "snap", "cat")), rng.choice((seat, None))),
        ]
        others = [
            inputs.Cue(at_ns),
            inputs.Cleared(at_ns, pile),
            inputs.Showing(at_ns, pile, rank),
            inputs.Blocked(at_ns, pile),
            inputs.InView(at_ns, pile),
            rng.choice((inputs.Held, inputs.Released))(at_ns, seat),
        ]
        if corrections:
            others += [
                inputs.Undo(at_ns),
                inputs.Answer(at_ns, rng.choice(("yes", "no", "play-on", seat))),
                inputs.Flinch(at_ns, seat),
                inputs.CorrectCard(at_ns, pile, rng.choice(RANKS)),
                inputs.Pause(at_ns),
                *[inputs.Resume(at_ns)] * 3,
                inputs.Leave(at_ns, seat),
            ]
        if faults:
            sense = rng.choice(list(Sense))
            others += [
                inputs.SenseLost(at_ns, sense),
                *[inputs.SenseBack(at_ns, sense)] * 2,
                inputs.Stuck(at_ns, seat),
                inputs.Leave(at_ns, seat),
                rng.choice((inputs.PowerCut, inputs.JudgeFailed))(at_ns),
                *[inputs.Resume(at_ns)] * 3,
            ]
        items.append(
            rng.choice(others) if rng.random() < 0.25 else rng.choices(plays, (3, 3, 1))[0]
        )
        turn += isinstance(items[-1], Flip)
    return setup, items


def judged(setup, items, until_ns=None):
    state = begin(setup)
    for item in items:
        state, _ = step(state, item)
    state, rulings = run_until(state, until_ns or items[-1].at_ns + seconds(10))
    return state, [*map(written, rulings)]


def as_they_might_arrive(items, rng):
    """Each sense reports in its own order, late by its own changing amount."""
    arrivals = []
    for sense in Sense:
        arrived_ns = 0
        for item in (item for item in items if item.source is sense):
            arrived_ns = max(arrived_ns, item.at_ns + ms(rng.uniform(0, 900)))
            arrivals += [(arrived_ns, item), (arrived_ns, Progress(item.at_ns, sense))]
    ends = [Progress(items[-1].at_ns + seconds(10), sense) for sense in Sense]
    return [item for _, item in sorted(arrivals, key=lambda arrival: arrival[0])] + ends


@every_game
@seeds
def test_cards_are_conserved_and_a_seat_that_is_out_has_none(game, seed):
    setup, items = chaos(game, seed, faults=True)
    state = begin(setup)
    for item in items:
        state, _ = run_until(step(state, item)[0], item.at_ns)
        table = state.table
        assert table.ledger.total == sum(setup.stacks)
        assert min(*table.stacks.values(), table.ledger.astray) >= 0
        assert [seat for seat in setup.seats if seat not in table.seats and table.held(seat)] == []


def _a_sensible_next_input(state, now_ns, rng):
    """What a table that wants to finish would do: one seat wins every race that it can."""
    table, game = state.table, state.game
    if table.pause:
        return [inputs.Resume(now_ns)]
    if table.asking:
        offered = state.cases[-1].choices
        richest = sorted(table.seats, key=table.held)[-1]
        return [
            inputs.Answer(
                now_ns, next(each for each in ("yes", richest, "play-on") if each in offered)
            )
        ]
    if table.slap_off:
        return [inputs.Cue(now_ns)]
    seats = sorted(table.seats, key=table.held, reverse=not game.last_collects)
    cleared = [inputs.Cleared(now_ns, pile) for pile in table.loose_ends.pick_ups]
    if (seat := table.next_player) is None:
        return cleared
    flip = Flip(
        now_ns + 1, seat if game.own_piles else MIDDLE, rng.choice((Rank.JACK, Rank.TWO)), seat
    )
    shown = run_until(step(state, flip)[0], flip.at_ns)[0].table.turns[-1:]
    match = next((match for turn in shown for match in game.matches(turn, state.setup.rules)), None)
    if match is None:
        return [*cleared, flip]
    word = game.words(state.setup, match)[-1]
    press = inputs.Slap if state.setup.rules.claim is ClaimBy.HANDS else Press
    presses = [press(now_ns + ms(300 + 30 * place), each) for place, each in enumerate(seats)]
    return [*cleared, flip, *presses, Call(now_ns + ms(300), word, seats[0])]


@every_game
@settings(max_examples=20)
@seeds
def test_whatever_has_happened_the_game_can_still_end(game, seed):
    setup, items = chaos(game, seed, faults=True)
    state, now_ns, rng = begin(setup), items[-1].at_ns + 1, Random(seed)
    back = [inputs.SenseBack(now_ns, sense) for sense in Sense]
    for item in (*items, *back, *(inputs.Released(now_ns, seat) for seat in setup.seats)):
        state, _ = run_until(step(state, item)[0], item.at_ns)
    for _ in range(400):
        if state.table.over:
            break
        for item in _a_sensible_next_input(state, now_ns + 1, rng):
            state, _ = step(state, item)
        now_ns += seconds(2.6)
        state, _ = run_until(state, now_ns)
    assert state.table.over


@every_game
@seeds
def test_every_ruling_is_a_sentence_that_a_person_would_say(game, seed):
    setup, items = chaos(game, seed, faults=True)
    state, odd = (
        begin(setup),
        r"nobody(?! to pay)|\b0 cards|\b1 cards|None|[{}]|  | ,|,,|from (.+?) to \1[ .,]",
    )
    for item in items:
        state, rulings = step(state, item)
        state, more = run_until(state, item.at_ns)
        for ruling in rulings + more:
            verdict, spoken = written(ruling), speech.announcement(ruling)
            assert re.fullmatch(r"[A-Z].*[.?]", verdict.reason)
            assert not re.search(odd, " | ".join([verdict.reason, *verdict.choices.values()]))
            assert set(spoken) <= PHRASES
            assert "the middle. to the middle." not in " ".join(spoken)


@every_game
@seeds
def test_verdicts_do_not_depend_on_the_order_of_arrival(game, seed):
    setup, items = chaos(game, seed)
    state, verdicts = begin(setup), []
    for item in as_they_might_arrive(items, Random(seed)):
        state, more = step(state, item)
        verdicts += map(written, more)
    assert verdicts == judged(setup, items)[1]


@every_game
@seeds
def test_no_seat_is_favoured_by_its_name(game, seed):
    setup, items = chaos(game, seed)
    setup = replace(setup, rules=replace(setup.rules, handicap_ms=(), animal=()))
    other = dict(zip(setup.seats, ("zed", "mid", "alpha", "beta"), strict=False))

    def new_name(value):
        return tuple(map(new_name, value)) if isinstance(value, tuple) else other.get(value, value)

    def renamed(item):
        fields = {key: new_name(value) for key, value in vars(item).items() if key != "word"}
        return replace(item, **fields)

    ours, theirs = (
        judged(setup, items)[1],
        judged(replace(setup, seats=tuple(other.values())), [*map(renamed, items)])[1],
    )
    assert [(v.outcome, other.get(v.player), [*v.cards.values()]) for v in ours] == [
        (v.outcome, v.player, [*v.cards.values()]) for v in theirs
    ]


@every_game
@pytest.mark.parametrize("gap_ms", [0, 30])
def test_no_seat_is_favoured_by_its_place(game, gap_ms):
    seats, own = SEAT_COLOURS[:4], GAMES[game].own_piles
    flips = [
        Flip(seconds(n + 1), seat if own else MIDDLE, Rank.JACK, seat)
        for n, seat in enumerate(seats[:2])
    ]
    for shift in range(4):
        order = seats[shift:] + seats[:shift]
        presses = [
            Press(seconds(2.3) + ms(gap_ms * place), seat) for place, seat in enumerate(order)
        ]
        verdict = judged(Setup(game, seats), [*flips, *presses, Call(seconds(2.5), "cat")])[1][0]
        assert verdict.player == (order[-GAMES[game].last_collects] if gap_ms else None)


@every_game
@seeds
def test_an_unknown_card_never_costs_anyone(game, seed):
    """With a card hidden, every verdict is the true one, until one is unsure or someone is spared."""
    setup, items = chaos(game, seed, corrections=False, watched=False)
    items = [
        replace(i, rank=i.rank or Rank.NINE) if isinstance(i, Flip) else i
        for i in items
        if isinstance(i, Flip | Press | inputs.Cue)
    ]
    rng = Random(seed)
    hidden = [
        replace(item, rank=None) if isinstance(item, Flip) and rng.random() < 0.2 else item
        for item in items
    ]
    true, doubted = (
        [v for v in judged(setup, each)[1] if v.outcome in {*RACE_OUTCOMES, "takes"}]
        for each in (items, hidden)
    )
    for truth, verdict in zip(true, doubted, strict=False):
        spared = (
            truth.outcome == "false-snap"
            and truth.player != truth.order[0]
            and truth.player not in verdict.order
        )
        spared |= (
            truth.outcome == "false-snap"
            and truth.player != truth.order[0]
            and truth.at_ns != verdict.at_ns
        )
        if (
            spared
            or "unsure" in (verdict.outcome, truth.outcome)
            or (truth.outcome == "takes" and verdict.at_ns != truth.at_ns)
        ):
            break
        assert (verdict.outcome, verdict.player) == (truth.outcome, truth.player)


@every_game
@settings(max_examples=8)
@seeds
def test_undo_restores_the_table(game, seed):
    played = play_quickly(Setup(game, SEAT_COLOURS[: 2 + seed % 7]), seed, longest_s=70)
    races = [
        verdict
        for verdict in played.verdicts
        if verdict.outcome in ("snap", "false-snap")
        and not verdict.evidence.slap_off
        and not verdict.replaces
    ]
    for race in races[:3]:
        first_ns, setup = min(race.evidence.presses_ns.values()), played.state.setup
        before = judged(
            setup, [item for item in played.inputs if item.at_ns < first_ns], first_ns - 1
        )[0].table
        undo = inputs.Undo(race.at_ns + ms(200))
        after = judged(
            setup,
            [*(item for item in played.inputs if item.at_ns < undo.at_ns), undo],
            undo.at_ns + ms(160),
        )[0].table
        assert [
            after.stacks,
            after.piles,
            after.rota.due,
            after.seats,
            after.count.made,
            after.over,
        ] == [
            before.stacks,
            before.piles,
            before.rota.due,
            before.seats,
            before.count.made,
            False,
        ]


@every_game
@pytest.mark.parametrize("seed", range(4))
def test_replay_equals_live_play(game, seed, home):
    setup, items = chaos(game, seed)
    live = LiveGame.new(home.games, 1, Heading(setup, "today", "boot"), pytest.fail)
    announced = [
        live.written(ruling)
        for item in as_they_might_arrive(items, Random(seed))
        for ruling in live.feed(item)
    ]
    saved = open_journal(home.games.journal(1))
    assert announced
    assert saved.verdicts == announced
    assert [*map(ruling_of, rejudge(saved)[1])] == [*map(ruling_of, announced)]


@every_game
def test_with_unread_cards_and_unheard_calls_no_verdict_is_wrong(game):
    scores = [
        play_quickly(
            Setup(game, SEAT_COLOURS[: 2 + seed], watched=True),
            seed,
            unreadable=0.02,
            unheard=0.2,
            longest_s=300,
        ).score
        for seed in range(7)
    ]
    assert [mistake for score in scores for mistake in score.mistakes] == []
    assert sum(score.agreed for score in scores) > 15
