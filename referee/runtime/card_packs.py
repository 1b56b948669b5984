"""The packs that the box knows, and what it learns of one from the table during a game."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

from referee.core import facts, inputs
from referee.core.cards import COUNT, PICTURES, Kind, Rank
from referee.core.facts import Doubt, Outcome
from referee.core.house_rules import HouseRules
from referee.core.rulings import Ruling
from referee.core.setup import Setup
from referee.errors import RefereeError
from referee.home.packs import CORRECTED, Card, Shelf, TaughtCards
from referee.judge.questions import alike_in
from referee.rules import GAMES
from referee.runtime.eyes import Eyes
from referee.runtime.live_game import LiveGame
from referee.vision.packs import OpenPack, Pack, TaughtPack
from referee.wording.grammar import cards

MOST_CORRECTED = 24
"""Each slows the reading of every card a little."""
STRANGE_CARDS, OF_THE_LAST = 3, 4


class Packs:
    def __init__(self, shelf: Shelf, warn: Callable[[str], None]) -> None:
        self.shelf, self._warn = shelf, warn
        self._open = OpenPack()
        """It keeps its pictures until the power goes."""

    @cached_property
    def french(self) -> Pack:
        try:
            return Pack(self.shelf.open_or_new(CORRECTED).album())
        except RefereeError as error:
            self._warn(str(error))
            return Pack()

    def for_a_game(self, rules: HouseRules) -> Pack:
        if not rules.pack_name:
            return self.french
        if rules.pack_name == PICTURES:
            return self._open
        pack = TaughtPack(self.shelf.open(rules.pack_name).album())
        pack.album.prepare()
        return pack

    def with_its_cards(self, setup: Setup) -> Setup:
        """A taught pack knows its own size and ranks."""
        rules, game = setup.rules, GAMES[setup.game]
        if rules.pack_name in ("", PICTURES):
            return setup
        taught = self.shelf.open(rules.pack_name)
        if game.needs_ranks and len(taught.ranks) < 2:
            unranked = sum(not isinstance(card.kind, Rank) for card in taught.cards)
            lack = f"no rank for {cards(unranked)}" if unranked else "only one"
            raise RefereeError(
                f"{game.title} needs ranks, and the pack '{taught.name}' has {lack}. "
                "On the Packs page, use Rank or Remove, or deal it rank by rank."
            )
        without = (
            tuple(rank for rank in COUNT if rank not in taught.ranks) if taught.ranks[1:] else ()
        )
        # A pack of one picture each was taught without its copies.
        has_its_copies = taught.size > len({card.kind for card in taught.cards})
        size = rules.cards or (taught.size if has_its_copies else None)
        return replace(setup, rules=replace(rules, cards=size, without=without))

    def keep_a_correction(self, card: Card) -> None:
        try:
            kept = self.shelf.open_or_new(CORRECTED).cards[1 - MOST_CORRECTED :]
            self.shelf.save(TaughtCards(name=CORRECTED, cards=[*kept, card]))
        except RefereeError as error:
            self._warn(str(error))


class PackLearner:
    """Passes the table's answers and corrections on to the pack."""

    def __init__(self, game: LiveGame, packs: Packs, eyes: Eyes | None) -> None:
        self._game, self._packs, self._eyes = game, packs, eyes
        self.pack = packs.for_a_game(game.state.setup.rules)
        self._asked: tuple[Kind, Kind] | None = None
        self._unread: deque[bool] = deque(maxlen=OF_THE_LAST)
        self._has_offered = False

    def is_a_strange_pack(self, flip: inputs.Flip) -> bool:
        """True once, when most cards are plain to see and yet cannot be read."""
        self._unread.append(
            flip.rank is None and self._game.crop(flip.at_ns + self._game.shift_ns) is not None
        )
        game = self._game.state
        if self._has_offered or game.game.needs_ranks or game.setup.rules.pack_name == PICTURES:
            return False
        self._has_offered = sum(self._unread) >= STRANGE_CARDS
        return self._has_offered

    def on(self, rulings: Sequence[Ruling]) -> None:
        for ruling in rulings:
            if isinstance(ruling.fact, facts.Question):
                matches = (each.match for each in ruling.choices.values() if each.match)
                self._asked = alike_in(next(matches)) if ruling.fact.doubt is Doubt.ALIKE else None
            elif self._asked and ruling.replaces and self._eyes:
                if ruling.outcome in (Outcome.SNAP, Outcome.TIE, Outcome.FALSE_SNAP):
                    same = ruling.outcome is not Outcome.FALSE_SNAP
                    self._eyes.between_frames(
                        partial(self.pack.album.settle, *self._asked, same=same)
                    )
                self._asked = None

    def correct(self, at_ns: int, rank: Rank) -> None:
        """The card that showed at this time is really of this rank."""
        crop = self._game.crop(at_ns)
        if self._eyes and crop is not None and self.pack is self._packs.french:
            self._eyes.between_frames(partial(self.pack.correct, crop, rank))
            self._packs.keep_a_correction(Card.of(crop, rank))
