"""A whole simulated game put straight to the judge, with no pixels or sound."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from referee.core.inputs import Cue, Input
from referee.core.setup import Setup
from referee.core.units import ms, seconds
from referee.judge.step import State, begin, run_until, step
from referee.sim.players import Players
from referee.sim.score import Score
from referee.sim.stages import Reported
from referee.wording.verdicts import Verdict, written

TICK_NS = ms(200)


@dataclass
class QuickGame:
    state: State
    score: Score
    inputs: list[Input] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)


def play_quickly(
    setup: Setup,
    seed: int,
    *,
    unreadable: float = 0,
    unheard: float = 0,
    longest_s: float = 900,
    typical_ms: Mapping[str, float] | None = None,
) -> QuickGame:
    rng, state = Random(seed), begin(setup)
    stage = Reported(rng, own_piles=state.game.own_piles, unreadable=unreadable, unheard=unheard)
    players = Players(setup, stage, lambda: game.state.table, rng, 0)
    players.typical_ms |= typical_ms or {}
    game, cued_ns = QuickGame(state, players.score), None
    for now_ns in range(TICK_NS, seconds(longest_s), TICK_NS):
        players.advance(now_ns)
        table = game.state.table
        slap_off = table.slap_off
        opened_ns = max(slap_off.opened_ns, table.clock.restarted_ns) if slap_off else 0
        if slap_off and opened_ns != cued_ns and now_ns > opened_ns + seconds(1.5):
            cued_ns = opened_ns
            stage.add(Cue(now_ns))
            players.see_lamps(frozenset(slap_off.seats), now_ns)
        rulings = []
        for item in stage.until(now_ns):
            game.inputs.append(item)
            game.state, more = step(game.state, item)
            rulings += more
        game.state, more = run_until(game.state, now_ns)
        for verdict in map(written, rulings + more):
            game.verdicts.append(verdict)
            players.hear(verdict, now_ns)
        if players.done:
            break
    return game
