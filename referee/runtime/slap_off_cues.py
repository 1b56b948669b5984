"""Lights a slap-off's lamps at a moment that nobody can foresee, and again after a pause."""

from random import Random

from referee.core.inputs import Cue
from referee.core.units import ms
from referee.runtime.announcer import Announcer
from referee.runtime.live_game import LiveGame
from referee.runtime.ports import Clock


class SlapOffCues:
    def __init__(self, game: LiveGame, clock: Clock, announcer: Announcer, rng: Random) -> None:
        self._game, self._clock, self._announcer, self._rng = game, clock, announcer, rng
        self._cue_ns: int | None = None
        self._cued: tuple[int, int] | None = None

    def cue_if_due(self) -> Cue | None:
        table, rules, now_ns = self._game.table, self._game.state.setup.rules, self._clock.now_ns
        if table.slap_off is None or table.pause:
            self._cue_ns = None
        elif (this_one := (table.slap_off.opened_ns, table.clock.restarts)) != self._cued:
            wait_ms = self._rng.uniform(rules.cue_soonest_ms, rules.cue_latest_ms)
            self._cued, self._cue_ns = this_one, now_ns + ms(wait_ms)
        elif self._cue_ns is not None and now_ns >= self._cue_ns:
            self._cue_ns = None
            self._announcer.light(table.slap_off.seats, rules.slap_off_ms)
            return Cue(now_ns)
        return None
