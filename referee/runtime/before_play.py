"""The phases before a game: joining, teaching the places, the roll call and the warm-up."""

from collections import defaultdict

from referee.announce.phrases import Say, ToSeat, number
from referee.core.house_rules import ClaimBy
from referee.core.inputs import MIDDLE, Sense
from referee.core.setup import FEWEST_PLAYERS, Setup
from referee.core.units import in_ms, ms, seconds
from referee.core.words import names
from referee.errors import RefereeError
from referee.rules import GAMES
from referee.runtime import warm_up
from referee.runtime.kit import Kit, Phase
from referee.runtime.playing import Playing, by_buttons, piles_of

FINDING_THE_MAT_NS = seconds(1.5)
PICKING_UP_NS = seconds(4)
ASK_AGAIN_NS = seconds(8)


def _missing_places(kit: Kit, setup: Setup) -> list[str]:
    piles = piles_of(setup, own=GAMES[setup.game].own_piles).names
    if not kit.works(Sense.CAMERA):
        return []
    return [pile for pile in piles if not kit.view or pile not in kit.view.layout.places]


def get_ready(kit: Kit, setup: Setup) -> Phase:
    """Start the game, or whatever must be learnt before it."""
    game = GAMES[setup.game]
    if _missing_places(kit, setup):
        return Teaching(kit, setup)
    if game.claim_by(setup.rules) is ClaimBy.VOICE:
        if kit.ears and not kit.ears.channels and kit.works(Sense.MICROPHONE):
            return OpeningTheMicrophone(kit, setup)
        if not (kit.ears and kit.ears.is_an_array and kit.works(Sense.MICROPHONE)):
            kit.warn("array", Say.NEEDS_ARRAY)
            playing = Playing.start(kit, by_buttons(setup, game.claims))
            kit.say(Say.NEEDS_ARRAY)
            return playing
        if set(setup.seats) != set(kit.ears.patterns):
            return RollCall(kit, setup)
    playing = Playing.start(kit, setup)
    unseen = (
        kit.view.layout.out_of_view(piles_of(setup, own=game.own_piles).names)
        if kit.view and kit.works(Sense.CAMERA)
        else []
    )
    message = (
        f"The camera misses {names(unseen)}. Move the mat, or raise the camera." if unseen else None
    )
    kit.warn("view", message, *(ToSeat.OUT_OF_VIEW.of(seat) for seat in unseen if seat != MIDDLE))
    return playing


class Lobby(Phase):
    name = "lobby"

    def __init__(self, kit: Kit, *, greet: bool = True) -> None:
        super().__init__(kit)
        kit.lamps.show(kit.seats, kit.now_ns)
        if greet:
            kit.say(self._title, Say.JOIN)

    @property
    def _title(self) -> str:
        return f"Let's play {GAMES[self.kit.memory.last.game].title}."

    def on_press(self, seat: str, at_ns: int, resolution_ns: int) -> None:
        kit = self.kit
        if seat not in kit.seats:
            kit.seats.append(seat)
            kit.lamps.show(kit.seats, kit.now_ns)
            kit.say(ToSeat.JOINS.of(seat), at_once=True)

    def _has_enough_players(self) -> bool:
        if len(self.kit.seats) < FEWEST_PLAYERS:
            self.kit.say(Say.NEED_TWO, at_once=True)
        return len(self.kit.seats) >= FEWEST_PLAYERS

    def on_hold(self, seat: str) -> Phase | None:
        return get_ready(self.kit, self.kit.next_setup()) if self._has_enough_players() else None

    def on_umpire_tap(self) -> None:
        choices, games = self.kit.memory.last, list(GAMES)
        choices.game = games[(games.index(choices.game) + 1) % len(games)]
        self.kit.remember()
        self.kit.say(self._title, at_once=True)

    def on_umpire_double_tap(self) -> Phase | None:
        return WarmUp(self.kit) if self._has_enough_players() else None

    def on_umpire_hold(self) -> Phase:
        self.kit.seats = []
        return Lobby(self.kit)


class Unfinished(Phase):
    name = "unfinished"

    def __init__(self, kit: Kit, game_number: int) -> None:
        super().__init__(kit)
        self.number = game_number
        kit.say(Say.UNFINISHED)

    def on_hold(self, seat: str) -> Phase:
        try:
            return Playing.resume(self.kit, self.number)
        except RefereeError as error:
            self.kit.warn("resume", str(error), Say.CANNOT)
            return Lobby(self.kit)

    def on_umpire_tap(self) -> Phase:
        self.kit.memory.put_away = self.number
        self.kit.remember()
        return Lobby(self.kit)


class _GettingReady(Phase):
    def __init__(self, kit: Kit, setup: Setup) -> None:
        super().__init__(kit)
        self._setup, self._since_ns = setup, kit.now_ns

    def on_umpire_hold(self) -> Phase:
        self.leave()
        return Lobby(self.kit)


class Teaching(_GettingReady):
    """With no mat, one card laid at each place in turn shows the camera where the piles go."""

    name = "teaching"
    _asked_for: str | None = None
    _done_ns: int | None = None

    def on_tick(self) -> Phase | None:
        kit, missing = self.kit, _missing_places(self.kit, self._setup)
        if not missing:
            if self._asked_for and self._done_ns is None:
                self._done_ns = kit.now_ns
                kit.say(Say.PLACES_KNOWN, at_once=True)
            waited = self._done_ns is None or kit.now_ns > self._done_ns + PICKING_UP_NS
            return get_ready(kit, self._setup) if waited else None
        if (
            kit.eyes
            and missing[0] != self._asked_for
            and kit.now_ns > self._since_ns + FINDING_THE_MAT_NS
        ):
            self._asked_for = missing[0]
            kit.eyes.learn(missing[0])
            kit.lamps.show(missing[:1], kit.now_ns)
            kit.say(
                Say.LAY_MIDDLE if missing[0] == MIDDLE else ToSeat.LAY.of(missing[0]), at_once=True
            )
        return None

    def leave(self) -> None:
        if self.kit.eyes:
            self.kit.eyes.learn(None)


class OpeningTheMicrophone(_GettingReady):
    """Until its first sound comes, there is no telling whether it is an array."""

    name = "roll-call"

    def on_tick(self) -> Phase | None:
        phase = get_ready(self.kit, self._setup)
        return None if isinstance(phase, OpeningTheMicrophone) else phase


class RollCall(_GettingReady):
    name = "roll-call"

    def __init__(self, kit: Kit, setup: Setup) -> None:
        super().__init__(kit, setup)
        self._waiting_for = list(setup.seats)
        if kit.ears:
            kit.ears.patterns = {}
        kit.say(Say.ROLL_CALL, at_once=True)
        self._ask()

    def _ask(self) -> None:
        kit, seat = self.kit, self._waiting_for[0]
        self._since_ns = kit.now_ns
        kit.lamps.show([seat], kit.now_ns)
        kit.say(ToSeat.SHOUT.of(seat))
        if kit.ears:
            kit.ears.learn(seat, kit.out.speaker.was_speaking)

    def on_learnt(self, seat: str) -> Phase | None:
        self._waiting_for = [other for other in self._waiting_for if other != seat]
        if not self._waiting_for:
            return get_ready(self.kit, self._setup)
        self._ask()
        return None

    def on_umpire_tap(self) -> Phase:
        return get_ready(self.kit, by_buttons(self._setup, GAMES[self._setup.game].claims))

    def on_tick(self) -> Phase | None:
        if not self.kit.works(Sense.MICROPHONE):
            return get_ready(self.kit, self._setup)
        if (
            self.kit.now_ns > self._since_ns + ASK_AGAIN_NS
            and not self.kit.out.speaker.was_speaking(self.kit.now_ns)
        ):
            self._ask()
        return None


class WarmUp(Phase):
    name = "warm-up"

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self._reactions_ms: dict[str, dict[int, float]] = defaultdict(dict)
        self.round, self._cue_ns, self._next_ns = 0, 0, kit.now_ns + seconds(4.5)
        self.offer: dict[str, int] | None = None
        kit.lamps.show([], kit.now_ns)
        kit.say(Say.WARM_UP, at_once=True)

    def on_press(self, seat: str, at_ns: int, resolution_ns: int) -> None:
        if self.round and seat in self.kit.seats and at_ns > self._cue_ns:
            self._reactions_ms[seat].setdefault(self.round, in_ms(at_ns - self._cue_ns))

    def on_tick(self) -> None:
        kit = self.kit
        if self.offer is not None or kit.now_ns < self._next_ns:
            return
        if self.round == warm_up.ROUNDS:
            self.offer = warm_up.handicaps_ms(
                {seat: [*each.values()] for seat, each in self._reactions_ms.items()}
            )
            given = [
                part
                for seat, each in self.offer.items()
                if each
                for part in (ToSeat.NAME.of(seat), *number(each), Say.MILLISECONDS)
            ]
            kit.say(*given, Say.WARMED_UP)
            return
        self.round, self._cue_ns = self.round + 1, kit.now_ns
        self._next_ns = kit.now_ns + ms(kit.rng.uniform(1700, 3200))
        kit.lamps.show(kit.seats, kit.now_ns, for_ms=700)

    def use(self, handicaps_ms: dict[str, int]) -> Phase:
        choices = self.kit.memory.last
        others = [rule for rule in choices.rules if not rule.startswith("handicap")]
        choices.rules = others + [
            f"handicap {seat} {each}" for seat, each in handicaps_ms.items() if each
        ]
        self.kit.remember()
        return Lobby(self.kit)

    def on_hold(self, seat: str) -> Phase | None:
        return None if self.offer is None else self.use(self.offer)

    def on_umpire_tap(self) -> Phase:
        return Lobby(self.kit) if self.offer is None else self.use({})
