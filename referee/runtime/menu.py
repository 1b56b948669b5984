"""The spoken menu: all that the page can do and a table needs, from the buttons alone.

Three taps on the umpire button open it, and pause any game. Each further tap reads the next choice. A
player holds their own button to take it, which also says whom it is about.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from referee.core import inputs
from referee.core.cards import PICTURES
from referee.core.house_rules import ClaimBy, HouseRules
from referee.core.inputs import Sense
from referee.core.units import seconds
from referee.core.words import SEAT_COLOURS
from referee.home.remembered import Choices
from referee.home.settings import Talk
from referee.rules import GAMES
from referee.runtime.announcer import Announcer
from referee.runtime.phases.phase import Phase, Request, TeachAPack, ToLesson, ToLobby
from referee.runtime.ports import Clock
from referee.runtime.senses import Senses
from referee.runtime.storage import Storage
from referee.wording.briefing import rules_in_force
from referee.wording.menus import Item
from referee.wording.phrases import ToSeat, lets_play, number

PATIENCE_NS = seconds(10)
"""From when the box stops talking."""
VOLUME_STEP, SOFTEST = 1.6, 0.06
"""About 4 dB. From the buttons it never goes silent, since nobody could then find the way back."""
WAYS_TO_TALK: dict[Talk, Item] = {"lively": Item.LIVELY, "plain": Item.PLAIN, "quiet": Item.QUIET}


@dataclass(frozen=True)
class Choice:
    words: list[str]
    take: Callable[[str], Request | None]
    """Given the seat whose button was held."""
    again: bool = False
    """The menu stays on it."""


class Menu:
    def __init__(
        self, phase: Phase, clock: Clock, announcer: Announcer, storage: Storage, senses: Senses
    ) -> None:
        self._phase, self._clock, self._announcer = phase, clock, announcer
        self._storage, self._senses = storage, senses
        table = phase.unfinished_game.table if phase.unfinished_game else None
        self._paused_the_game = table is not None and not table.pause
        in_a_game = self._in_a_game(blind=table.senses.blind) if table else self._between_games()
        self._choices = [*in_a_game, *self._for_the_voice()]
        self._place, self._heard_ns, self.is_open = 0, clock.now_ns, True
        if self._paused_the_game:
            phase.on_input(inputs.Pause(clock.now_ns))
        announcer.say(Item.HOW, *self._choices[0].words, at_once=True)

    def next(self) -> None:
        self._place, self._heard_ns = (self._place + 1) % len(self._choices), self._clock.now_ns
        self._announcer.say(*self._choices[self._place].words, at_once=True)

    def take(self, seat: str) -> Request | None:
        choice, self._heard_ns = self._choices[self._place], self._clock.now_ns
        if not choice.again:
            self._close()
        return choice.take(seat)

    def leave(self) -> None:
        self._close()
        self._announcer.say(Item.DONE, at_once=True)

    def on_tick(self) -> None:
        if self._announcer.was_speaking(self._clock.now_ns):
            self._heard_ns = self._clock.now_ns
        elif self._clock.now_ns > self._heard_ns + PATIENCE_NS:
            self.leave()

    def _close(self) -> None:
        self.is_open = False
        if self._paused_the_game:
            self._phase.on_input(inputs.Resume(self._clock.now_ns))

    def _in_a_game(self, *, blind: bool) -> Iterator[Choice]:
        def tell(kind: Callable[[int, str], inputs.Input]) -> Callable[[str], None]:
            return lambda seat: self._phase.on_input(kind(self._clock.now_ns + 1, seat))

        yield Choice([Item.FLINCH], tell(inputs.Flinch))
        yield Choice([Item.LEAVE], tell(inputs.Leave))
        yield Choice([Item.WINNER], tell(inputs.NameWinner))
        if not blind:
            yield Choice([Item.CAMERA_ASIDE], tell(lambda at_ns, _: inputs.PutCameraAside(at_ns)))

    def _rule(self, item: Item, name: str, *values: str) -> Choice:
        def take(_: str) -> None:
            self._storage.memory.last.set_rule(name, *values)
            self._storage.remember()
            self._announcer.say(Item.DONE, at_once=True)

        return Choice([item], take)

    def _go_easy(self, rules: HouseRules, seat: str) -> None:
        self._storage.memory.last.set_rule("little", *sorted(set(rules.little) ^ {seat}))
        self._storage.remember()
        told = ToSeat.PLAYS_LEVEL if seat in rules.little else ToSeat.GOING_EASY
        self._announcer.say(told.of(seat), at_once=True)

    def _play_by(self, choices: Choices, _seat: str) -> Request:
        self._storage.memory.last = choices.model_copy(deep=True)
        self._storage.remember()
        return ToLobby()

    def _between_games(self) -> Iterator[Choice]:
        memory, standing = self._storage.memory, self._storage.settings.rules
        game, rules = GAMES[memory.last.game], memory.last.in_force(SEAT_COLOURS, standing)
        yield Choice([Item.LESSON], lambda _: ToLesson())
        yield Choice([Item.LITTLE], partial(self._go_easy, rules))
        yield self._rule(*((Item.USUAL_PACE, "slow") if rules.slow else (Item.SLOW, "slow", "on")))
        for place, saved in enumerate(memory.saved_rules.values(), start=1):
            its_game = GAMES[saved.game]
            in_force = rules_in_force(its_game, saved.in_force(SEAT_COLOURS, standing))
            words = [Item.SAVED, *number(place), lets_play(its_game), *in_force]
            yield Choice(words, partial(self._play_by, saved))
        if memory.last.rules:
            yield Choice([Item.NO_HOUSE_RULES], partial(self._play_by, Choices(game=game.name)))
        if not self._senses.works(Sense.CAMERA):
            return
        if not rules.camera:
            yield self._rule(Item.USE_THE_CAMERA, "camera")
            return
        if rules.claim is ClaimBy.HANDS:
            yield self._rule(Item.BUTTONS, "claim")
        elif ClaimBy.HANDS in game.ways_to_claim:
            yield self._rule(Item.HANDS, "claim", ClaimBy.HANDS)
        yield from self._packs(rules, needs_ranks=game.needs_ranks)
        yield self._rule(Item.CAMERA_ASIDE, "camera", "off")

    def _packs(self, rules: HouseRules, *, needs_ranks: bool) -> Iterator[Choice]:
        names = self._storage.packs.shelf.names()
        if rules.pack_name:
            yield self._rule(Item.ORDINARY, "pack")
        if rules.pack_name != PICTURES and not needs_ranks:
            yield self._rule(Item.PICTURES, "pack", PICTURES)
        for place, name in enumerate(names, start=1):
            yield replace(
                self._rule(Item.TAUGHT, "pack", name), words=[Item.TAUGHT, *number(place)]
            )
        new_name = next(name for place in count(1) if (name := f"pack {place}") not in names)
        yield Choice([Item.TEACH], lambda _: TeachAPack(new_name, with_ranks=needs_ranks))

    def _for_the_voice(self) -> Iterator[Choice]:
        storage = self._storage

        def set_it(talk: Talk, times: float, reply: Item, _seat: str) -> None:
            storage.set_the_voice(talk, min(1, max(SOFTEST, storage.volume * times)))
            self._announcer.say(reply, at_once=True)

        for item, times in ((Item.SOFTER, 1 / VOLUME_STEP), (Item.LOUDER, VOLUME_STEP)):
            yield Choice([item], partial(set_it, storage.talk, times, Item.LIKE_THIS), again=True)
        for talk, item in WAYS_TO_TALK.items():
            if talk != storage.talk:
                yield Choice([item], partial(set_it, talk, 1, Item.DONE))
