"""The one place where phases are made, entered and left."""

from random import Random

from referee.core.house_rules import ClaimBy
from referee.core.inputs import MIDDLE, Input, Sense
from referee.core.setup import Setup
from referee.core.words import SEAT_COLOURS
from referee.errors import RefereeError
from referee.runtime.announcer import Announcer
from referee.runtime.buttons import Debouncer
from referee.runtime.card_packs import PackLearner
from referee.runtime.commentary import Commentary
from referee.runtime.host import Host
from referee.runtime.joined import Joined
from referee.runtime.live_game import LiveGame
from referee.runtime.phases.between_games import CheckIn, Podium
from referee.runtime.phases.dealing import Dealing
from referee.runtime.phases.getting_ready import (
    LearningThePlaces,
    OpeningTheMicrophone,
    ReachingIn,
    RollCall,
)
from referee.runtime.phases.lesson import Lesson
from referee.runtime.phases.lobby import Lobby, Unfinished
from referee.runtime.phases.phase import (
    CarryOn,
    GetReady,
    Offer,
    Phase,
    Request,
    Start,
    TeachAPack,
    ToLesson,
    ToLobby,
    ToTheParty,
    ToWarmUp,
)
from referee.runtime.phases.playing import Playing
from referee.runtime.phases.warm_up import WarmUp
from referee.runtime.ports import Clock
from referee.runtime.senses import Senses
from referee.runtime.setups import by_buttons, piles_of, voices_claim
from referee.runtime.storage import Storage
from referee.runtime.table_talk import TableTalk
from referee.wording.grammar import named, names
from referee.wording.phrases import Say, ToSeat


class Phases:
    def __init__(
        self,
        clock: Clock,
        announcer: Announcer,
        storage: Storage,
        senses: Senses,
        buttons: Debouncer,
        joined: Joined,
    ) -> None:
        self._clock, self._announcer, self._storage = clock, announcer, storage
        self._senses, self._buttons, self._joined = senses, buttons, joined
        self.current, self.host = Phase(), Host(clock, announcer, storage)
        self.rng = Random()
        self._commentary = Commentary(Random(0))
        self.gives_cues = True
        """False when a recording supplies the slap-off cues."""

    def close(self) -> None:
        """A game that is under way will be offered again."""
        self._switch_to(Phase())

    def go(self, request: Request) -> None:
        """A game that is under way is given up."""
        game = self.current.game
        if game and not game.table.over:
            self._storage.give_up(game.number)
        self._announcer.warn("mistake", None)
        match request:
            case ToLobby():
                self._switch_to(Lobby(self._clock, self._announcer, self._joined, self._storage))
            case ToWarmUp():
                seats = self._joined.seats
                self._switch_to(
                    WarmUp(seats, self._clock, self._announcer, self._storage, self.rng)
                )
            case ToLesson():
                # Newcomers may ask before they have joined.
                setup = self._joined.next_setup(() if self._joined.seats[1:] else SEAT_COLOURS[:2])
                self._switch_to(Lesson(setup, self._clock, self._announcer, self._senses))
            case TeachAPack():
                self._teach_a_pack(request)
            case ToTheParty() if self.host.party.up:
                self._switch_to(CheckIn(self.host, self._clock, self._announcer, self._senses))
            case ToTheParty() if self.host.party.played:
                self._switch_to(Podium(self.host, self._announcer))
            case ToTheParty():
                if self.host.saved and self.host.saved.stage == "podium":  # Nothing was played.
                    self.host.close()
                self.go(ToLobby())
            case Offer():
                self._switch_to(Unfinished(request.game_number, self._announcer, self._storage))
            case CarryOn():
                self._carry_on(request.game_number)
            case GetReady():
                self._get_ready(request.setup)
            case Start():
                self._play(self._storage.new_game(request.setup), [])

    def _switch_to(self, phase: Phase) -> None:
        old, self.current = self.current, phase
        try:
            old.leave()
        finally:
            phase.enter()

    def _play(self, game: LiveGame, first: list[Input]) -> None:
        uses = (self._clock, self._announcer, self._senses, self._buttons, self._joined)
        self._joined.at_a_party = bool(self._storage.party_names)
        talk = TableTalk(game, self._announcer, self._storage, self._commentary)
        learner = PackLearner(game, self._storage.packs, self._senses.eyes)
        self._switch_to(
            Playing(game, first, talk, learner, *uses, self.rng if self.gives_cues else None)
        )

    def _teach_a_pack(self, request: TeachAPack) -> None:
        uses = (self._clock, self._announcer, self._senses)
        if not (self._senses.eyes and self._senses.works(Sense.CAMERA)):
            raise RefereeError(
                "Teaching a pack needs the camera. Plug it in, or use 'referee learn'."
            )
        if self._senses.places_to_learn([MIDDLE]):
            self._switch_to(LearningThePlaces([MIDDLE], request, *uses))
        else:
            self._switch_to(Dealing(request, self._storage, *uses[1:]))

    def _carry_on(self, number: int) -> None:
        try:
            game, first = self._storage.resumed_game(number, self._clock.now_ns)
            self._play(game, first)
        except RefereeError as error:
            self.go(ToLobby())
            self._announcer.warn("mistake", str(error), Say.CANNOT)

    def _get_ready(self, setup: Setup) -> None:
        senses, announcer, listening = self._senses, self._announcer, self._senses.listening
        uses = (setup, self._clock, announcer, senses)
        by_voice = voices_claim(setup)
        by_hands = setup.rules.claim is ClaimBy.HANDS
        can_hear = senses.ears is not None and senses.works(Sense.MICROPHONE)
        if jammed := [seat for seat in self._buttons.jammed if seat in setup.seats]:
            self._refuse_for_a_stuck_button(jammed[0])
        elif not setup.rules.camera:
            self._play(self._storage.new_game(by_buttons(setup)), [])
        elif senses.places_to_learn(piles_of(setup).names):
            self._switch_to(LearningThePlaces(piles_of(setup).names, GetReady(setup), *uses[1:]))
        elif by_hands and senses.places_to_learn(setup.seats):
            self._switch_to(ReachingIn(*uses))
        elif by_voice and can_hear and not listening.channels:
            self._switch_to(OpeningTheMicrophone(*uses))
        elif (
            by_voice and can_hear and listening.is_an_array and set(setup.seats) != listening.seats
        ):
            self._switch_to(RollCall(*uses))
        else:
            needs_an_array = by_voice and not (can_hear and listening.is_an_array)
            self._play(self._storage.new_game(by_buttons(setup) if needs_an_array else setup), [])
            announcer.warn("array", None)
            if needs_an_array:
                announcer.warn("array", Say.NEEDS_ARRAY, Say.NEEDS_ARRAY)
            if by_hands and not senses.works(Sense.CAMERA):
                announcer.say(Say.NEEDS_CAMERA)
            self._warn_of_places_out_of_view(setup)

    def _refuse_for_a_stuck_button(self, seat: str) -> None:
        self._switch_to(Lobby(self._clock, self._announcer, self._joined, self._storage))
        self._announcer.say(ToSeat.STUCK.of(seat), at_once=True)
        self._announcer.warn(
            "mistake", f"{named(seat)}'s button is stuck. Free it, or start without that seat."
        )

    def _warn_of_places_out_of_view(self, setup: Setup) -> None:
        layout = self._senses.layout if self._senses.works(Sense.CAMERA) else None
        unseen = layout.out_of_view(piles_of(setup).names) if layout else []
        message = f"The camera misses {names(unseen)}. Move the mat, or raise the camera."
        phrases = (ToSeat.OUT_OF_VIEW.of(seat) for seat in unseen if seat != MIDDLE)
        self._announcer.warn("view", message if unseen else None, *phrases)
